// What a comparison's counts show, and when it has played enough. docs/gate.md gives the measured error rates.
import type { Counts, Pair } from "../../store/statistics.ts";
import { looksOf } from "../gate/design.ts";
import { type Difference, differenceOf } from "./difference.ts";

export const DEFAULT_REPEAT = 20;
/** The chance that equal sides are called different anywhere: overall or in a scenario, at any look. */
const FALSE_ALARM = 0.05;
/** The part of it that single scenarios share. */
const SCENARIOS_PART = 0.3;
/** A scenario whose sides are this far apart is played until its own verdict is clear, which takes little more. */
const STARK = 0.75;

export type ComparisonVerdict = "better" | "worse" | "unclear";

/** A point at which the counts are weighed. */
export interface Look {
  /** Of each scenario on each side. */
  trials: number;
  /** Its share of the chance of a false alarm. */
  level: number;
  /** The share of a run that is cut short on its way to this look, and so has no use for later ones. */
  lastLevel: number;
}

/** Each side against the first. The first has no difference, nor has a side without trials. */
export type Differences = (Difference | undefined)[];

export interface Weighing {
  overall: Differences;
  scenarios: Differences[];
  /** Whether there is no need to play on. */
  settled: boolean;
}

export function looksUpTo(cap: number): Look[] {
  return looksOf({ cap, alpha: FALSE_ALARM }).map((look, index, all) => ({
    ...look,
    lastLevel: all.slice(index).reduce((sum, { level }) => sum + level, 0),
  }));
}

/** `scenarios` holds each scenario's counts on each side. */
export function weigh(scenarios: Counts[][], level: number): Weighing {
  const sides = scenarios[0]?.length ?? 0;
  const differences = (some: Counts[][], share: number): Differences =>
    Array.from({ length: sides }, (_, side) =>
      side === 0 ? undefined : differenceOf(pairsOf(some, side), (level * share) / (sides - 1)),
    );
  const alone = scenarios.length === 1;
  const overall = differences(scenarios, alone ? 1 : 1 - SCENARIOS_PART);
  const each = alone ? [overall] : scenarios.map((counts) => differences([counts], SCENARIOS_PART / scenarios.length));
  const isClear = (difference: Difference | undefined): boolean => verdictOn(difference) !== "unclear";
  const stark = each.flat().filter((difference) => Math.abs(difference?.estimate ?? 0) >= STARK);
  return { overall, scenarios: each, settled: [...overall.slice(1), ...stark].every(isClear) };
}

/** Clear exactly when the interval leaves out zero. */
export function verdictOn(difference: Difference | undefined): ComparisonVerdict {
  if (!difference) return "unclear";
  return difference.low > 0 ? "better" : difference.high < 0 ? "worse" : "unclear";
}

function pairsOf(scenarios: Counts[][], side: number): Pair[] {
  return scenarios.flatMap(({ 0: before, [side]: after }) => (before && after ? { before, after } : []));
}
