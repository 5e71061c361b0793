// A comparison, for the terminal and for Markdown. Its page uses the same words.
import type { Difference } from "../analysis/compare/difference.ts";
import { type Compared, type Comparison, comparedAny, type SideResult } from "../analysis/compare/results.ts";
import { fraction, namer, wholeFigure } from "../base/text/figures.ts";
import { groupBy } from "../base/text/lists.ts";
import { someOf } from "../base/text/phrases.ts";
import { oneLine } from "../base/text/terminal.ts";
import { traitsOf } from "../runtimes/models.ts";
import { describeCost } from "../store/spending.ts";
import { type Block, section, table } from "./blocks.ts";
import { MAX_LINE, runtimesOf, usageLines } from "./summary.ts";

const OVERALL = "All scenarios";
export const HOW_TO_READ =
  "A difference is in percentage points, against side A. The intervals are so wide that equal sides are called different at most 5% of the time.";

/** A, B, C…, since labels are too long for a table. */
export function letterOf(side: number): string {
  return String.fromCharCode("A".charCodeAt(0) + side);
}

export function comparisonBlocks(comparison: Comparison): Block[] {
  const { runs, settings } = comparison;
  const parts = partsOf(comparison);
  const reasons = reasonsOf(comparison);
  const rows = parts.flatMap(({ name, sides }) =>
    sides.map((side, index) => [
      index === 0 ? name : "",
      letterOf(index),
      fraction(side) || "no verdict",
      side.difference ? describeDifference(side.difference) : "",
      side.verdict ?? "",
      ...trialCells(comparison, side, index),
    ]),
  );
  return [
    { title: `Compare: ${headlineOf(comparison)}` },
    ...(reasons.length > 0 ? [{ items: reasons }] : []),
    ...table(
      ["Side", "What it is", "Runtime", "Model"],
      runs.map((run, index) => [letterOf(index), run.side ?? "", runtimesOf(run).join(", "), run.model]),
    ),
    ...table(["Scenario", "Side", "Pass rate", "Difference", "Verdict", "Tokens in / out", "Cost", "Time"], rows),
    ...(comparison.scripted ? [] : [{ text: `${HOW_TO_READ} Tokens, cost and time are for one trial.` }]),
    ...section(
      "Rules that differ",
      parts.flatMap((part) => describeRules(part)),
    ),
    ...section("Left out", describeLeftOut(comparison)),
    ...usageLines(
      runs.flatMap(({ trials }) => trials),
      settings,
    ).map((text) => ({ text })),
  ];
}

/** A row of the results: all scenarios together, or one. */
export interface ComparisonPart extends Compared {
  name: string;
  /** Absent for all together. */
  file?: string;
}

/** The whole first, where it is more than one scenario; then those with a clear verdict; then the largest differences. */
export function partsOf(comparison: Comparison): ComparisonPart[] {
  const { scenarios, sides, verdict, rules } = comparison;
  const nameOf = namer(scenarios.map(({ scenario }) => ({ id: scenario })));
  const size = (each: Compared): number =>
    Number(each.verdict !== "unclear") + Math.abs(each.sides.at(-1)?.difference?.estimate ?? 0);
  return [
    ...(scenarios.length > 1 ? [{ name: OVERALL, sides, verdict, rules }] : []),
    ...scenarios
      .toSorted((a, b) => size(b) - size(a))
      .map((each) => ({ ...each, name: nameOf({ id: each.scenario, file: each.file }) })),
  ];
}

export function headlineOf(comparison: Comparison): string {
  const { sides, verdict, scripted } = comparison;
  if (!comparedAny(comparison)) return "No scenario has a verdict on every side";
  if (scripted) return "A script shows nothing about a prompt";
  const [first, last] = [sides[0], sides.at(-1)].map((side) => `"${side?.label}"`);
  return verdict === "unclear"
    ? `No clear difference between ${first} and ${last}`
    : `${last} is ${verdict} than ${first}`;
}

/** The sentences that go with the verdict. */
export function reasonsOf(comparison: Comparison): string[] {
  const { sides, verdict, stopped, notes } = comparison;
  const [first, last] = [sides[0], sides.at(-1)];
  const figures =
    first && last?.difference
      ? [
          `"${last.label}" passed ${fraction(last)} against ${fraction(first)}. The difference in points is ${describeDifference(last.difference)}.`,
          ...(verdict === "unclear"
            ? ["That does not show that they are equal. More trials narrow the interval."]
            : []),
        ]
      : [];
  const clear = partsOf(comparison).filter((part) => part.file && part.verdict !== "unclear");
  const byVerdict = comparison.scenarios.length > 1 ? groupBy(clear, (part) => part.verdict) : [];
  return [
    ...figures,
    ...[...byVerdict].map(
      ([which, some]) =>
        `"${last?.label}" is ${which} in ${some.length > 1 ? "the scenarios" : "the scenario"} ${someOf(some.map(({ name }) => name))}.`,
    ),
    ...(stopped ? [`Stopped early: ${stopped}.`] : []),
    ...notes,
  ];
}

/** "+30 (+12 to +47)". */
export function describeDifference({ estimate, low, high }: Difference): string {
  return `${points(estimate)} (${points(low)} to ${points(high)})`;
}

/** A share that is not zero never shows as zero, or an interval would seem to contradict its verdict. */
function points(share: number): string {
  if (Math.abs(share) < 1e-9) return "0";
  return `${share > 0 ? "+" : "-"}${Math.max(1, Math.round(Math.abs(share) * 100))}`;
}

/** The tokens, cost and time of one trial on a side. A script's tokens are made up, and are not shown. */
export function trialCells({ runs }: Comparison, { perTrial }: SideResult, side: number): [string, string, string] {
  if (!perTrial) return ["", "", ""];
  const { inputTokens, cachedTokens, outputTokens, cost, durationMs } = perTrial;
  const time = `${(durationMs / 1000).toFixed(1)} s`;
  if (!traitsOf(runs[side]?.model ?? "").billed) return ["", "", time];
  const cached = cachedTokens ? ` (${wholeFigure(cachedTokens)} cached)` : "";
  return [`${wholeFigure(inputTokens)}${cached} / ${wholeFigure(outputTokens)}`, describeCost(cost), time];
}

export function describeLeftOut({ scenarios, leftOut }: Comparison): string[] {
  const nameOf = namer([...scenarios, ...leftOut].map(({ scenario }) => ({ id: scenario })));
  return leftOut.map(({ scenario, file, reason }) => oneLine(`${nameOf({ id: scenario, file })}: ${reason}`, MAX_LINE));
}

function describeRules({ name, file, sides, rules }: ComparisonPart): string[] {
  return rules.map(({ rule, broken, message }) => {
    const counts = sides.map(({ trials }, side) => `${broken[side]}/${trials} on ${letterOf(side)}`).join(", ");
    return oneLine(`${name}: ${rule} is broken in ${counts}.${file ? ` For example: ${message}` : ""}`, MAX_LINE);
  });
}
