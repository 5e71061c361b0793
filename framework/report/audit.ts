// The words and tables that an audit's reports share.
import { homedir } from "node:os";
import type { AuditRun } from "../analysis/audit/audit-run.ts";
import {
  type AuditFinding,
  type Division,
  isBroken,
  type RuleResult,
  ruleResultsOf,
  sharesOfRun,
} from "../analysis/audit/rule-results.ts";
import { ALL_TYPES, type Share } from "../analysis/audit/shares.ts";
import { dayOf } from "../analysis/audit/weeks.ts";
import { percent } from "../base/text/figures.ts";
import { groupBy } from "../base/text/lists.ts";
import { count } from "../base/text/phrases.ts";
import { oneLine } from "../base/text/terminal.ts";
import { wilsonInterval } from "../store/statistics.ts";
import { type Block, table } from "./blocks.ts";
import { describeRuntime, MAX_LINE } from "./summary.ts";

export const TASKS_EXPLAINED =
  "The figures count tasks, each one request, that had the occasion to break the rule. The share leaves out the undecided.";

/** How the reader asked to see an audit. */
export interface AuditView {
  rule?: string;
  by?: Division;
}

/** The column of stopped calls is there only where the guard has stopped some. */
export function showsStopped(results: RuleResult[]): boolean {
  return results.some(({ total }) => total?.stopped);
}

export function figureHeads(withStopped: boolean): string[] {
  return ["Kept", "Broken", ...(withStopped ? ["Stopped"] : []), "Undecided", "Share"];
}

/** Where the occasion is not known, no task counts as kept, and the number of violations stands for a share. */
export function figuresOf(
  { kept, broken, stopped = 0, undecided, share, noOccasion, violations = broken }: Share,
  withStopped: boolean = false,
): string[] {
  const last = noOccasion ? count(violations, "violation") : share === null ? "-" : percent(share);
  return [
    noOccasion ? "-" : String(kept),
    String(broken),
    ...(withStopped ? [String(stopped)] : []),
    String(undecided),
    last,
  ];
}

export function intervalOf({ kept, broken, share }: Share): string {
  const interval = share === null ? undefined : wilsonInterval({ passes: kept, trials: kept + broken });
  return interval ? `${percent(interval.low)} to ${percent(interval.high)}` : "";
}

/** The words that a rule checks, after their place. A rule that quotes none is told by its description. */
export function describeInstruction({ instruction, source, description = "" }: RuleResult): string {
  if (instruction === undefined) return description;
  return `${source ? `${source.file}:${source.line} ` : ""}"${instruction}"`;
}

/** The day of a finding, and the shortest name by which `conduct show` knows its transcript. */
export function describeWhere({ at, trial }: AuditFinding, run: AuditRun): string {
  const namesakes = run.trials.filter((other) => other.scenario === trial.scenario).map(({ file }) => file);
  const name = namesakes.length > 1 ? shortestTails(namesakes)(trial.file) : trial.scenario;
  return `${at === undefined ? "" : `${dayOf(at)} `}${name}`;
}

/** Gives the shortest end of a path that no other of these paths has. */
export function shortestTails(paths: string[]): (path: string) => string {
  const tailsOf = (path: string): string[] =>
    path.split("/").map((_, index, names) => names.slice(-index - 1).join("/"));
  const uses = groupBy(paths.flatMap(tailsOf), String);
  return (path) => tailsOf(path).find((tail) => uses.get(tail)?.length === 1) ?? path;
}

export function describeIdle(results: RuleResult[]): string[] {
  const idle = results.filter(({ total }) => !total).map(({ rule }) => rule);
  return idle.length > 0 ? [`Never applied: ${idle.join(", ")}.`] : [];
}

export function describeSuggested({ suggested = [] }: AuditRun): string[] {
  if (suggested.length === 0) return [];
  return [
    suggested.length === 1
      ? `${suggested[0]} is a suggestion. To adopt it, add it to conduct.yaml:`
      : "This project lists no rules, so these are suggestions. To adopt them, add to conduct.yaml:",
    "rules:",
    ...suggested.map((rule) => `  - ${rule}`),
  ];
}

/** What was found where, and what of it was left out. */
export function describeSources({ searched = [], leftOut }: Pick<AuditRun, "searched" | "leftOut">): string[] {
  const places = [...groupBy(searched, ({ runtime }) => runtime)].map(([runtime, folders]) => {
    const found = folders.map(({ folder, files }) => `${count(files, "session")} in ${fromHome(folder)}`);
    return `${describeRuntime(runtime, {})}: ${found.join(", ")}`;
  });
  const { copies = 0, reviewers = 0 } = leftOut ?? {};
  const left = [
    copies > 0 && `${copies} ${copies === 1 ? "copy" : "copies"} of another session`,
    reviewers > 0 && `${count(reviewers, "reviewer session")} of the runtime's own`,
  ].filter(Boolean);
  return [...places, ...(left.length > 0 ? [`Left out: ${left.join(", ")}`] : [])];
}

function fromHome(path: string): string {
  return path.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path;
}

/** The table of rules, for Markdown. */
export function auditBlocks(run: AuditRun, { by }: AuditView): Block[] {
  const results = ruleResultsOf(run);
  const withStopped = showsStopped(results);
  const rows = results.flatMap((result) => {
    const latest = result.findings.find(isBroken);
    const example = latest ? oneLine(`${describeWhere(latest, run)}: ${latest.text}`, MAX_LINE) : "";
    return result.total
      ? [[result.rule, describeInstruction(result), ...figuresOf(result.total, withStopped), example]]
      : [];
  });
  const divided = by ? sharesOfRun(run, by).filter(({ taskType }) => taskType === ALL_TYPES) : [];
  const parts = results.flatMap(({ rule }) => divided.filter((share) => share.rule === rule));
  return [
    ...table(["Rule", "Instruction", ...figureHeads(withStopped), "Latest"], rows),
    ...(by
      ? table(
          ["Rule", `By ${by}`, ...figureHeads(withStopped), "95% interval"],
          parts.map((share) => [share.rule, share[by] ?? "", ...figuresOf(share, withStopped), intervalOf(share)]),
        )
      : []),
    ...[TASKS_EXPLAINED, ...describeIdle(results), ...describeSources(run)].map((text) => ({ text })),
    ...(run.suggested ? [{ text: `Suggested, and not in conduct.yaml: ${run.suggested.join(", ")}.` }] : []),
  ];
}
