// An audit on one screen, however many transcripts it has.
import colors from "picocolors";
import type { AuditRun } from "../../analysis/audit/audit-run.ts";
import {
  type DividedShare,
  isBroken,
  type RuleResult,
  ruleResultsOf,
  sharesOfRun,
} from "../../analysis/audit/rule-results.ts";
import { ALL_TYPES } from "../../analysis/audit/shares.ts";
import { count } from "../../base/text/phrases.ts";
import { oneLine } from "../../base/text/terminal.ts";
import {
  type AuditView,
  describeIdle,
  describeInstruction,
  describeSources,
  describeSuggested,
  describeWhere,
  figureHeads,
  figuresOf,
  intervalOf,
  showsStopped,
  TASKS_EXPLAINED,
} from "../audit.ts";
import { aligned } from "../blocks.ts";
import { findingLines } from "./audit-findings.ts";
import { renderProblem, renderTrial, summaryOf } from "./run.ts";
import { describeViolation, trialTitle } from "./trial.ts";

const MAX_LINES = 80;
const MAX_PROBLEMS = 5;
const MAX_IN_FULL = 5;
const MAX_LISTED = 20;
/** With fewer lines than this, a rule's weeks show no trend. So the worst rules get them, and the best may get none. */
const FEWEST_PARTS = 6;
const MAX_DETAIL = 400;
const CONDUCT = "npx --no conduct";

/** A line of the table of rules: cells to align, or a text that stands under them. */
type Line = string[] | string;

export function renderAudit(run: AuditRun, root: string, view: AuditView): string {
  const width = process.stdout.columns || Number.POSITIVE_INFINITY;
  const results = ruleResultsOf(run);
  const applied = results.filter(({ total }) => total);
  const ending = [
    [...describeIdle(results), ...(applied.length > 0 ? [colors.dim(TASKS_EXPLAINED)] : [])],
    cut(run.problems.map(renderProblem), MAX_PROBLEMS),
    [...describeSources(run).map((line) => oneLine(line)), ...summaryOf(run, root)],
    describeSuggested(run),
    nextSteps(run, results, view),
  ];
  const room = MAX_LINES - linesIn(ending) - 1;
  const rules = ruleLines(run, applied, view, view.rule ? Number.POSITIVE_INFINITY : room, width);
  const more = view.rule
    ? findingLines(run, applied[0]?.findings ?? [])
    : transcriptLines(run, root, view.by ? 0 : room - rules.length - 1);
  return [rules, more, ...ending]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function linesIn(paragraphs: string[][]): number {
  return paragraphs.reduce((sum, { length }) => sum + (length > 0 ? length + 1 : 0), 0);
}

function cut(lines: string[], most: number): string[] {
  if (lines.length <= most) return lines;
  return [...lines.slice(0, most - 1), colors.dim(`… and ${lines.length - most + 1} more, which --json lists`)];
}

/** Every rule has its row. What room is left goes to the worst rules' details, and then to the parts of each share. */
function ruleLines(run: AuditRun, results: RuleResult[], { by }: AuditView, room: number, width: number): string[] {
  if (results.length === 0) return [];
  const withStopped = showsStopped(results);
  let left = room - 1 - results.length;
  const within = <Item>(items: Item[]): Item[] => {
    const shown = items.slice(0, Math.max(left, 0));
    left -= shown.length;
    return shown;
  };
  const details = results.map((result) => within(by ? [] : detailsOf(result, run, width)));
  const shares = sharesOfRun(run, by).filter(({ taskType }) => (taskType === ALL_TYPES) === (by !== undefined));
  const lines = results.flatMap(({ rule, total }, index): Line[] => {
    const parts = shares.filter((share) => share.rule === rule);
    const fair = Math.max(Math.floor(left / (results.length - index)), Math.min(left, FEWEST_PARTS));
    const most = Math.min(fair, parts.length);
    const row = (name: string, share: DividedShare): string[] => [
      name,
      ...figuresOf(share, withStopped),
      by ? intervalOf(share) : "",
    ];
    const rows = parts.map((share) => row(`· ${by ? share[by] : `${share.taskType} tasks`}`, share));
    const hidden = `  … ${count(rows.length - most + 1, `more ${by ?? "task type"}`)}, which --rule lists`;
    const shown = most === rows.length ? rows : [hidden, ...rows.slice(rows.length - most + 1)];
    return [...(total ? [row(rule, total)] : []), ...(details[index] ?? []), ...within(most > 0 ? shown : [])];
  });
  const all = [["Rule", ...figureHeads(withStopped), by ? "95% interval" : ""], ...lines];
  const rows = aligned(all.filter((line) => typeof line !== "string"));
  return cut(
    all.map((line) => (typeof line === "string" ? line : (rows.shift() ?? ""))),
    room,
  );
}

function detailsOf(result: RuleResult, run: AuditRun, width: number): string[] {
  const latest = result.findings.find(isBroken);
  const instruction = describeInstruction(result);
  const line = (text: string): string => `  ${oneLine(text, Math.min(2 * width, MAX_DETAIL) - 2)}`;
  return [
    ...(instruction ? [colors.dim(line(instruction))] : []),
    ...(latest ? [colors.red(line(`✗ ${describeWhere(latest, run)}: ${latest.text}`))] : []),
  ];
}

/** A few transcripts are listed, in as much detail as there is room for. */
function transcriptLines(run: AuditRun, root: string, room: number): string[] {
  const { trials } = run;
  if (trials.length > room) return [];
  const full =
    trials.length <= MAX_IN_FULL ? trials.map((trial, index) => renderTrial(run, trial, index + 1, root)) : [];
  const brief = trials.map((trial, index) =>
    [
      `${index + 1}. ${trialTitle(trial)}`,
      ...(trial.reason ? [oneLine(trial.reason)] : []),
      ...trial.violations.map(describeViolation),
    ].join("\n   "),
  );
  const choices = [full.join("\n\n"), trials.length <= MAX_LISTED ? brief.join("\n") : ""].filter(Boolean);
  return choices.map((text) => text.split("\n")).find(({ length }) => length <= room) ?? [];
}

function nextSteps(run: AuditRun, results: RuleResult[], { rule, by }: AuditView): string[] {
  const [worst] = results.filter(({ findings }) => findings.length > 0);
  const steps = [
    worst && !rule && [`audit --rule ${worst.rule}`, "its findings, grouped by what recurs"],
    rule && worst && ["show TRANSCRIPT", "one session, with its findings in place"],
    worst && !by && ["audit --by week", "whether a change to the instructions helped"],
    ["report --html audit.html", "a page with every transcript"],
    run.suggested ? ["init --skill", "have your agent write rules for your own instructions"] : undefined,
    ["coverage --instructions", "the instructions that no rule checks"],
  ];
  const rows = steps.flatMap((step) => (step ? [[`${CONDUCT} ${step[0]}`, `# ${step[1]}`]] : []));
  return [
    colors.bold("Next:"),
    ...aligned([[], ...rows])
      .slice(1)
      .map((line) => `  ${line}`),
  ];
}
