// Puts to the grader what a stored run or an audit still lacks, and stores its answers.
import pLimit from "p-limit";
import { messageOf } from "../base/input/problem.ts";
import { Secrets } from "../base/system/secrets.ts";
import { annotate, mostCallsToAnnotate, type Subject } from "../grader/annotate.ts";
import { CALLS_AT_ONCE, Grader } from "../grader/grader.ts";
import { graderOf } from "../project/grader-choice.ts";
import type { Project } from "../project/project.ts";
import type { Annotation, GraderUsage } from "../record/annotations.ts";
import { sumUsage, type Timeline } from "../record/timeline.ts";
import type { Expectations } from "../rules/expectations.ts";
import { type Verdict, withoutVerdict } from "../rules/judge.ts";
import { INTERRUPTED } from "../run/active-run.ts";
import { Budget } from "../run/budget.ts";
import type { GraderAllowance } from "../run/grader-allowance.ts";
import { FatalFault } from "../runtimes/faults.ts";
import type { Run, Trial } from "../store/run.ts";
import { saveTimeline } from "../store/run-folder.ts";

export interface GradingOptions {
  /** As `[RUNTIME:]MODEL`, or `none`. Default: the run's own, else conduct.yaml's. */
  grader?: string;
  /** Ask about no more trials once this many dollars are spent. */
  budget?: number;
  listener?: {
    signal?: AbortSignal;
    /** Called before the first call, unless all answers are stored. */
    onGrading?(allowance: GraderAllowance): void;
    onNote?(message: string): void;
  };
}

/** What a trial is to be judged on. */
export interface Case {
  timeline: Timeline;
  expectations: Expectations;
}

interface Answered {
  annotations: Annotation[];
  usage?: GraderUsage;
  fault?: unknown;
}

/**
 * Judges each trial of a run by `judge`, after the grader has answered what is not stored. `caseOf` reads a trial anew
 * each time, so that a large run is never in memory whole. A trial without a case stays as it is.
 */
export async function judgeWithGrader(
  project: Project,
  run: Run,
  { caseOf, judge }: { caseOf(trial: Trial): Case | undefined; judge(each: Case, trial: Trial): Verdict },
  options: GradingOptions,
): Promise<Pick<Run, "trials" | "stopped">> {
  const { answered, stopped } = await askGrader(project, run, caseOf, options);
  const trials = run.trials.map((trial): Trial => {
    const found = caseOf(trial);
    if (!found) return trial;
    const { expectations, timeline } = found;
    const { annotations = timeline.annotations, usage, fault } = answered.get(trial) ?? {};
    const verdict = fault
      ? withoutVerdict("error", messageOf(fault))
      : judge({ timeline: { ...timeline, annotations }, expectations }, trial);
    return { ...trial, reason: undefined, ...verdict, expectations, grader: usage ?? trial.grader };
  });
  return { trials, stopped };
}

async function askGrader(
  project: Project,
  run: Run,
  caseOf: (trial: Trial) => Case | undefined,
  { grader: given, budget, listener = {} }: GradingOptions,
): Promise<{ answered: Map<Trial, Answered>; stopped?: string }> {
  const answered = new Map<Trial, Answered>();
  const chosen = graderOf(project, given ?? run.settings.grader);
  if (!chosen) return { answered };
  const secrets = new Secrets();
  const grader = new Grader(project.config, chosen, { secrets, signal: listener.signal });
  const subjectOf = (trial: Trial): Subject | undefined => {
    const found = caseOf(trial);
    return found && { ...found, evaluators: project.evaluators, secrets };
  };
  const most = run.trials.map((trial) => {
    const subject = subjectOf(trial);
    return subject ? mostCallsToAnnotate(subject, grader.name) : 0;
  });
  const calls = most.reduce((sum, each) => sum + each, 0);
  if (calls > 0) listener.onGrading?.({ grader: grader.name, calls });

  const spending = new Budget();
  let stopped: string | undefined;
  const answer = async (trial: Trial, index: number): Promise<void> => {
    if (most[index]) stopped ??= listener.signal?.aborted ? INTERRUPTED : spending.admit({ budget });
    const subject = most[index] && stopped ? undefined : subjectOf(trial);
    if (!subject) return;
    const asked = grader.forTrial(most[index] ?? 0);
    const { answers, fault } = await annotate(subject, asked);
    const stored = subject.timeline.annotations ?? [];
    const added = answers.filter((each) => !stored.includes(each));
    // The last answer under a key is the one that counts, and the stored verdict rests on the earlier ones.
    if (added.length > 0) saveTimeline(run, trial, { ...subject.timeline, annotations: [...added, ...stored] });
    const usage = asked.usage.calls > 0 ? asked.usage : undefined;
    answered.set(trial, { annotations: answers, usage, fault });
    const warning = spending.charge({ usage: sumUsage([]), model: trial.model, grader: usage }, { budget });
    if (warning) listener.onNote?.(warning);
    if (fault instanceof FatalFault) stopped ??= fault.message;
  };
  try {
    await pLimit(CALLS_AT_ONCE).map(run.trials, answer);
  } finally {
    await grader.close();
  }
  return { answered, stopped: stopped ?? (listener.signal?.aborted ? INTERRUPTED : undefined) };
}
