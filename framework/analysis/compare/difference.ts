import type { Counts, Interval, Pair } from "../../store/statistics.ts";

const HALVINGS = 24;

/** A later pass rate less an earlier one, from -1 to 1. */
export interface Difference extends Interval {
  estimate: number;
}

/**
 * The mean difference of some pairs, with an interval that misses it with the chance `level`. It is the stratified score
 * interval of Miettinen and Nurminen (1985), so an easy scenario beside a hard one adds no noise. A pair that lacks
 * trials on a side is left out, and with no other there is no difference.
 */
export function differenceOf(all: readonly Pair[], level: number): Difference | undefined {
  const pairs = all.filter(({ before, after }) => before.trials > 0 && after.trials > 0);
  if (pairs.length === 0) return undefined;
  const sum = (of: (pair: Pair) => number): number => pairs.reduce((total, pair) => total + of(pair), 0);
  const weights = sum(weightOf);
  const estimate = sum((pair) => weightOf(pair) * (rateOf(pair.after) - rateOf(pair.before))) / weights;
  const z = normalQuantile(level / 2);
  const fits = (difference: number): boolean =>
    ((estimate - difference) * weights) ** 2 <=
    z ** 2 * sum((pair) => weightOf(pair) ** 2 * varianceAt(difference, pair));
  const limitTowards = (end: number): number => {
    let [inside, outside] = [estimate, end];
    for (let step = 0; step < HALVINGS; step++) {
      const middle = (inside + outside) / 2;
      if (fits(middle)) inside = middle;
      else outside = middle;
    }
    return outside;
  };
  return { estimate, low: limitTowards(-1), high: limitTowards(1) };
}

function rateOf({ passes, trials }: Counts): number {
  return passes / trials;
}

function weightOf({ before, after }: Pair): number {
  return (before.trials * after.trials) / (before.trials + after.trials);
}

/** The variance of a pair's difference, at the likeliest two rates that are so far apart. */
function varianceAt(difference: number, pair: Pair): number {
  const { before, after } = pair;
  const later = likeliestRate(difference, pair);
  const earlier = later - difference;
  const trials = before.trials + after.trials;
  return (((later * (1 - later)) / after.trials + (earlier * (1 - earlier)) / before.trials) * trials) / (trials - 1);
}

/** The later of those rates is the root of a cubic (Farrington and Manning, 1990). */
function likeliestRate(difference: number, { before, after }: Pair): number {
  const [later, earlier, ratio] = [rateOf(after), rateOf(before), before.trials / after.trials];
  const a = 1 + ratio;
  const b = -(a + later + ratio * earlier + difference * (ratio + 2));
  const c = difference ** 2 + difference * (2 * later + a) + later + ratio * earlier;
  const d = -later * difference * (1 + difference);
  const v = (b / (3 * a)) ** 3 - (b * c) / (6 * a ** 2) + d / (2 * a);
  const u = Math.sqrt(Math.max(0, (b / (3 * a)) ** 2 - c / (3 * a)));
  const cosine = u === 0 ? 0 : Math.min(1, Math.max(-1, v / u ** 3));
  return 2 * u * Math.cos((Math.PI + Math.acos(cosine)) / 3) - b / (3 * a);
}

/** The z that is exceeded with this chance, to within 0.0005 (Abramowitz and Stegun, 26.2.23). */
function normalQuantile(tail: number): number {
  const t = Math.sqrt(-2 * Math.log(tail));
  return t - (2.515517 + 0.802853 * t + 0.010328 * t ** 2) / (1 + 1.432788 * t + 0.189269 * t ** 2 + 0.001308 * t ** 3);
}
