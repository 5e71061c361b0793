import { basename } from "node:path";
import { formatProblem } from "../../base/input/problem.ts";
import { namer } from "../../base/text/figures.ts";
import { distinct } from "../../base/text/lists.ts";
import { someOf } from "../../base/text/phrases.ts";
import type { Outcome } from "../../rules/judge.ts";
import { traitsOf } from "../../runtimes/models.ts";
import { type GateDecision, reasonsFor } from "../../store/decision.ts";
import { exitCodeOf } from "../../store/exit-code.ts";
import { undecidedIn } from "../../store/rates.ts";
import { EXIT, type Run, tally } from "../../store/run.ts";
import { BUDGET_BLIND, describeGrading, describeSpending, gradersOf, isUnpriced } from "../../store/spending.ts";
import { shortestTails } from "../audit.ts";
import { VERDICT_TITLES } from "../gate.ts";
import { countUndecided, runtimesOf, tallyLine } from "../summary.ts";
import { TRIGGER_COLUMNS, triggerRows } from "../triggers.ts";
import { auditRules } from "./audit-rules.ts";
import { DetailPacks } from "./detail-packs.ts";
import { htmlDocument } from "./document.ts";
import { fromProject } from "./project-tables.ts";
import { ratesFor } from "./rate-tables.ts";
import type { RunPage, TextTable } from "./run-data.ts";
import { trendOf } from "./trend.ts";
import { describeOmitted, type NameOf, trialRows } from "./trial-rows.ts";

/** A run as one HTML file that needs nothing else. `root` is the project, for its baseline, coverage and other runs. */
export async function runAsHtml(run: Run, root: string, details: DetailPacks = new DetailPacks()): Promise<string> {
  const nameOf = namerFor(run);
  const project = await fromProject(root, run);
  const { rows, unreadable } = trialRows(run, nameOf, details, project.covered);
  const rates = ratesFor(run, project.baseline, nameOf);
  const page: RunPage = {
    page: "run",
    id: basename(run.dir),
    about: [run.kind, ...runtimesOf(run), traitsOf(run.model).label].filter(Boolean),
    startedAt: run.startedAt,
    noun: run.kind === "audit" ? "transcript" : "trial",
    verdict: verdictOf(run),
    scripted: traitsOf(run.model).notice,
    notices: [...noticesOf(run), ...project.notices, ...unreadable, ...describeOmitted(rows)],
    counts: { ...tally(run.trials), undecided: countUndecided(run.trials) },
    durationMs: durationOf(run),
    usage: traitsOf(run.model).billed ? describeSpending(run.trials) : "no cost",
    grading: describeGrading(run.trials),
    trials: rows,
    rates,
    audit: run.kind === "audit" ? await auditRules(run, root, nameOf) : undefined,
    tables: [...changedFiles(run.gate), ...triggerTable(run), ...project.tables],
    trend: trendOf(root, run),
  };
  return htmlDocument(`${page.verdict.headline} · Conduct ${run.kind}`, page, details.packs());
}

/** A transcript's path is long, and only its end tells it from another. */
function namerFor({ kind, trials, gate }: Run): NameOf {
  const all = [...trials.map(({ scenario: id, file }) => ({ id, file })), ...(gate?.scenarios ?? [])];
  const nameOf = namer(distinct(all, ({ id, file }) => `${id}\0${file}`));
  if (kind !== "audit") return nameOf;
  const tailOf = shortestTails([...new Set(trials.map(({ file }) => file))]);
  return ({ id, file }) => nameOf({ id, file: tailOf(file) });
}

/** The page's colour is the command's exit code, so the two cannot disagree. */
function verdictOf(run: Run): RunPage["verdict"] {
  const code = exitCodeOf(run);
  const tone: Outcome = code === EXIT.passed ? "pass" : code === EXIT.failed ? "fail" : "error";
  if (run.gate) {
    // The page draws its own mark.
    return { tone, headline: VERDICT_TITLES[run.gate.verdict].replace(/^\S+ /, ""), reasons: reasonsFor(run.gate) };
  }
  const tolerated = tone === "pass" && run.trials.some(({ outcome }) => outcome === "fail");
  const reasons = [
    ...(run.stopped ? [`Incomplete: ${run.stopped}.`] : []),
    ...(countUndecided(run.trials) > 0
      ? [`The record cannot decide ${someOf(undecidedIn(run.trials).map(({ rule }) => rule))}.`]
      : []),
    ...(tolerated ? ["Every scenario reached its minimum pass rate."] : []),
  ];
  return { tone, headline: tallyLine(run), reasons };
}

/** Joined runs have no one duration, and an audit's says nothing of the agent. */
function durationOf({ kind, trials, startedAt, finishedAt }: Run): number | undefined {
  const joined = trials.some(({ folder }) => folder.startsWith(".."));
  return finishedAt && !joined && kind !== "audit" ? Date.parse(finishedAt) - Date.parse(startedAt) : undefined;
}

function noticesOf({ without, side, problems, settings, trials, selection: { shard } }: Run): string[] {
  return [
    ...(without ? [`This run is part of an ablation. It played the prompt without ${without}.`] : []),
    ...(side ? [`This run is the side "${side}" of a comparison.`] : []),
    ...(shard ? [`This is shard ${shard.index}/${shard.total}, with its scenarios only.`] : []),
    ...(settings.budget !== undefined && [...trials, ...gradersOf(trials)].some(isUnpriced) ? [BUDGET_BLIND] : []),
    ...problems.map(formatProblem),
  ];
}

function triggerTable(run: Run): TextTable[] {
  const rows = triggerRows(run).map((cells) => ({ cells }));
  return rows.length > 0 ? [{ title: "Triggers", hint: "Counted in trials", heads: TRIGGER_COLUMNS, rows }] : [];
}

function changedFiles(gate: GateDecision | undefined): TextTable[] {
  if (!gate || gate.changedFiles.length === 0) return [];
  const rows = gate.changedFiles.map(({ file, change }) => ({ cells: [file, change] }));
  return [{ title: "Changed since the baseline", hint: "", heads: ["File", "Change"], rows }];
}
