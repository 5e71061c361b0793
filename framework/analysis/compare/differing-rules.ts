import { brokenRules } from "../../store/rates.ts";
import type { Trial } from "../../store/run.ts";
import { countedIn } from "../gate/counting.ts";

/** One trial, less what floating point may lose. */
const ONE_TRIAL = 1 - 1e-9;

/** A rule that the sides did not break equally often. */
export interface DifferingRule {
  rule: string;
  /** For each side, the trials that broke it. */
  broken: number[];
  /** One of its violations. */
  message: string;
}

interface Breaks {
  broken: number;
  trials: number;
}

/**
 * The rules on which two sides are at least a trial apart, furthest first. `scenarios` holds each scenario's trials on
 * each side. Sides are compared within a scenario, so the trials that one of them lost make no difference.
 */
export function differingRules(scenarios: Trial[][][]): DifferingRule[] {
  const tallies = scenarios.map((sides) =>
    sides.map((trials) => ({ trials: countedIn(trials).trials, rules: brokenRules(trials) })),
  );
  const messages = new Map(tallies.flat().flatMap(({ rules }) => rules.map(({ rule, message }) => [rule, message])));
  const sides = [...(scenarios[0]?.keys() ?? [])];
  return [...messages]
    .map(([rule, message]) => {
      const breaks = tallies.map((each) =>
        each.map(({ trials, rules }) => ({ trials, broken: rules.find((found) => found.rule === rule)?.trials ?? 0 })),
      );
      const total = (of: (each: Breaks[]) => number): number => breaks.reduce((sum, each) => sum + of(each), 0);
      const leads = sides.flatMap((one) => sides.map((other) => total((each) => leadOf(each[one], each[other]))));
      const broken = sides.map((side) => total((each) => each[side]?.broken ?? 0));
      return { rule, message, broken, lead: Math.max(...leads) };
    })
    .filter(({ lead }) => lead >= ONE_TRIAL)
    .sort((a, b) => b.lead - a.lead)
    .map(({ rule, broken, message }) => ({ rule, broken, message }));
}

/** In how many more trials one side broke a rule, of as many as both have. */
function leadOf(one: Breaks | undefined, other: Breaks | undefined): number {
  if (!one?.trials || !other?.trials || one.broken === other.broken) return 0;
  return (one.broken / one.trials - other.broken / other.trials) * Math.min(one.trials, other.trials);
}
