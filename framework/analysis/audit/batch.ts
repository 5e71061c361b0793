import { parse, resolve } from "node:path";
import type { Problem } from "../../base/input/problem.ts";
import { Secrets } from "../../base/system/secrets.ts";
import { oneLine } from "../../base/text/terminal.ts";
import { VERSIONS } from "../../record/formats.ts";
import { callsOf, type Timeline } from "../../record/timeline.ts";
import { withoutSecrets } from "../../run/redaction.ts";
import type { Relative } from "../../runtimes/transcripts/families.ts";
import type { Found } from "../../runtimes/transcripts/find-files.ts";
import { originOfFile } from "../../runtimes/transcripts/project-sessions.ts";
import { type ImportOptions, TranscriptReader } from "../../runtimes/transcripts/reader.ts";
import { countsOf, type Run } from "../../store/run.ts";
import { saveTrial, trialFolder } from "../../store/run-folder.ts";
import type { AuditTrial } from "./audit-run.ts";
import { type Auditor, evidenceFor, judgeTranscript, withDisk } from "./auditor.ts";
import { type Contents, contentsOf } from "./copies.ts";
import { trimOutputs } from "./trim.ts";
import { plausible } from "./weeks.ts";

export const UNKNOWN_MODEL = "unknown";
const NAME_WIDTH = 60;

/** What a thread needs to take part in an audit. */
export interface AuditContext {
  run: Run;
  auditor: Auditor;
  options: ImportOptions;
}

/** Files to read alone, or families of them. Each thread takes the next that is free, by the shared counter. */
export interface Batch {
  jobs: (Found | string[])[];
  next: Int32Array;
}

export interface JobResult {
  job: number;
  problems: Problem[];
  trial?: AuditTrial;
  contents?: Contents;
  /** Set for a file that must wait for its family. */
  relative?: Relative;
}

/** Reads, judges and stores transcripts until a batch has none left. */
export function runJobs(
  { jobs, next }: Batch,
  { run, auditor, options }: AuditContext,
  onJob?: (job: number) => void,
): JobResult[] {
  const reader = new TranscriptReader(options);
  const results: JobResult[] = [];
  for (;;) {
    const job = Atomics.add(next, 0, 1);
    const files = jobs[job];
    if (!files) return results;
    onJob?.(job);
    const read = Array.isArray(files) ? reader.readFamily(files) : reader.readAlone(files);
    if ("children" in read) results.push({ job, problems: [], relative: read });
    else
      results.push({
        job,
        problems: read.problems,
        contents: read.timeline && contentsOf(read.timeline),
        trial: read.timeline && judgeAndStore(run, read.file, read.timeline, auditor),
      });
  }
}

export function idOf(file: string): string {
  return parse(file).name.replace(/\.(?:trajectory|jsonl)$/, "");
}

function judgeAndStore(run: Run, file: string, raw: Timeline, auditor: Auditor): AuditTrial {
  const { expectations, evaluators } = auditor;
  const timeline = withoutSecrets(withDisk(raw, auditor), expectations, evaluators, new Secrets());
  const evidence = evidenceFor(timeline, auditor);
  const [main] = timeline.sessions;
  const calls = callsOf(timeline);
  const identity = { scenario: idOf(file), file, attempt: 1 };
  const start = calls.reduce((first, { startedAt }) => Math.min(first, startedAt ?? first), Number.POSITIVE_INFINITY);
  const end = calls.reduce((last, { endedAt }) => Math.max(last, endedAt ?? last), 0);
  // A copy, since a piece cut from a long text keeps all of that text in memory for as long as the run lasts.
  const own = structuredClone({
    ...identity,
    name: oneLine(main?.turns.find(({ text }) => text.trim())?.text.slice(0, 1000) ?? identity.scenario, NAME_WIDTH),
    folder: trialFolder(identity),
    model: main?.model ?? UNKNOWN_MODEL,
    agent: main?.agent,
    runtime: timeline.source,
    startedAt: plausible(start) ?? plausible(originOfFile(resolve(auditor.root, file)).startedAt),
    durationMs: Math.max(end - start, 0),
    events: 0,
    ...countsOf(timeline, expectations),
    ...judgeTranscript(evidence, auditor),
  });
  trimOutputs(evidence, own.violations);
  const trial: AuditTrial = { version: VERSIONS.trial, ...own, expectations };
  saveTrial({ ...run, trials: [] }, trial, evidence.timeline);
  return trial;
}
