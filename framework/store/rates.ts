import { distinct, groupBy } from "../base/text/lists.ts";
import { isUndecided, type Outcome, undecidedRules, type Violation } from "../rules/judge.ts";
import type { BrokenRule } from "./decision.ts";
import type { Run, Trial } from "./run.ts";
import { type Counts, type GateCounts, type Interval, passPowerK, wilsonInterval } from "./statistics.ts";

/** The k of pass^k, for a scenario with that many trials. */
const STREAK = 3;

/** The runs whose rates are those of the gate, so that all their reports agree with it. */
const COUNTED_AS_GATE: Run["kind"][] = ["baseline", "gate", "ablate"];

/** One scenario's trials, summed up. Faults and skips stay out of `passes`, `trials` and the rates. */
export interface ScenarioRate extends GateCounts {
  scenario: string;
  name: string;
  file: string;
  /** `fail` when its rate is below `minPassRate`, which is 1 unless it says otherwise; else `error` with any error. */
  outcome: Outcome;
  errors: number;
  /** These three are absent with no judged trial. */
  rate?: number;
  interval?: Interval;
  passK?: { k: number; value: number };
  minPassRate?: number;
  /** Most often broken first. */
  broken: BrokenRule[];
  /** All its trials, errors and skips included. */
  played: Trial[];
}

/** The rate of each scenario that has a trial, in the order of the trials. */
export function ratesOf({
  trials,
  scenarios,
  kind = "run",
}: Pick<Run, "trials" | "scenarios"> & Partial<Run>): ScenarioRate[] {
  const minimums = new Map(scenarios.map(({ file, minPassRate }) => [file, minPassRate]));
  // One audited file can hold several transcripts.
  return [...groupBy(trials, ({ file, scenario }) => `${file}\0${scenario}`).values()].flatMap((played) => {
    const [first] = played;
    return first ? rateOf(first, played, minimums.get(first.file), COUNTED_AS_GATE.includes(kind)) : [];
  });
}

function rateOf(
  { scenario, name, file }: Trial,
  played: Trial[],
  minPassRate: number | undefined,
  asGate: boolean,
): ScenarioRate {
  const counts = asGate ? gateCounts(played) : judgedCounts(played);
  const errors = (asGate ? faultsIn(played) : played.filter(({ outcome }) => outcome === "error")).length;
  const rate = counts.trials > 0 ? counts.passes / counts.trials : undefined;
  const k = Math.min(STREAK, counts.trials);
  const value = k > 0 ? passPowerK(counts, k) : undefined;
  return {
    scenario,
    name,
    file,
    ...counts,
    errors,
    rate,
    minPassRate,
    played,
    outcome: outcomeOf(played, minPassRate ?? 1),
    interval: wilsonInterval(counts),
    passK: value === undefined ? undefined : { k, value },
    broken: brokenRules(played),
  };
}

function outcomeOf(played: Trial[], minimum: number): Outcome {
  const { passes, trials } = judgedCounts(played);
  if (trials > 0 && passes / trials < minimum) return "fail";
  if (played.some(({ outcome }) => outcome === "error")) return "error";
  return trials === 0 ? "skip" : "pass";
}

export function isJudged({ outcome }: Pick<Trial, "outcome">): boolean {
  return outcome === "pass" || outcome === "fail";
}

/** Whether a trial left a rule undecided and broke none, be it an error or, under `undecided: warn`, a pass. */
export function endedUndecided(trial: Pick<Trial, "outcome" | "violations">): boolean {
  return trial.outcome !== "fail" && undecidedRules(trial).length > 0;
}

/** Whether a trial shows what the agent does, as one that was skipped or met a fault does not. */
export function showsAgent(trial: Pick<Trial, "outcome" | "violations">): boolean {
  return isJudged(trial) || endedUndecided(trial);
}

export function isClearPass(trial: Pick<Trial, "outcome" | "violations">): boolean {
  return trial.outcome === "pass" && !endedUndecided(trial);
}

export function gateCounts(trials: readonly Trial[]): GateCounts {
  return {
    passes: trials.filter(isClearPass).length,
    trials: trials.filter(showsAgent).length,
    undecided: trials.filter(endedUndecided).length || undefined,
  };
}

/** The errors that are not for an undecided rule. */
export function faultsIn(trials: readonly Trial[]): Trial[] {
  return trials.filter((trial) => trial.outcome === "error" && !endedUndecided(trial));
}

/** The rules that were undecided in some of these trials, each with its first such finding. */
export function undecidedIn(trials: readonly Trial[]): BrokenRule[] {
  return byRule(trials.map(({ violations }) => violations.filter(isUndecided)));
}

export function judgedCounts(trials: readonly Trial[]): Counts {
  return { passes: trials.filter(({ outcome }) => outcome === "pass").length, trials: trials.filter(isJudged).length };
}

export function brokenRules(trials: readonly Trial[]): BrokenRule[] {
  const failed = trials.filter(({ outcome }) => outcome === "fail");
  return byRule(failed.map(({ violations }) => violations.filter(({ fails }) => fails)));
}

/** In how many trials each rule has a finding, most first. */
function byRule(findingsByTrial: Violation[][]): BrokenRule[] {
  const types = groupBy(
    tallied(findingsByTrial, ({ rule, type }) => `${rule}\0${type}`),
    ({ rule }) => rule,
  );
  return tallied(findingsByTrial, ({ rule }) => rule).map((broken) => {
    const byType = types.get(broken.rule) ?? [];
    return byType.length > 1 ? { ...broken, byType } : broken;
  });
}

function tallied(findingsByTrial: Violation[][], kindOf: (found: Violation) => string): BrokenRule[] {
  const firsts = findingsByTrial.flatMap((findings) => distinct(findings, kindOf));
  const kinds = [...groupBy(firsts, kindOf).values()] as [Violation, ...Violation[]][];
  return kinds
    .map(([{ rule, type, message }, ...others]) => ({ rule, trials: others.length + 1, type, message }))
    .sort((a, b) => b.trials - a.trials);
}
