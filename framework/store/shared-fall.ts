// A fall that scenarios show together, though none of them does alone.
import { fraction } from "../base/text/figures.ts";
import { someOf } from "../base/text/phrases.ts";
import type { GatedScenario } from "./decision.ts";
import { fallPValue, type Pair, sumCounts } from "./statistics.ts";

/** This test's share of the gate's chance of a false alarm. */
export const SHARED_ALPHA = 0.015;
/** With shards, the part of that which is kept for the test over all of them. */
export const MERGED_ALPHA = 0.012;

/** The sum of the shards' counts, if it shows a fall. Each shard has stopped by then, so this is one look. */
export function fallAcrossShards(pairs: readonly Pair[]): Pair | undefined {
  if (pairs.length < 2 || fallPValue(pairs) > MERGED_ALPHA) return undefined;
  return { before: sumCounts(pairs.map(({ before }) => before)), after: sumCounts(pairs.map(({ after }) => after)) };
}

/** Of scenarios that may have fallen together, though their failures do not show it. */
export function describeSharedDoubt({ before, after }: Pair, scenarios: GatedScenario[]): string {
  const counting = scenarios.some((each) => each.after.undecided) ? " with undecided trials counted as failures" : "";
  return `The scenarios together went from ${fraction(before)} to ${fraction(after)}${counting}, which is neither clearly a fall nor clearly noise.`;
}

export function describeSharedFall({ before, after }: Pair, scenarios: GatedScenario[]): string {
  const others = scenarios.filter(({ status }) => status !== "fell");
  const rules = new Set(others.flatMap(({ broken }) => broken.map(({ rule }) => rule)));
  return `The ${others.length < scenarios.length ? "other " : ""}scenarios fell together, from ${fraction(before)} to ${fraction(after)}, and break ${someOf([...rules])}.`;
}
