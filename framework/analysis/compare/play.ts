import pLimit from "p-limit";
import { count } from "../../base/text/phrases.ts";
import type { Project } from "../../project/project.ts";
import { type ActiveRun, defaultConcurrency, type RunListener } from "../../run/active-run.ts";
import { Budget } from "../../run/budget.ts";
import { allowanceFor } from "../../run/grader-allowance.ts";
import { startRun } from "../../run/run-scenarios.ts";
import { traitsOf } from "../../runtimes/models.ts";
import { estimateCost } from "../../store/cost-estimate.ts";
import { inOrder } from "../../store/run-folder.ts";
import { countedIn } from "../gate/counting.ts";
import { looksUpTo, type Weighing, weigh } from "./decide.ts";
import { type ComparisonPlan, type ComparisonRequest, planComparison } from "./plan.ts";
import { type Comparison, comparisonOf, trialsByScenario } from "./results.ts";

/** Plays the scenarios on each side until the answer is clear. Each side is a stored run of its own. */
export async function runComparison(
  project: Project,
  request: ComparisonRequest,
  listener: RunListener = {},
): Promise<Comparison> {
  const plan = await planComparison(project, request);
  const budget = new Budget();
  const sides: ActiveRun[] = [];
  let weighing: Weighing;
  try {
    for (const { label, planned, revisedFiles = [] } of plan.sides) {
      const active = startRun(planned, "compare", listener, budget);
      sides.push(active);
      active.run.side = label;
      active.run.problems = active.run.problems.filter(({ file }) => !revisedFiles.includes(file));
    }
    announce(project, plan, listener);
    weighing = await playUntilClear(plan, sides);
  } finally {
    const finishing = sides.map((side) => side.finish());
    await Promise.allSettled(finishing);
    await Promise.all(finishing);
  }
  return comparisonOf(
    plan,
    sides.map(({ run }) => inOrder(run)),
    weighing,
  );
}

function announce(
  { root }: Project,
  { sides, cap, settings: { budget, maxTrials }, notes }: ComparisonPlan,
  listener: RunListener,
): void {
  const plans = sides[0]?.planned.plans ?? [];
  const models = [...new Set(sides.map(({ planned }) => planned.model))];
  const billed = models.filter((model) => traitsOf(model).billed);
  const most = Math.min(plans.length * sides.length * cap, maxTrials ?? Number.POSITIVE_INFINITY);
  listener.onPlanned?.(most, (billed.length > 0 ? billed : models).join(" and "), allowanceFor(plans, most));
  const limit = budget === undefined ? "" : `, or $${budget} is spent`;
  if (billed.length > 0)
    listener.onNote?.(
      `Each of ${sides.length} sides plays ${count(plans.length, "scenario")} up to ${count(cap, "time")}, until the answer is clear${limit}.`,
    );
  const paying = sides.map(({ planned }) => planned.model).filter((model) => billed.includes(model));
  for (const note of [...estimateCost(root, paying, most / sides.length), ...notes]) listener.onNote?.(note);
}

async function playUntilClear(plan: ComparisonPlan, sides: ActiveRun[]): Promise<Weighing> {
  const runs = sides.map(({ run }) => run);
  const plans = plan.sides.map(({ planned }) => planned.plans);
  const limit = pLimit(plan.settings.concurrency ?? defaultConcurrency(plans.flat()));
  const isStopped = (): boolean => runs.some(({ stopped }) => stopped);
  let scenarios = [...(plans[0] ?? []).keys()];
  let weighing = weigh([], 1);
  let played = 0;
  for (const { trials, level, lastLevel } of looksUpTo(plan.cap)) {
    await limit.map(inTurns(scenarios, sides.length, played, trials), ({ scenario, side, attempt }) => {
      const next = plans[side]?.[scenario];
      return next && !isStopped() ? sides[side]?.play(next, attempt) : undefined;
    });
    played = trials;
    const counts = trialsByScenario(runs).map((bySide) => bySide.map(countedIn));
    weighing = weigh(counts, isStopped() ? lastLevel : level);
    // A side on which a scenario gives only errors would go on doing so.
    scenarios = scenarios.filter((scenario) => counts[scenario]?.every((each) => each.trials > 0));
    if (isStopped() || weighing.settled) break;
  }
  return weighing;
}

/** Each scenario is played on all sides in a row, so that a provider's bad hour falls on all. Each leads in turn. */
function inTurns(
  scenarios: number[],
  sides: number,
  played: number,
  upTo: number,
): { scenario: number; side: number; attempt: number }[] {
  return Array.from({ length: upTo - played }, (_, index) => played + index).flatMap((round) =>
    scenarios.flatMap((scenario) =>
      Array.from({ length: sides }, (_, place) => ({ scenario, side: (place + round) % sides, attempt: round + 1 })),
    ),
  );
}
