import { count } from "../base/text/phrases.ts";
import type { RunSettings, Trial } from "../store/run.ts";
import { BUDGET_BLIND, gradersOf, isUnpriced } from "../store/spending.ts";

/** Counts trials and dollars against a command's limits. Several runs may share one. */
export class Budget {
  #started = 0;
  #spent = 0;
  #unpriced = false;

  /** Counts a trial that is about to start, or says which limit forbids it. */
  admit({ budget, maxTrials }: RunSettings): string | undefined {
    if (maxTrials !== undefined && this.#started >= maxTrials)
      return `The limit of ${count(maxTrials, "trial")} is spent`;
    if (budget !== undefined && this.#spent >= budget) return `The budget of $${budget} is spent`;
    this.#started++;
    return undefined;
  }

  /** Counts a trial's cost. The first one that a budget cannot see returns a warning. */
  charge(trial: Pick<Trial, "usage" | "model" | "grader">, { budget }: RunSettings): string | undefined {
    const spenders = [trial, ...gradersOf([trial])];
    for (const { usage } of spenders) this.#spent += usage.cost;
    if (this.#unpriced || budget === undefined || !spenders.some(isUnpriced)) return undefined;
    this.#unpriced = true;
    return BUDGET_BLIND;
  }
}
