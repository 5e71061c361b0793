import type { Plan } from "../../project/plan.ts";
import type { Scenario } from "../../project/scenarios/scenario.ts";
import { expectsViolation } from "../../rules/expectations.ts";
import { traitsOf } from "../../runtimes/models.ts";
import type { Baseline, BaselineEntry } from "../../store/baseline.ts";
import { type GateCounts, withoutUndecided } from "../../store/statistics.ts";
import { capFor, type Design } from "./design.ts";
import { canShowFall } from "./sequential.ts";

/** One of today's scenarios, with its place in the baseline if it has one. */
export interface GateCandidate {
  plan: Plan;
  entry?: BaselineEntry;
  /** It or its fixture has changed since. */
  edited?: boolean;
  /** No change can reach it, and it is not to be played. */
  unreached?: boolean;
}

/** Why a scenario's pass rate cannot be compared under its model, if it cannot. */
export function whyLeftOut({ skip, model, expectations }: Plan): string | undefined {
  if (skip) return skip;
  return !traitsOf(model).followsScript && expectsViolation(expectations)
    ? "It expects a violation, so a better agent would look like a fall."
    : undefined;
}

/** Every scenario of the baseline counts, so that shards and narrowed gates share one chance of a false alarm. */
export function designOf({ scenarios, detect }: Baseline, cap?: number, shards: number = 1): Design {
  const trials = scenarios.reduce((most, entry) => Math.max(most, entry.trials), 0);
  return { cap: cap ?? capFor(trials, detect), shards, detect, scenarios: Math.max(1, scenarios.length) };
}

/** Whether a fall of this scenario could show. A script does the same each time, so it only needs to have passed. */
export function protects({ model }: Baseline, entry: BaselineEntry, design: Design): boolean {
  return traitsOf(model).repeatable ? entry.passes === entry.trials : canShowFall(withoutUndecided(entry), design);
}

export function countsOfEntry({ passes, trials, undecided }: BaselineEntry): GateCounts {
  return { passes, trials, undecided };
}

/** Each scenario's entry, by file. One that was moved and not edited keeps its entry. */
export function entriesFor(baseline: Baseline, scenarios: Scenario[]): Map<string, BaselineEntry> {
  const files = new Set(scenarios.map(({ file }) => file));
  const byFile = new Map(baseline.scenarios.map((entry) => [entry.file, entry]));
  const vacated = new Map(
    baseline.scenarios.filter(({ file }) => !files.has(file)).map((entry) => [entry.fingerprint, entry]),
  );
  return new Map(
    scenarios.flatMap(({ file, fingerprint }) => {
      const entry = byFile.get(file) ?? vacated.get(fingerprint);
      return entry ? [[file, entry] as const] : [];
    }),
  );
}
