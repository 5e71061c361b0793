// The thresholds of the gate's tests. docs/gate.md gives the reasoning and the measured error rates.
import { MERGED_ALPHA, SHARED_ALPHA } from "../../store/shared-fall.ts";
import { type Counts, likelihoodRatio, type Pair, sumCounts } from "../../store/statistics.ts";

export const DEFAULT_BASELINE_TRIALS = 30;
export const DEFAULT_CAP = 100;
/** The fall that the gate finds unless it is asked for another, in percentage points. */
export const DEFAULT_DETECT = 45;
export const FIRST_LOOK = 5;
/** The chance of a false alarm, for all scenarios and all looks together. */
const FALSE_ALARM = 0.05;
/** A scenario holds once half its old rate is this much less likely than its old rate. Seven straight passes do it. */
const HALVED = { fall: 0.5, ratio: 0.008 };
/** The same for a smaller fall, where each trial tells less and so certainty costs more. */
const SMALLER_FALL_RATIO = 0.06;
/** The same for the suite. Its fall is divided by the root of the number of scenarios, since more can show a smaller one. */
const SUITE_CLEAR = { fall: 0.35, ratio: 0.1 };
/** At the cap, an unproven halving is not let through as noise when each trial favoured it by this much on average. */
const LEANING = 1.2;

export interface Design {
  /** The most judged trials of one scenario. */
  cap: number;
  /** How many scenarios are compared, in all shards together. */
  scenarios: number;
  shards: number;
  /** The fall to find, in percentage points. */
  detect?: number;
}

export interface Rules {
  cap: number;
  /** This test's share of the chance of a false alarm. */
  alpha: number;
  /** The old rate, the part of it that the test must rule out having lost, and the likelihood ratio that does so. */
  rate: number;
  fall: number;
  ratio: number;
  /** The likelihood ratio of one trial, on average, from which a fall is too likely to let through at the cap. */
  leaning: number;
}

export function scenarioRules({ cap, scenarios, detect = DEFAULT_DETECT }: Design, before: Counts): Rules {
  const alpha = (FALSE_ALARM - (scenarios > 1 ? SHARED_ALPHA : 0)) / scenarios;
  const rate = rateOf([before]);
  const fall = detect / 100 / rate;
  if (detect >= DEFAULT_DETECT || fall >= HALVED.fall) return { cap, alpha, rate, ...HALVED, leaning: LEANING };
  // What a trial tells of a fall goes with the square of its size.
  return { cap, alpha, rate, fall, ratio: SMALLER_FALL_RATIO, leaning: LEANING ** ((fall / HALVED.fall) ** 2) };
}

export function suiteRules({ cap, shards }: Design, before: Counts[]): Rules {
  return {
    cap,
    ratio: SUITE_CLEAR.ratio,
    leaning: LEANING,
    alpha: shards > 1 ? (SHARED_ALPHA - MERGED_ALPHA) / shards : SHARED_ALPHA,
    rate: rateOf(before),
    fall: SUITE_CLEAR.fall / Math.sqrt(before.length),
  };
}

/** Looks at 5, 10, 20… trials and at the cap. Each spends alpha in proportion to the trials that it adds. */
export function looksOf({ cap, alpha }: Pick<Rules, "cap" | "alpha">): { trials: number; level: number }[] {
  const sizes: number[] = [];
  for (let size = FIRST_LOOK; size < cap; size *= 2) sizes.push(size);
  return [...sizes, cap].map((trials, index) => ({
    trials,
    level: (alpha * (trials - (sizes[index - 1] ?? 0))) / cap,
  }));
}

/** To find a smaller fall, a scenario may play twice its baseline's trials. */
export function capFor(baselineTrials: number, detect: number = DEFAULT_DETECT): number {
  return Math.max(DEFAULT_CAP, detect < DEFAULT_DETECT ? 2 * baselineTrials : 0);
}

/** How much likelier the new trials are after the fall than at the old rate. */
export function oddsOfFall(pairs: Pair[], { rate, fall }: Rules): number {
  return likelihoodRatio(sumCounts(pairs.map(({ after }) => after)), rate * (1 - fall), rate);
}

/** Jeffreys' estimate, so that a spotless baseline does not make one failure infinitely telling. */
function rateOf(before: Counts[]): number {
  return before.reduce((sum, { passes, trials }) => sum + (passes + 0.5) / (trials + 1), 0) / before.length;
}
