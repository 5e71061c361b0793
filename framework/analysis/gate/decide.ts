import { namer } from "../../base/text/figures.ts";
import { groupBy } from "../../base/text/lists.ts";
import { someOf } from "../../base/text/phrases.ts";
import {
  type ChangedInput,
  describeCounts,
  type GateDecision,
  type GatedScenario,
  NOTHING_PLAYED,
  verdictOf,
} from "../../store/decision.ts";
import { describeSharedDoubt, describeSharedFall } from "../../store/shared-fall.ts";
import type { Changes } from "./changes.ts";
import type { Findings } from "./rounds.ts";

/** All that the gate has learned. */
export interface GateFacts extends Findings {
  baseline: string;
  scripted: boolean;
  changes: Pick<Changes, "files" | "prompt" | "judging" | "notes">;
  /** The files of changed agents that took part in no trial. */
  unplayedAgents: string[];
  /** Changed files that are loaded on demand, and that no compared scenario reaches. */
  untested: string[];
  /** Whether other shards have scenarios to compare. */
  othersCompare: boolean;
  stopped?: string;
}

export function decide(facts: GateFacts): GateDecision {
  const { baseline, scenarios, suite, changes } = facts;
  const nameOf = namer(scenarios);
  const fell = scenarios.filter(({ status }) => status === "fell");
  const sharedFall = suite?.finding === "fell" ? { before: suite.before, after: suite.after } : undefined;
  const regressions = fell.map(({ before, after, broken, ...scenario }) => {
    const rules = someOf(broken.map(({ rule }) => rule));
    return `${nameOf(scenario)} fell from ${before && describeCounts(before)} to ${describeCounts(after)}, and now breaks ${rules}.`;
  });
  if (sharedFall) regressions.push(describeSharedFall(sharedFall, scenarios));
  const doubts = doubtsOf(facts, (some) => someOf(some.map(nameOf)));
  const changedScenarios = scenarios.flatMap(({ file, status, before }): ChangedInput[] => {
    if (status === "removed") return [{ file, change: "removed" }];
    return before || status === "left-out" ? [] : [{ file, change: "new" }];
  });
  const idle =
    scenarios.some(({ status }) => status === "unreached") && scenarios.every(({ after }) => after.trials === 0);
  const notes = [...(idle && doubts.length === 0 ? [NOTHING_PLAYED] : []), ...changes.notes];
  return {
    verdict: verdictOf({ regressions, doubts }),
    baseline,
    regressions,
    doubts,
    notes,
    scenarios,
    sharedFall,
    changedFiles: [...changes.files, ...changedScenarios],
  };
}

/** The decision of a gate that cannot start. */
export function inconclusive(baseline: string, doubt: string): GateDecision {
  return { verdict: "inconclusive", baseline, regressions: [], doubts: [doubt], changedFiles: [], scenarios: [] };
}

function doubtsOf(facts: GateFacts, names: (some: GatedScenario[]) => string): string[] {
  const { scenarios, suite, scripted, changes, unplayedAgents, untested, othersCompare, stopped } = facts;
  const having = (...statuses: GatedScenario["status"][]): GatedScenario[] =>
    scenarios.filter(({ status }) => statuses.includes(status));
  const unclear = having("unclear");
  const neverPassed = having("new").filter(({ after }) => after.trials > 0 && after.passes === 0);
  const altered = scenarios.filter(({ status, edited }) => edited || status === "removed");
  const changed = someOf(changes.prompt);
  const doubts = [
    stopped && `The run stopped early: ${stopped}.`,
    ...[...groupBy(unclear, ({ reason }) => reason)].map(([reason, some]) => `${names(some)}: ${reason}`),
    suite?.finding === "unclear" && unclear.length === 0 && !stopped && describeSharedDoubt(suite, scenarios),
    neverPassed.length > 0 && `${names(neverPassed)}: It is new, and passed no trial.`,
    scripted &&
      changed &&
      `A scripted run never clears a changed prompt (${changed}). A real model is needed: take a baseline and run the gate with --model.`,
    !scripted &&
      !stopped &&
      unplayedAgents.length > 0 &&
      `A changed agent ran in no trial: ${someOf(unplayedAgents)}. Add a scenario that uses it.`,
    !scripted &&
      !stopped &&
      untested.length > 0 &&
      `A changed file is untested, since no scenario reaches it: ${someOf(untested)}. Add a scenario that does, and renew the baseline.`,
    !scripted &&
      changed &&
      altered.length > 0 &&
      `The prompt changed, and ${names(altered)} changed or went with it, which could hide a fall. Change one at a time, or renew the baseline.`,
    !scripted &&
      changed &&
      changes.judging.length > 0 &&
      `The prompt changed, and ${someOf(changes.judging)} with it, which could hide a fall. Change one at a time, or renew the baseline.`,
    !othersCompare &&
      having("held", "fell", "unclear", "unreached").length === 0 &&
      "No scenario could be compared with the baseline.",
  ];
  return doubts.flatMap((doubt) => doubt || []);
}
