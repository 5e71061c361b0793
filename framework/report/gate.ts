import { namer } from "../base/text/figures.ts";
import {
  causesOf,
  describeBroken,
  describeCounts,
  type GateDecision,
  gravestFirst,
  isNoise,
  reasonsFor,
} from "../store/decision.ts";
import { faultsIn } from "../store/rates.ts";
import type { Run } from "../store/run.ts";
import { type Block, section, table } from "./blocks.ts";
import { reasonsOf, undecidedLines } from "./summary.ts";

export const VERDICT_TITLES: Record<GateDecision["verdict"], string> = {
  pass: "✅ No regression",
  regression: "❌ Regression",
  inconclusive: "⚠️ Cannot tell",
};

/** The gate's verdict and its reasons. */
export function verdictBlocks(gate: GateDecision): Block[] {
  const reasons = reasonsFor(gate);
  return [{ title: `Gate: ${VERDICT_TITLES[gate.verdict]}` }, ...(reasons.length > 0 ? [{ items: reasons }] : [])];
}

/** What the verdict rests on: each scenario against its baseline, the rules now broken, and the files that changed. */
export function evidenceBlocks(run: Run, gate: GateDecision): Block[] {
  const { changedFiles, baseline } = gate;
  const scenarios = gravestFirst(gate.scenarios);
  const nameOf = namer(scenarios);
  const rows = scenarios.map((scenario) => [
    nameOf(scenario),
    `${scenario.status.replace("-", " ")}${scenario.edited ? ", edited" : ""}`,
    scenario.before ? describeCounts(scenario.before) : "",
    scenario.status === "unreached" ? "" : describeCounts(scenario.after),
    scenario.errors > 0 ? String(scenario.errors) : "",
    scenario.reason ?? "",
  ]);
  const broken = scenarios
    .filter((scenario) => !isNoise(scenario, gate))
    .flatMap((scenario) => causesOf(scenario.broken).map((rule) => `${nameOf(scenario)}: ${describeBroken(rule)}`));
  return [
    ...table(["Scenario", "Status", "Baseline", "Now", "Errors", "Note"], rows),
    ...section("Rules broken", broken),
    ...section("Undecided", undecidedLines(run)),
    ...section("Errors", reasonsOf({ ...run, trials: faultsIn(run.trials) }, "error")),
    ...section(
      `Changed since ${baseline}`,
      changedFiles.map(({ file, change }) => `${file} (${change})`),
    ),
  ];
}
