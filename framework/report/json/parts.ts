// What `--json` prints is a public contract: add fields, and never rename one. Each is named in this folder, so that a
// change to an internal type is a compile error, not a change of output.
import type { Problem } from "../../base/input/problem.ts";
import type { BrokenRule } from "../../store/decision.ts";
import type { Trial } from "../../store/run.ts";
import { spendingOf } from "../../store/spending.ts";
import type { Counts } from "../../store/statistics.ts";

export const JSON_VERSION = 1;
export const USAGE_FIELDS = ["inputTokens", "cachedTokens", "outputTokens", "cost"] as const;

export function pick<Value extends object>(value: Value, ...names: (keyof Value)[]): object {
  return Object.fromEntries(names.map((name) => [name, value[name]]));
}

export function problemAsJson(problem: Problem): object {
  return pick(problem, "file", "line", "severity", "message");
}

export function usageAsJson(trials: readonly Pick<Trial, "usage" | "model">[]): object {
  return pick(spendingOf(trials), ...USAGE_FIELDS);
}

export function countsAsJson(counts: Counts): object {
  return pick(counts, "passes", "trials");
}

export function brokenRuleAsJson(broken: BrokenRule): object {
  return pick(broken, "rule", "trials", "type", "message");
}
