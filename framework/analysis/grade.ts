import { formatProblem } from "../base/input/problem.ts";
import { mayStandFor } from "../base/system/secrets.ts";
import { type Plan, planScenarios } from "../project/plan.ts";
import type { Project } from "../project/project.ts";
import { sourceExists } from "../project/scenarios/cases.ts";
import { selectScenarios } from "../project/scenarios/selection.ts";
import type { Timeline } from "../record/timeline.ts";
import type { Verdict } from "../rules/judge.ts";
import { judge, withoutVerdict } from "../rules/judge.ts";
import type { Run, Trial } from "../store/run.ts";
import { readTimeline } from "../store/run-folder.ts";
import { type Case, type GradingOptions, judgeWithGrader } from "./ask-grader.ts";
import { gradeAudit } from "./audit/audit.ts";

const OUTDATED = "is gone or has other prompts now, so its trials are judged by what it expected when they were played";
const REDACTED = "has other rules now, and they cannot see the words that were blotted out of its trials as secrets";

/**
 * Judges a stored run again, with today's rules. A grader is asked only what is not stored, and its answers are all
 * that is added to the stored run. A scenario that is gone, or now has other prompts, is judged by what it expected
 * when it was played.
 */
export async function gradeRun(project: Project, run: Run, options: GradingOptions = {}): Promise<Run> {
  if (run.kind === "audit") return gradeAudit(project, run, options);
  const files = run.scenarios.map(({ file }) => file).filter((file) => sourceExists(project.root, file));
  const selected = selectScenarios(project, { files });
  const { plans, problems } = await planScenarios(project, selected.scenarios, {
    ...run.settings,
    promptVariant: undefined,
  });
  const planOf = new Map(plans.map((plan) => [plan.scenario.file, plan]));
  const warnings = new Map<string, string>();
  const planFor = ({ file }: Trial, timeline: Timeline): Plan | undefined => {
    const today = planOf.get(file);
    return today && playedTheSame(today, timeline) ? today : undefined;
  };
  const caseOf = (trial: Trial): Case | undefined => {
    const timeline = trial.incomplete ? undefined : readTimeline(run, trial);
    if (!timeline) return undefined;
    const plan = planFor(trial, timeline);
    if (!plan) warnings.set(trial.file, OUTDATED);
    else if (timeline.beforeRedaction && JSON.stringify(plan.expectations) !== JSON.stringify(trial.expectations))
      warnings.set(trial.file, REDACTED);
    return { timeline, expectations: plan?.expectations ?? trial.expectations };
  };
  const judgeCase = ({ timeline, expectations }: Case, trial: Trial): Verdict => {
    const { lacks = [] } = planFor(trial, timeline) ?? {};
    return lacks.length > 0
      ? withoutVerdict("error", lacks.map(formatProblem).join("\n"))
      : judge(timeline, expectations, project.evaluators);
  };
  const graded = await judgeWithGrader(project, run, { caseOf, judge: judgeCase }, options);
  const { trials } = graded;
  const warned = [...warnings].map(([file, message]) => ({ file, line: 0, severity: "warning" as const, message }));
  const stopped = graded.stopped ?? run.stopped ?? (run.finishedAt ? undefined : "The run did not finish");
  const scenarios = run.scenarios.map((stored) => {
    const plan = planOf.get(stored.file);
    return plan ? { ...stored, minPassRate: plan.scenario.written.minPassRate } : stored;
  });
  return { ...run, scenarios, trials, stopped, problems: [...selected.problems, ...problems, ...warned] };
}

function playedTheSame({ scenario: { prompts } }: Plan, { sessions, overran, stoppedEarly }: Timeline): boolean {
  const played = (sessions[0]?.turns ?? []).filter(({ prompt }) => prompt !== undefined);
  return (
    (overran !== undefined || stoppedEarly || played.length === prompts.length) &&
    played.every(({ text }, index) => mayStandFor(text, prompts[index]?.text ?? ""))
  );
}
