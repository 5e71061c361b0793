import colors from "picocolors";
import { normalizePath } from "../../base/files/paths.ts";
import { formatProblem, type Problem } from "../../base/input/problem.ts";
import { distinct } from "../../base/text/lists.ts";
import { indent, oneLine, printable } from "../../base/text/terminal.ts";
import { ratesOf, type ScenarioRate } from "../../store/rates.ts";
import type { Run, Trial } from "../../store/run.ts";
import { readTimeline } from "../../store/run-folder.ts";
import { blocksAsText } from "../blocks.ts";
import { evidenceBlocks, verdictBlocks } from "../gate.ts";
import { hasRates, modelLines, ratesTable, tallyLine, usageLines } from "../summary.ts";
import { triggerBlocks } from "../triggers.ts";
import { trialDetails, trialTitle } from "./trial.ts";

/** Up to this many trials of a scenario are all shown. */
const MAX_REPEATS_SHOWN = 5;

/** A run's trials, one block each, then its rates and summary. For a gate's run, the gate's decision. */
export function renderRun(run: Run, root: string): string {
  if (run.gate) {
    const decision = blocksAsText([...evidenceBlocks(run, run.gate), ...verdictBlocks(run.gate)]);
    return `${decision}\n\n${footerOf(run, root).join("\n")}`;
  }
  const rates = ratesOf(run);
  const triggers = triggerBlocks(run);
  const shown = rates.flatMap(telling);
  const hidden = run.trials.length - shown.length;
  return [
    ...shown.map((trial, index) => renderTrial(run, trial, index + 1, root)),
    ...(hidden > 0 ? [colors.dim(`${hidden} more like these. See one with: conduct show SCENARIO --trial N`)] : []),
    ...(run.problems.length > 0 ? [run.problems.map(renderProblem).join("\n")] : []),
    ...(hasRates(rates) ? [blocksAsText(ratesTable(run, rates))] : []),
    ...(triggers.length > 0 ? [blocksAsText(triggers)] : []),
    summaryOf(run, root).join("\n"),
  ].join("\n\n");
}

/** Of many trials, the first of each way in which they ended. */
function telling({ played }: ScenarioRate): Trial[] {
  if (played.length <= MAX_REPEATS_SHOWN) return played;
  const endingOf = ({ outcome, reason, violations }: Trial): string =>
    JSON.stringify([outcome, reason, ...new Set(violations.map(({ rule, type }) => `${rule} ${type}`))]);
  return distinct(played, endingOf);
}

export function renderTrial(run: Run, trial: Trial, number: number, root: string): string {
  const details = trialDetails(trial, trial.outcome === "fail" ? readTimeline(run, trial) : undefined);
  if (trial.outcome === "fail" || trial.outcome === "error") details.unshift(`File: ${oneLine(trial.file)}`);
  if ((run.settings.repeat ?? 1) > 1) details.unshift(`Trial: ${trial.attempt}`);
  details.push(...usageLines([trial], {}).map((line) => oneLine(line)));
  if (trial.kept) details.push(`Workspace: ${oneLine(normalizePath(root, run.dir))}/${trial.folder}/workspace`);
  const label = `${number}. `;
  return `${label}${trialTitle(trial)}\n${indent(details.join("\n"), " ".repeat(label.length))}`;
}

export function renderProblem(problem: Problem): string {
  const paint = { error: colors.red, warning: colors.yellow, note: colors.dim }[problem.severity];
  return paint(oneLine(formatProblem(problem)));
}

export function summaryOf(run: Run, root: string): string[] {
  const resume = run.kind === "run" ? " Finish the run with --resume." : "";
  return [
    colors.bold(`Summary: ${tallyLine(run)}`),
    ...(run.stopped ? [colors.yellow(`Stopped early: ${printable(run.stopped)}.${resume}`)] : []),
    ...footerOf(run, root),
  ];
}

function footerOf(run: Run, root: string): string[] {
  return [
    ...modelLines(run).map((line) => oneLine(line)),
    colors.dim(`Stored in ${oneLine(normalizePath(root, run.dir))}`),
  ];
}
