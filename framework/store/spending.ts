import { wholeFigure } from "../base/text/figures.ts";
import { count } from "../base/text/phrases.ts";
import { sumUsage } from "../record/timeline.ts";
import { traitsOf } from "../runtimes/models.ts";
import type { Trial } from "./run.ts";

/** The tokens and cost of some trials, sub-agents' included. */
export interface Spending {
  inputTokens: number;
  cachedTokens?: number;
  outputTokens: number;
  /** In dollars. Null when a provider reported tokens at a cost of zero, which is seldom the truth. */
  cost: number | null;
}

type Spender = Pick<Trial, "usage" | "model">;

export function isUnpriced({ usage, model }: Spender): boolean {
  return traitsOf(model).billed && usage.cost === 0 && usage.inputTokens + usage.outputTokens > 0;
}

export function spendingOf(trials: readonly Spender[]): Spending {
  const total = sumUsage(trials.map(({ usage }) => usage));
  return { ...total, cost: trials.some(isUnpriced) ? null : total.cost };
}

/** The grader's part in some trials, which is counted as a trial's own is. */
export function gradersOf(trials: readonly Pick<Trial, "grader">[]): (Spender & { calls: number })[] {
  return trials.flatMap(({ grader }) => (grader ? { usage: grader, model: grader.model, calls: grader.calls } : []));
}

/** "MODEL, 3 calls, 3,000 tokens in, 300 out, cost $0.0090". Nothing where no grader was called. */
export function describeGrading(trials: readonly Pick<Trial, "grader">[]): string | undefined {
  const graders = gradersOf(trials);
  if (graders.length === 0) return undefined;
  const calls = graders.reduce((sum, each) => sum + each.calls, 0);
  const models = new Set(graders.map(({ model }) => model));
  return [...models, count(calls, "call"), describeSpending(graders)].filter(Boolean).join(", ");
}

export const BUDGET_BLIND =
  "The provider reports tokens at a cost of zero, so the cost is unknown and --budget cannot work. Use --max-trials.";

/** "2,000 tokens in (1,500 cached), 200 out, cost $0.0090". Nothing where no token was counted, or only the scripted model ran. */
export function describeSpending(trials: readonly Spender[]): string | undefined {
  const { inputTokens, cachedTokens, outputTokens, cost } = spendingOf(
    trials.filter(({ model }) => traitsOf(model).billed),
  );
  if (inputTokens + outputTokens === 0) return undefined;
  const cached = cachedTokens ? ` (${wholeFigure(cachedTokens)} cached)` : "";
  return `${wholeFigure(inputTokens)} tokens in${cached}, ${wholeFigure(outputTokens)} out, cost ${describeCost(cost)}`;
}

export function describeCost(cost: Spending["cost"]): string {
  return cost === null ? "unknown" : `$${cost.toFixed(cost < 1 ? 4 : 2)}`;
}
