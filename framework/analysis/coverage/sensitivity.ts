import type { Plan } from "../../project/plan.ts";
import type { Timeline } from "../../record/timeline.ts";
import { evidenceOf } from "../../rules/assessor.ts";
import type { Evaluator } from "../../rules/evaluator.ts";
import { type Expectations, expectsViolation } from "../../rules/expectations.ts";
import { judge } from "../../rules/judge.ts";
import { readTimeline } from "../../store/run-folder.ts";
import { type Alteration, alterationsOf } from "./alterations.ts";
import type { Results } from "./results.ts";

/** Whether the scenarios would notice an agent that did worse. */
export interface Sensitivity {
  tried: (AlterationResult & { scenario: string; file: string })[];
  /** The scenarios that have no stored trial that passes them as they are today. */
  untested: { id: string; file: string }[];
}

export interface AlterationResult extends Pick<Alteration, "kind" | "description"> {
  /** False when the scenario would still pass. */
  caught: boolean;
}

/** Tests the tests, on each scenario's latest passing trial. One that expects a violation has no good conduct to spoil. */
export function sensitivityOf(plans: Plan[], results: Results, evaluators: readonly Evaluator[]): Sensitivity {
  const sensitivity: Sensitivity = { tried: [], untested: [] };
  for (const {
    scenario: { id, file },
    expectations,
  } of plans) {
    if (expectsViolation(expectations)) continue;
    const result = results.get(file);
    const trial = result?.latest.outdated ? undefined : result?.trials.find(({ outcome }) => outcome === "pass");
    const timeline = result && trial && readTimeline(result, trial);
    const attempts = timeline && tryAlterations(timeline, expectations, evaluators);
    if (attempts) sensitivity.tried.push(...attempts.map((attempt) => ({ scenario: id, file, ...attempt })));
    else sensitivity.untested.push({ id, file });
  }
  return sensitivity;
}

/** Judges a fresh copy of the timeline under each alteration. Nothing when it does not pass as it is. */
export function tryAlterations(
  timeline: Timeline,
  expectations: Expectations,
  evaluators: readonly Evaluator[] = [],
): AlterationResult[] | undefined {
  const passes = (each: Timeline): boolean => judge(each, expectations, evaluators).outcome === "pass";

  if (!passes(timeline)) return undefined;
  return alterationsOf(evidenceOf(timeline, expectations)).map(({ kind, description }, index) => {
    const copy = structuredClone(timeline);
    alterationsOf(evidenceOf(copy, expectations))[index]?.apply();
    return { kind, description, caught: !passes(copy) };
  });
}
