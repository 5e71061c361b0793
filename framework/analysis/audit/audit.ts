import { once } from "node:events";
import { rmSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { fingerprint } from "../../base/files/hash.ts";
import { shippedFile } from "../../base/files/shipped.ts";
import { formatProblem, InputError, type Problem } from "../../base/input/problem.ts";
import { MEGABYTE } from "../../base/input/text-file.ts";
import { someOf } from "../../base/text/phrases.ts";
import { graderOf } from "../../project/grader-choice.ts";
import type { Project } from "../../project/project.ts";
import { promptFingerprints } from "../../project/prompt/prompt-files.ts";
import { familiesOf } from "../../runtimes/transcripts/families.ts";
import { type Found, findFiles } from "../../runtimes/transcripts/find-files.ts";
import { originOfFile, type Searched } from "../../runtimes/transcripts/project-sessions.ts";
import type { Run } from "../../store/run.ts";
import { createRun, readTimeline, saveRunInfo, saveTrial } from "../../store/run-folder.ts";
import { type Case, type GradingOptions, judgeWithGrader } from "../ask-grader.ts";
import type { AuditRun, AuditTrial } from "./audit-run.ts";
import { Auditor, type AuditVerdict, evidenceFor, judgeTranscript } from "./auditor.ts";
import { type AuditContext, type Batch, type JobResult, runJobs, UNKNOWN_MODEL } from "./batch.ts";
import { repeatsAmong } from "./copies.ts";
import { withNamedRules } from "./suggested-rules.ts";

/** Below this, starting a thread costs more than it saves. */
const BYTES_FOR_THREADS = 32 * MEGABYTE;
/** Each has a heap of its own, so more would take the audit past 500 MB. */
const MAX_THREADS = 2;
const BLOTTED = "was stored without its secrets, and the rules have changed. For them to see all of it, audit it again";

export interface AuditOptions extends GradingOptions {
  /** The working folder of transcripts that do not name their own. */
  workdir?: string;
  /** A time in milliseconds. Of a folder, only the transcripts written since then are judged. */
  since?: number;
  /** What went wrong in gathering the files, to be kept with the run. */
  problems?: Problem[];
  /** Where they were gathered. */
  searched?: Searched[];
  /** Named rules to apply besides the project's. */
  suggested?: string[];
  onProgress?(noun: string, done: number, total: number): void;
}

/** Judges transcripts, and stores the result as a run with one trial for each. Paths start from the project. */
export async function auditTranscripts(
  configured: Project,
  paths: string[],
  { workdir, since, problems = [], searched, suggested, onProgress, ...grading }: AuditOptions = {},
): Promise<AuditRun> {
  const project = withNamedRules(configured, suggested);
  const found = findFiles(paths, project.root, since);
  const files = found.filter(({ path }) => !originOfFile(path).isRuntimesOwn);
  const grader = graderOf(project, grading.grader);
  const run: AuditRun = createRun(project.root, {
    kind: "audit",
    model: UNKNOWN_MODEL,
    pid: process.pid,
    selection: {},
    scenarios: [],
    settings: { grader: grading.grader, budget: grading.budget },
    problems: [...project.problems, ...problems],
    fingerprints: promptFingerprints(project.prompt),
  });
  const auditor = new Auditor(project);
  const results = await runInThreads(files, { run, auditor, options: { from: project.root, workdir } }, onProgress);
  const { trials, copies } = withoutCopies(run, results, auditor);
  const leftOut = { copies, reviewers: found.length - files.length };
  Object.assign(run, { trials, searched, suggested, leftOut });
  run.problems = run.problems.concat(results.flatMap((each) => each.problems));
  if (trials.length === 0) {
    rmSync(run.dir, { recursive: true });
    const none = since === undefined ? "to judge." : "from that time. Try a longer --since.";
    const own = leftOut.reviewers > 0 ? " A runtime's own reviewer sessions are left out." : "";
    throw new InputError([...run.problems.map(formatProblem), `There is no transcript ${none}${own}`].join("\n"));
  }
  run.scenarios = run.trials.map(({ scenario, file }) => ({ id: scenario, file, fingerprint: fingerprint(file) }));
  run.model = someOf([...new Set(run.trials.map(({ model }) => model))].sort());
  if (grader) {
    const { trials, stopped } = await judgeAgain(project, run, grading);
    Object.assign(run, { trials: [], stopped });
    for (const trial of trials) saveTrial(run, trial, undefined);
  }
  run.finishedAt = new Date().toISOString();
  saveRunInfo(run);
  return run;
}

/** Copies are known only once all are read. Then each is dropped, and a fork is judged again for its own part. */
function withoutCopies(run: Run, results: JobResult[], auditor: Auditor): { trials: AuditTrial[]; copies: number } {
  const read = results
    .flatMap(({ trial, contents }) => (trial && contents ? { trial, contents, toolCalls: trial.toolCalls } : []))
    .sort((a, b) => (a.trial.file < b.trial.file ? -1 : 1));
  const repeats = repeatsAmong(read);
  const trials = read.flatMap((each): AuditTrial[] => {
    const copiedCalls = repeats.get(each);
    if (copiedCalls === "all") {
      rmSync(join(run.dir, each.trial.folder), { recursive: true });
      return [];
    }
    const timeline = copiedCalls && readTimeline(run, each.trial);
    if (!timeline) return [each.trial];
    const verdict = judgeTranscript(evidenceFor(timeline, auditor), auditor, copiedCalls);
    const trial = { ...each.trial, reason: undefined, ...structuredClone(verdict), copiedCalls };
    saveTrial({ ...run, trials: [] }, trial, undefined);
    return [trial];
  });
  return { trials, copies: read.length - trials.length };
}

/** Works through the files in this thread and, when they are many, in others too. */
async function runInThreads(
  files: Found[],
  context: AuditContext,
  onProgress: AuditOptions["onProgress"],
): Promise<JobResult[]> {
  const bytes = files.reduce((sum, { path }) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
  // A project's own evaluators are functions, which cannot be sent to a thread.
  const alone = bytes < BYTES_FOR_THREADS || files.length < 2 || context.auditor.evaluators.length > 0;
  const length = alone ? 0 : Math.min(availableParallelism(), MAX_THREADS) - 1;
  const threads = Array.from(
    { length },
    () => new Worker(shippedFile("dist/cli/audit-thread.js"), { workerData: context }),
  );
  const work = async (jobs: Batch["jobs"], noun: string): Promise<JobResult[]> => {
    const batch = { jobs, next: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) };
    for (const thread of threads) thread.postMessage(batch);
    const own = runJobs(batch, context, (job) => onProgress?.(noun, job, jobs.length));
    const theirs = await Promise.all(threads.map((thread) => once(thread, "message")));
    return own.concat(theirs.flat(2)).sort((a, b) => a.job - b.job);
  };
  try {
    const first = await work(files, "files");
    const families = familiesOf(first.flatMap(({ relative }) => relative ?? []));
    return first.concat(await work(families, "sessions with sub-agents"));
  } finally {
    await Promise.all(threads.map((thread) => thread.terminate()));
  }
}

/** Judges a stored audit again, with today's rules and context files. */
export async function gradeAudit(project: Project, run: AuditRun, options: GradingOptions): Promise<AuditRun> {
  const suggested = project.rules.names.length === 0 ? run.suggested : undefined;
  const { trials, stopped, problems } = await judgeAgain(withNamedRules(project, suggested), run, options);
  return {
    ...run,
    suggested,
    trials,
    problems,
    stopped: stopped ?? (run.finishedAt ? undefined : "The audit did not finish"),
  };
}

async function judgeAgain(project: Project, run: Run, options: GradingOptions): Promise<Run> {
  const auditor = new Auditor(project);
  const { expectations, disk } = auditor;
  const blind = new Set<string>();
  const caseOf = (trial: AuditTrial): Case | undefined => {
    const timeline = readTimeline(run, trial);
    if (timeline?.beforeRedaction && JSON.stringify(expectations) !== JSON.stringify(trial.expectations))
      blind.add(trial.file);
    return timeline && { timeline: { ...timeline, disk }, expectations };
  };
  const judge = ({ timeline }: Case, { copiedCalls }: AuditTrial): AuditVerdict =>
    structuredClone(judgeTranscript(evidenceFor(timeline, auditor), auditor, copiedCalls));
  const judged = await judgeWithGrader(project, run, { caseOf, judge }, options);
  const warnings = [...blind].map((file): Problem => ({ file, line: 0, severity: "warning", message: BLOTTED }));
  return { ...run, ...judged, problems: [...run.problems, ...warnings] };
}
