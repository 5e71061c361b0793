import { parse } from "node:path";
import { fingerprint } from "../files/hash.ts";
import { importTranscripts } from "../importers/index.ts";
import { formatProblem, InputError, type Problem } from "../input/problem.ts";
import type { Project } from "../project/project.ts";
import { promptFingerprints } from "../project/prompt-files.ts";
import { countsOf, RUN_FORMAT, type Run, type Trial } from "../store/run.ts";
import { createRun, readTimeline, saveRunInfo, saveTrial, trialFolder } from "../store/run-folder.ts";
import { someOf } from "../text/phrases.ts";
import { oneLine } from "../text/terminal.ts";
import { callsOf, type Timeline } from "../timeline/timeline.ts";
import { Auditor } from "./auditor.ts";
import { type Share, sumShares } from "./shares.ts";

const UNKNOWN_MODEL = "unknown";
const NAME_WIDTH = 60;

type AuditTrial = Trial & { shares?: Share[] };

export interface AuditOptions {
  /** The working folder of transcripts that do not name their own. */
  workdir?: string;
  /** What went wrong in gathering the files, to be kept with the run. */
  problems?: Problem[];
}

/** Judges transcripts, and stores the result as a run with one trial for each. Paths start from the project. */
export function auditTranscripts(
  project: Project,
  paths: string[],
  { workdir, problems: earlier = [] }: AuditOptions = {},
): Run {
  const auditor = new Auditor(project);
  const problems = [...project.problems, ...earlier];
  let run: Run | undefined;
  for (const { file, timeline, problems: own } of importTranscripts(paths, { from: project.root, workdir })) {
    problems.push(...own);
    if (!timeline) continue;
    run ??= createRun(project.root, {
      ...{
        kind: "audit",
        model: UNKNOWN_MODEL,
        pid: process.pid,
        selection: {},
        settings: {},
        scenarios: [],
        problems,
      },
      fingerprints: promptFingerprints(project.prompt),
    });
    const trial = trialOf(file, timeline, auditor);
    run.scenarios.push({ id: trial.scenario, file, fingerprint: fingerprint(timeline.sessions[0]?.id ?? file) });
    saveTrial(run, trial, { ...timeline, disk: auditor.disk });
  }
  if (!run) throw new InputError([...problems.map(formatProblem), "There is no transcript to judge."].join("\n"));
  run.model = someOf([...new Set(run.trials.map(({ model }) => model))].sort());
  run.finishedAt = new Date().toISOString();
  saveRunInfo(run);
  return run;
}

export function idOf(file: string): string {
  return parse(file).name.replace(/\.trajectory$/, "");
}

function trialOf(file: string, timeline: Timeline, auditor: Auditor): AuditTrial {
  const [main] = timeline.sessions;
  const identity = { scenario: idOf(file), file, attempt: 1 };
  const times = callsOf(timeline)
    .flatMap(({ startedAt, endedAt }) => [startedAt ?? [], endedAt ?? []].flat())
    .sort((a, b) => a - b);
  // A copy, since a piece cut from a long text keeps all of that text in memory for as long as the run lasts.
  const trial = structuredClone({
    ...identity,
    name: oneLine(main?.turns[0]?.text.slice(0, 1000) || identity.scenario, NAME_WIDTH),
    folder: trialFolder(identity),
    model: main?.model ?? UNKNOWN_MODEL,
    agent: main?.agent,
    durationMs: (times.at(-1) ?? 0) - (times[0] ?? 0),
    events: 0,
    ...countsOf(timeline, auditor.expectations),
    ...auditor.judge(timeline),
  });
  return { version: RUN_FORMAT, ...trial, expectations: auditor.expectations };
}

/** Judges a stored audit again, with today's rules and context files. */
export function gradeAudit(project: Project, run: Run): Run {
  const auditor = new Auditor(project);
  const trials = run.trials.map((trial): AuditTrial => {
    const timeline = readTimeline(run, trial);
    return timeline
      ? { ...trial, reason: undefined, ...structuredClone(auditor.judge(timeline)), expectations: auditor.expectations }
      : trial;
  });
  return { ...run, trials, stopped: run.finishedAt ? undefined : "The audit did not finish" };
}

/** The share of an audit's tasks that kept each rule, by task type. */
export function sharesOfRun({ trials }: Run): Share[] {
  return sumShares(trials.flatMap(({ shares = [] }: AuditTrial) => shares));
}
