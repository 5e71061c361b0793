/** Judged trials. Errors and skips are in neither figure. */
export interface Counts {
  passes: number;
  trials: number;
}

/** Counts as a baseline and the gate keep them: an undecided trial is among `trials`, and is no pass. */
export interface GateCounts extends Counts {
  undecided?: number;
}

export function withoutUndecided({ passes, trials, undecided = 0 }: GateCounts): Counts {
  return { passes, trials: trials - undecided };
}

export interface Interval {
  low: number;
  high: number;
}

/** The same scenario, measured twice. */
export interface Pair {
  before: Counts;
  after: Counts;
}

const Z_95 = 1.959963984540054;

/** Wilson's score interval (1927), at 95%. Undefined without trials. */
export function wilsonInterval({ passes, trials }: Counts): Interval | undefined {
  if (trials === 0) return undefined;
  const square = Z_95 ** 2;
  const centre = (passes + square / 2) / (trials + square);
  const margin = (Z_95 * Math.sqrt((passes * (trials - passes)) / trials + square / 4)) / (trials + square);
  return { low: passes === 0 ? 0 : centre - margin, high: passes === trials ? 1 : centre + margin };
}

/** pass^k, the chance that k trials all pass, by τ-bench's unbiased estimator. Undefined with fewer than k trials. */
export function passPowerK({ passes, trials }: Counts, k: number): number | undefined {
  if (k > trials) return undefined;
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, passes - drawn) / (trials - drawn);
  return chance;
}

/**
 * The chance of at least this many failures in the `after` trials, if no pair's rate changed. For one pair it is
 * Fisher's exact test, one-sided; for several, its stratified form (Birch, 1964), which lets their rates differ.
 */
export function fallPValue(pairs: readonly Pair[]): number {
  const seen = pairs.reduce((sum, { after }) => sum + failuresOf(after), 0);
  // The chance of each total, with everything from `seen` upward gathered in the last place.
  let totals = new Float64Array(seen + 1).fill(1, 0, 1);
  for (const pair of pairs) {
    const next = new Float64Array(seen + 1);
    for (const [failures, chance] of failureChances(pair).entries()) {
      for (let total = 0; total <= seen; total++) {
        const place = Math.min(seen, total + failures);
        next[place] = (next[place] ?? 0) + (totals[total] ?? 0) * chance;
      }
    }
    totals = next;
  }
  return Math.min(1, totals[seen] ?? 1);
}

/** How much likelier these counts are at the rate `lower` than at `higher`: the ratio of Wald's sequential test. */
export function likelihoodRatio(counts: Counts, lower: number, higher: number): number {
  return Math.exp(counts.passes * Math.log(lower / higher) + failuresOf(counts) * Math.log((1 - lower) / (1 - higher)));
}

export function sumCounts(all: readonly Counts[]): Counts {
  const total = (key: keyof Counts): number => all.reduce((sum, counts) => sum + counts[key], 0);
  return { passes: total("passes"), trials: total("trials") };
}

function failuresOf({ passes, trials }: Counts): number {
  return trials - passes;
}

/** The hypergeometric chance that 0, 1, 2… of a pair's failures land among its `after` trials. */
function failureChances({ before, after }: Pair): number[] {
  const failures = failuresOf(before) + failuresOf(after);
  const ways = logChoose(before.trials + after.trials, failures);
  return Array.from({ length: Math.min(failures, after.trials) + 1 }, (_, landed) =>
    Math.exp(logChoose(after.trials, landed) + logChoose(before.trials, failures - landed) - ways),
  );
}

function logChoose(n: number, k: number): number {
  return k > n ? Number.NEGATIVE_INFINITY : logFactorial(n) - logFactorial(k) - logFactorial(n - k);
}

const logFactorials = [0];

function logFactorial(n: number): number {
  for (let next = logFactorials.length; next <= n; next++)
    logFactorials.push((logFactorials[next - 1] ?? 0) + Math.log(next));
  return logFactorials[n] ?? Number.NaN;
}
