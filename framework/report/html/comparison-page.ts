import { basename } from "node:path";
import type { ComparisonVerdict } from "../../analysis/compare/decide.ts";
import type { Comparison, SideResult } from "../../analysis/compare/results.ts";
import { formatProblem } from "../../base/input/problem.ts";
import type { Outcome } from "../../rules/judge.ts";
import { traitsOf } from "../../runtimes/models.ts";
import { tally } from "../../store/run.ts";
import { describeSpending } from "../../store/spending.ts";
import {
  type ComparisonPart,
  describeDifference,
  describeLeftOut,
  HOW_TO_READ,
  headlineOf,
  letterOf,
  partsOf,
  reasonsOf,
  trialCells,
} from "../comparison.ts";
import { countUndecided, runtimesOf } from "../summary.ts";
import { DetailPacks } from "./detail-packs.ts";
import { htmlDocument } from "./document.ts";
import { failedBy } from "./groups.ts";
import { shareOf } from "./rate-tables.ts";
import type { ComparedSide, RowFilter, RunPage, TextTable, TrialRow } from "./run-data.ts";
import { describeOmitted, trialRows } from "./trial-rows.ts";

const TONES: Record<ComparisonVerdict, Outcome> = { better: "pass", worse: "fail", unclear: "skip" };

/** A comparison as one HTML file, with the trials of all its sides. */
export function comparisonAsHtml(comparison: Comparison): string {
  const { runs, verdict } = comparison;
  const parts = partsOf(comparison);
  const names = new Map(parts.map(({ file, name }) => [file, name]));
  const details = new DetailPacks();
  const sides = runs.map((run, side) =>
    trialRows(run, ({ id, file }) => onSide(names.get(file) ?? id, side), details, new Map()),
  );
  const rows = sides.flatMap((each, side) => each.rows.map((row) => ofSide(row, side, runs[side]?.side ?? "")));
  const trials = runs.flatMap((run) => run.trials);
  const page: RunPage = {
    page: "run",
    noun: "trial",
    about: ["compare"],
    trials: rows,
    trend: [],
    id: runs.map(({ dir }) => basename(dir)).join(", "),
    startedAt: runs[0]?.startedAt ?? "",
    verdict: { tone: TONES[verdict], headline: headlineOf(comparison), reasons: reasonsOf(comparison) },
    scripted: runs.map(({ model }) => traitsOf(model).notice).find(Boolean),
    notices: [
      ...new Set(runs.flatMap(({ problems }) => problems.map(formatProblem))),
      ...describeLeftOut(comparison).map((line) => `Left out: ${line}`),
      ...sides.flatMap(({ unreadable }) => unreadable),
      ...describeOmitted(rows),
    ],
    counts: { ...tally(trials), undecided: countUndecided(trials) },
    usage: describeSpending(trials),
    comparison: {
      hint: HOW_TO_READ,
      rows: parts.map((part) => ({
        label: part.name,
        sides: part.sides.map((each, side) => sideOf(part, each, side)),
      })),
    },
    tables: [rulesTable(parts), trialTable(comparison, parts), sidesTable(comparison)].filter(
      (table) => table.rows.length > 0,
    ),
  };
  return htmlDocument(`${page.verdict.headline} · Conduct compare`, page, details.packs());
}

function onSide(name: string, side: number): string {
  return `${name} on ${letterOf(side)}`;
}

function ofSide(row: TrialRow, side: number, label: string): TrialRow {
  const groups = ["trials", ...row.groups].map((group) => onSide(group, side));
  return { ...row, groups, name: onSide(row.name, side), side: `${letterOf(side)}: ${label}` };
}

function filterOf({ name, file }: ComparisonPart, side: number): RowFilter {
  return file ? { scenario: onSide(name, side) } : { group: onSide("trials", side) };
}

function sideOf(part: ComparisonPart, result: SideResult, side: number): ComparedSide {
  const { label, difference, verdict = "unclear" } = result;
  return {
    label,
    letter: letterOf(side),
    filter: filterOf(part, side),
    share: shareOf(result),
    difference: difference && {
      ...difference,
      text: describeDifference(difference),
      verdict: { text: verdict, tone: TONES[verdict] },
    },
  };
}

function rulesTable(parts: ComparisonPart[]): TextTable {
  const rows = parts.flatMap((part) =>
    part.rules.map(({ rule, broken }) => ({
      cells: [
        rule,
        part.name,
        ...part.sides.map(({ trials }, side) => ({
          text: onSide(`${broken[side]}/${trials}`, side),
          tone: broken[side] ? ("fail" as const) : ("skip" as const),
          filter: broken[side] ? { ...filterOf(part, side), group: onSide(failedBy(rule), side) } : undefined,
        })),
      ],
    })),
  );
  const heads = ["Rule", "Scenario", ...(parts[0]?.sides ?? []).map((_, side) => `Side ${letterOf(side)}`)];
  return { title: "Rules that differ", hint: "The trials that broke each.", heads, rows };
}

function trialTable(comparison: Comparison, parts: ComparisonPart[]): TextTable {
  const rows = parts.flatMap((part) =>
    part.sides.map((each, side) => {
      const [tokens, ...others] = trialCells(comparison, each, side);
      return {
        filter: filterOf(part, side),
        cells: [onSide(part.name, side), tokens && `${tokens} tokens`, ...others],
      };
    }),
  );
  const hint = "The mean tokens and cost, and the median time.";
  return { title: "One trial", hint, heads: ["Scenario", "In / out", "Cost", "Time"], rows };
}

function sidesTable({ runs }: Comparison): TextTable {
  const rows = runs.map((run, side) => ({
    filter: { group: onSide("trials", side) },
    cells: [`${letterOf(side)}: ${run.side}`, runtimesOf(run).join(", "), run.model],
  }));
  return { title: "Sides", hint: "", heads: ["Side", "Runtime", "Model"], rows };
}
