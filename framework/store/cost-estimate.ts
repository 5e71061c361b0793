import { InputError } from "../base/input/problem.ts";
import { count } from "../base/text/phrases.ts";
import { isJudged } from "./rates.ts";
import type { Trial } from "./run.ts";
import { latestRun } from "./run-folder.ts";
import { describeCost, spendingOf } from "./spending.ts";

/** What so many trials on each of some models would cost, going by the latest run on each. Nothing where one is unknown. */
export function estimateCost(root: string, models: string[], trialsEach: number): string[] {
  const prices = models.map((model) => {
    const trials = latestTrials(root, model);
    return (spendingOf(trials).cost ?? 0) / trials.length;
  });
  if (prices.length === 0 || !prices.every((price) => price > 0)) return [];
  const cost = trialsEach * prices.reduce((sum, price) => sum + price, 0);
  const trials = count(Math.round(trialsEach * models.length), "trial");
  return [`Going by the latest stored trials, ${trials} would cost about ${describeCost(cost)}.`];
}

function latestTrials(root: string, wanted: string): Trial[] {
  try {
    const run = latestRun(root, ({ kind, model, stored = 1 }) => kind !== "audit" && model === wanted && stored > 0);
    return run?.trials.filter(isJudged) ?? [];
  } catch (error) {
    // A damaged old run must not keep a new one from starting.
    if (error instanceof InputError) return [];
    throw error;
  }
}
