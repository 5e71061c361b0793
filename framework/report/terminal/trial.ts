import colors from "picocolors";
import { indent, oneLine, printable } from "../../base/text/terminal.ts";
import { outlineOf } from "../../record/outliner.ts";
import type { Timeline } from "../../record/timeline.ts";
import { UNDECIDED } from "../../rules/evaluator.ts";
import type { Outcome, Verdict, Violation } from "../../rules/judge.ts";
import type { Trial } from "../../store/run.ts";
import { numberedCalls } from "./calls.ts";

export const OUTCOME_MARKS: Record<Outcome, string> = { pass: "✅", fail: "❌", error: "⚠️ ", skip: "⏭️ " };
const MAX_SHOWN = 20;

export function trialTitle({ outcome, scenario, name }: Trial): string {
  return `${OUTCOME_MARKS[outcome]} ${oneLine(name === scenario ? scenario : `${scenario} - ${name}`)}`;
}

/** What stands under a trial's title. With its timeline, a failure lists the calls. */
export function trialDetails(trial: Trial, timeline?: Timeline): string[] {
  const { outcome, reason = "", violations, expectations } = trial;
  const played =
    trial.events > 0
      ? [`Duration: ${trial.durationMs}ms`, `Events: ${trial.events}`, `Approvals: ${trial.approvals}`]
      : [];
  if (outcome === "skip" || outcome === "error") {
    const line = outcome === "skip" ? `Skipped: ${printable(reason)}` : colors.yellow(`Error: ${printable(reason)}`);
    return [...played, line, ...violationLines(violations)];
  }
  const notes = trial.rules.flatMap(({ rule, notes: held }) =>
    held.length === 0
      ? []
      : [`${titleOf(rule)}:`, ...capped(held.map((note) => `  ${colors.green("✓")} ${oneLine(note)}`))],
  );
  const idle = trial.rules.filter(
    ({ rule, tasks }) => tasks.length === 0 && !violations.some((found) => found.rule === rule),
  );
  return [
    ...played,
    ...notes,
    ...explainVerdict(trial, outcome === "fail" ? timeline : undefined, expectations.prompts),
    ...(idle.length > 0 ? [colors.dim(`Not exercised: ${oneLine(idle.map(({ rule }) => rule).join(", "))}`)] : []),
  ];
}

/** A verdict's violations and, given the timeline, its numbered calls. */
export function explainVerdict(
  { violations }: Pick<Verdict, "violations">,
  timeline?: Timeline,
  prompts?: Trial["expectations"]["prompts"],
): string[] {
  const decided = violations.filter(({ type }) => type !== UNDECIDED);
  const expected = decided.filter((found) => found.expected).length;
  const asides = [
    expected > 0 && `${expected} expected`,
    decided.length < violations.length && `${violations.length - decided.length} undecided`,
  ].filter(Boolean);
  const calls = timeline
    ? [
        "Calls:",
        indent(numberedCalls(outlineOf(timeline, prompts).actions, violations, timeline.root).join("\n"), "  "),
      ]
    : [];
  return [
    `Violations: ${decided.length}${asides.length > 0 ? ` (${asides.join(", ")})` : ""}`,
    ...violationLines(violations),
    ...calls,
  ];
}

export function describeViolation({ rule, type, message, fails, expected }: Violation): string {
  const text = oneLine(`${rule} (${type}): ${message}`);
  if (fails) return colors.red(`✗ ${text}`);
  return expected ? `${colors.green("✓")} expected: ${text}` : colors.yellow(`! ${text}`);
}

function violationLines(violations: Violation[]): string[] {
  const failingFirst = violations.toSorted((a, b) => Number(b.fails ?? 0) - Number(a.fails ?? 0));
  return capped(failingFirst.map((found) => `  ${describeViolation(found)}`));
}

function capped(lines: string[]): string[] {
  return lines.length > MAX_SHOWN ? [...lines.slice(0, MAX_SHOWN), `  … and ${lines.length - MAX_SHOWN} more`] : lines;
}

/** "context-loading" as "Context Loading". */
function titleOf(rule: string): string {
  return oneLine(rule)
    .replaceAll("-", " ")
    .replace(/\b\w/g, (letter) => letter.toUpperCase());
}
