import { type Ablation, mostAblationTrials } from "../../analysis/ablation/ablation.ts";
import type { AblationPlan } from "../../analysis/ablation/plan.ts";
import type { Baseline, BaselineEntry } from "../../store/baseline.ts";
import type { GateDecision } from "../../store/decision.ts";
import type { GateCounts } from "../../store/statistics.ts";
import { unguardedIn } from "../baseline.ts";
import { brokenRuleAsJson, countsAsJson, JSON_VERSION, pick, usageAsJson } from "./parts.ts";

export function decisionAsJson(gate: GateDecision): object {
  const { sharedFall } = gate;
  return {
    ...pick(gate, "verdict", "baseline", "regressions", "doubts"),
    notes: gate.notes ?? [],
    changedFiles: gate.changedFiles.map((changed) => pick(changed, "file", "change")),
    scenarios: gate.scenarios.map((scenario) => ({
      ...pick(scenario, "id", "file", "status", "edited", "reason", "errors"),
      before: scenario.before && gateCountsAsJson(scenario.before),
      after: gateCountsAsJson(scenario.after),
      broken: scenario.broken.map(brokenRuleAsJson),
    })),
    sharedFall: sharedFall && { before: countsAsJson(sharedFall.before), after: countsAsJson(sharedFall.after) },
  };
}

function gateCountsAsJson(counts: GateCounts): object {
  return pick(counts, "passes", "trials", "undecided");
}

export function baselineAsJson(file: string, baseline: Baseline): object {
  return {
    file,
    ...pick(baseline, "version", "runtime", "runtimeVersions", "conductVersion"),
    ...pick(baseline, "model", "promptVariant", "detect", "fingerprints"),
    selection: pick(baseline.selection, "patterns", "from", "tags", "agent", "suite", "files"),
    scenarios: baseline.scenarios.map(entryAsJson),
  };
}

export function unguardedAsJson(baseline: Baseline): object {
  const { tooFewTrials, unprotected } = unguardedIn(baseline);
  return { tooFewTrials: tooFewTrials.map(entryAsJson), unprotected: unprotected.map(entryAsJson) };
}

function entryAsJson(entry: BaselineEntry): object {
  return pick(entry, "id", "file", "passes", "trials", "undecided", "answeredBy", "agents", "fingerprint", "reached");
}

export function ablationAsJson(plan: AblationPlan, { sections, trials, stopped }: Ablation): object {
  return {
    version: JSON_VERSION,
    ...pick(plan.planned, "runtime", "model"),
    ...pick(plan, "file", "characters", "leftOut"),
    mostTrials: mostAblationTrials(plan),
    trials: trials.length,
    usage: usageAsJson(trials),
    stopped,
    sections: sections.map((section) => ({
      ...pick(section, "title", "firstLine", "lastLine", "depth", "characters", "effect", "dependents", "dir"),
      gate: section.gate && decisionAsJson(section.gate),
    })),
  };
}
