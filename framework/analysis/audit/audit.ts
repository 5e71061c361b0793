import { once } from "node:events";
import { rmSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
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
import type { Run } from "../../store/run.ts";
import { createRun, readTimeline, saveRunInfo, saveTrial } from "../../store/run-folder.ts";
import { type Case, type GradingOptions, judgeWithGrader } from "../ask-grader.ts";
import { Auditor, type AuditVerdict, evidenceFor, judgeTranscript } from "./auditor.ts";
import { type AuditContext, type AuditTrial, type Batch, type JobResult, runJobs, UNKNOWN_MODEL } from "./batch.ts";
import { type Share, sumShares } from "./shares.ts";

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
}

/** Judges transcripts, and stores the result as a run with one trial for each. Paths start from the project. */
export async function auditTranscripts(
  project: Project,
  paths: string[],
  { workdir, since, problems = [], ...grading }: AuditOptions = {},
): Promise<Run> {
  const files = findFiles(paths, project.root, since);
  const grader = graderOf(project, grading.grader);
  const run = createRun(project.root, {
    ...{ kind: "audit", model: UNKNOWN_MODEL, pid: process.pid, selection: {}, scenarios: [] },
    settings: { grader: grading.grader, budget: grading.budget },
    problems: [...project.problems, ...problems],
    fingerprints: promptFingerprints(project.prompt),
  });
  const results = await runInThreads(files, {
    run,
    auditor: new Auditor(project),
    options: { from: project.root, workdir },
  });
  run.problems = run.problems.concat(results.flatMap((each) => each.problems));
  run.trials = results.flatMap(({ trial }) => trial ?? []).sort((a, b) => (a.file < b.file ? -1 : 1));
  if (run.trials.length === 0) {
    rmSync(run.dir, { recursive: true });
    const none = since === undefined ? "to judge." : "from that time. Try a longer --since.";
    throw new InputError([...run.problems.map(formatProblem), `There is no transcript ${none}`].join("\n"));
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

/** Works through the files in this thread and, when they are many, in others too. */
async function runInThreads(files: Found[], context: AuditContext): Promise<JobResult[]> {
  const bytes = files.reduce((sum, { path }) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
  // A project's own evaluators are functions, which cannot be sent to a thread.
  const alone = bytes < BYTES_FOR_THREADS || files.length < 2 || context.auditor.evaluators.length > 0;
  const length = alone ? 0 : Math.min(availableParallelism(), MAX_THREADS) - 1;
  const threads = Array.from(
    { length },
    () => new Worker(shippedFile("dist/analysis/audit/thread.js"), { workerData: context }),
  );
  const work = async (jobs: Batch["jobs"]): Promise<JobResult[]> => {
    const batch = { jobs, next: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) };
    for (const thread of threads) thread.postMessage(batch);
    const own = runJobs(batch, context);
    const theirs = await Promise.all(threads.map((thread) => once(thread, "message")));
    return own.concat(theirs.flat(2)).sort((a, b) => a.job - b.job);
  };
  try {
    const first = await work(files);
    return first.concat(await work(familiesOf(first.flatMap(({ relative }) => relative ?? []))));
  } finally {
    await Promise.all(threads.map((thread) => thread.terminate()));
  }
}

/** Judges a stored audit again, with today's rules and context files. */
export async function gradeAudit(project: Project, run: Run, options: GradingOptions): Promise<Run> {
  const { trials, stopped, problems } = await judgeAgain(project, run, options);
  return { ...run, trials, problems, stopped: stopped ?? (run.finishedAt ? undefined : "The audit did not finish") };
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
  const judge = ({ timeline }: Case): AuditVerdict =>
    structuredClone(judgeTranscript(evidenceFor(timeline, auditor), auditor));
  const judged = await judgeWithGrader(project, run, { caseOf, judge }, options);
  const warnings = [...blind].map((file): Problem => ({ file, line: 0, severity: "warning", message: BLOTTED }));
  return { ...run, ...judged, problems: [...run.problems, ...warnings] };
}

/** The share of an audit's tasks that kept each rule, by task type. */
export function sharesOfRun({ trials }: Run): Share[] {
  return sumShares(trials.flatMap(({ shares = [] }: AuditTrial) => shares));
}
