import colors from "picocolors";
import { sharesOfRun } from "../../analysis/audit/audit.ts";
import { ALL_TYPES, describeKept, SHARES_EXPLAINED, type Share } from "../../analysis/audit/shares.ts";
import { percent } from "../../base/text/figures.ts";
import { indent, oneLine } from "../../base/text/terminal.ts";
import type { Run } from "../../store/run.ts";
import { blocksAsText, table } from "../blocks.ts";
import { renderProblem, renderTrial, summaryOf } from "./run.ts";
import { trialDetails, trialTitle } from "./trial.ts";

const MAX_IN_FULL = 20;
const HEADER = ["Rule", "Task type", "Kept", "Share", "Undecided"];

/** An audit for a terminal, block by block: its transcripts, its unusable files, the shares and the summary. */
export function* renderAudit(run: Run, root: string): Generator<string> {
  const brief = run.trials.length > MAX_IN_FULL;
  for (const [index, trial] of run.trials.entries()) {
    if (!brief) yield `${renderTrial(run, trial, index + 1, root)}\n`;
    else if (trial.violations.length > 0 || trial.outcome === "error")
      yield `${index + 1}. ${trialTitle(trial)}\n${indent([`File: ${oneLine(trial.file)}`, ...trialDetails(trial)].join("\n"), "   ")}\n`;
  }
  if (brief) yield colors.dim("Only transcripts with findings are listed. For one's calls: conduct show FILE\n");
  if (run.problems.length > 0) yield `${run.problems.map(renderProblem).join("\n")}\n`;
  const shares = sharesOfRun(run);
  if (shares.length > 0) yield `${renderShares(shares)}\n${colors.dim(SHARES_EXPLAINED)}\n`;
  yield summaryOf(run, root).join("\n");
}

function renderShares(shares: Share[]): string {
  const rows = shares.map((row) => [
    row.taskType === ALL_TYPES ? row.rule : "",
    row.taskType,
    describeKept(row),
    row.share === null ? "-" : percent(row.share),
    String(row.undecided),
  ]);
  return blocksAsText([{ heading: "Tasks that kept each rule" }, ...table(HEADER, rows)]);
}
