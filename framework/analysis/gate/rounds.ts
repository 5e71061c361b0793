import { count } from "../../base/text/phrases.ts";
import type { ActiveRun } from "../../run/active-run.ts";
import { traitsOf } from "../../runtimes/models.ts";
import type { Baseline } from "../../store/baseline.ts";
import type { GatedScenario } from "../../store/decision.ts";
import { brokenRules, endedUndecided, faultsIn, gateCounts, showsAgent } from "../../store/rates.ts";
import type { Trial } from "../../store/run.ts";
import { countsOfEntry, type GateCandidate, protects, whyLeftOut } from "./candidates.ts";
import { countedIn, whyUncounted } from "./counting.ts";
import { DEFAULT_CAP, type Design } from "./design.ts";
import { isLargeEnough, type RateStatus, type RateTest } from "./sequential.ts";
import { assessBothWays } from "./undecided.ts";

/** A new scenario has nothing to be compared with. This many trials show whether it works at all. */
const NEW_TRIALS = 5;
/** A scenario is given up once it has this many errors, and more of them than other trials. */
const MAX_ERRORS = 3;

export interface Findings {
  scenarios: GatedScenario[];
  /** Absent under the scripted model. */
  suite?: RateTest["suite"];
}

interface Contender extends GateCandidate {
  trials: Trial[];
}

/** The most verdicts that comparing these can take. An error or an undecided trial is played again, on top. */
export function mostTrials(candidates: GateCandidate[], baseline: Baseline, design: Design): number {
  return candidates.reduce((sum, candidate) => sum + allowanceOf(candidate, baseline, design), 0);
}

/** Plays each scenario, round by round, until the evidence is clear or the run stops. */
export async function playRounds(
  active: ActiveRun,
  candidates: GateCandidate[],
  baseline: Baseline,
  design: Design,
): Promise<Findings> {
  const contenders = candidates.map((candidate): Contender => ({ ...candidate, trials: [] }));
  const tested = contenders.flatMap((each) =>
    !traitsOf(baseline.model).repeatable && each.entry && allowanceOf(each, baseline, design) > 0
      ? { each, before: each.entry }
      : [],
  );
  for (;;) {
    const { series, suite } = assessBothWays(
      tested.map(({ each, before }) => ({ before, trials: each.trials, closed: isGivenUp(each) })),
      design,
    );
    const states = new Map(tested.map(({ each }, index) => [each, series[index]]));
    const wanted = (each: Contender): number =>
      states.get(each)?.more ??
      (isGivenUp(each) ? 0 : allowanceOf(each, baseline, design) - gateCounts(each.trials).trials);
    const stopped = Boolean(active.run.stopped);
    if (stopped || !contenders.some((each) => wanted(each) > 0)) {
      const scenarios = contenders.map((each) => gated(each, states.get(each)?.finding, baseline, design, stopped));
      return { scenarios, suite: traitsOf(baseline.model).repeatable ? undefined : suite };
    }
    await playRound(active, contenders, wanted);
  }
}

/** Takes turns among the scenarios, so that a run that is cut short has seen them all. */
async function playRound(
  active: ActiveRun,
  contenders: Contender[],
  wanted: (each: Contender) => number,
): Promise<void> {
  const asked = contenders
    .flatMap((each) => Array.from({ length: wanted(each) }, (_, turn) => ({ each, turn })))
    .sort((a, b) => a.turn - b.turn);
  const played = await Promise.all(
    asked.map(({ each, turn }) => active.play(each.plan, each.trials.length + turn + 1)),
  );
  for (const [index, trial] of played.entries()) if (trial) asked[index]?.each.trials.push(trial);
}

function allowanceOf({ plan, entry, unreached }: GateCandidate, baseline: Baseline, design: Design): number {
  if (unreached || whyLeftOut(plan)) return 0;
  if (traitsOf(baseline.model).repeatable) return 1;
  if (!entry) return Math.min(NEW_TRIALS, design.cap);
  return protects(baseline, entry, design) ? design.cap : 0;
}

function isGivenUp({ plan, trials }: Contender): boolean {
  const errors = trials.filter((trial) => !showsAgent(trial)).length;
  const hopeless = traitsOf(plan.model).repeatable || plan.lacks.length > 0;
  return errors >= (hopeless ? 1 : MAX_ERRORS) && errors > trials.length - errors;
}

function gated(
  contender: Contender,
  finding: RateStatus | undefined,
  baseline: Baseline,
  design: Design,
  stopped: boolean,
): GatedScenario {
  const { plan, entry, edited, trials } = contender;
  const { id, file } = plan.scenario;
  return {
    id,
    file,
    ...statusOf(contender, finding, baseline, design, stopped),
    edited: edited || undefined,
    before: entry && countsOfEntry(entry),
    after: gateCounts(trials),
    errors: faultsIn(trials).length,
    broken: brokenRules(trials),
  };
}

function statusOf(
  contender: Contender,
  finding: RateStatus | undefined,
  baseline: Baseline,
  design: Design,
  stopped: boolean,
): Pick<GatedScenario, "status" | "reason"> {
  const { plan, entry, trials } = contender;
  const { passes, trials: judged } = countedIn(trials);
  const scripted = traitsOf(baseline.model).repeatable;
  const leftOut = whyLeftOut(plan);
  if (leftOut) return { status: "left-out", reason: leftOut };
  if (contender.unreached) return { status: "unreached" };
  if (finding === "fell") return { status: "fell" };
  if (finding !== "held" && isGivenUp(contender)) {
    return { status: "unclear", reason: `Its trials ${whyUncounted(faultsIn(trials))}` };
  }
  if (!entry) return { status: "new", reason: "It has no baseline yet." };
  if (!scripted && !isLargeEnough(entry.trials, design))
    return {
      status: "unclear",
      reason: `A baseline of ${count(entry.trials, "trial")} is too small to show a fall within a cap of ${design.cap}.`,
    };
  if (!protects(baseline, entry, design)) {
    // A low cap must not turn a scenario that could be checked into one that is waved through.
    return protects(baseline, entry, { ...design, cap: Math.max(design.cap, DEFAULT_CAP) })
      ? { status: "unclear", reason: `A cap of ${count(design.cap, "trial")} is too low to show a fall.` }
      : { status: "unprotected", reason: "It passed too rarely for a fall to show." };
  }
  if (scripted && judged > 0) return { status: passes > 0 ? "held" : "fell" };
  if (finding === "held") return { status: "held" };
  const undecided = trials.filter(endedUndecided);
  if (undecided.length > 0 && !stopped)
    return { status: "unclear", reason: `${undecided.length} of its trials ${whyUncounted(undecided)}` };
  const atCap = judged >= design.cap;
  return {
    status: "unclear",
    reason: atCap
      ? "It looks lower, but the cap came before the evidence was clear."
      : "The run stopped before the evidence was clear.",
  };
}
