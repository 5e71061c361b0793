import colors from "picocolors";
import { renderConversation } from "../report/terminal/conversation.ts";
import { renderProblem, renderTrial, summaryOf } from "../report/terminal/run.ts";
import { trialDetails, trialTitle } from "../report/terminal/trial.ts";
import type { Run } from "../store/run.ts";
import { readTimeline } from "../store/run-folder.ts";
import { indent, oneLine } from "../text/terminal.ts";
import { sharesOfRun } from "./audit.ts";
import { ALL_TYPES, type Share } from "./shares.ts";

const MAX_IN_FULL = 20;
const HEADER = ["Rule", "Task type", "Kept", "Share", "Undecided"];
const TEXT_COLUMNS = 2;

/** An audit for a terminal, block by block: its transcripts, its unusable files, the shares and the summary. */
export function* renderAudit(run: Run, root: string, verbose: boolean = false): Generator<string> {
  const brief = run.trials.length > MAX_IN_FULL && !verbose;
  for (const [index, trial] of run.trials.entries()) {
    const timeline = verbose && readTimeline(run, trial);
    if (timeline) yield `${trialTitle(trial)}\n\n${renderConversation(trial, timeline)}\n`;
    if (!brief) yield `${renderTrial(run, trial, index + 1, root)}\n`;
    else if (trial.violations.length > 0 || trial.outcome === "error")
      yield `${index + 1}. ${trialTitle(trial)}\n${indent([`File: ${oneLine(trial.file)}`, ...trialDetails(trial)].join("\n"), "   ")}\n`;
  }
  if (brief) yield colors.dim("Only transcripts with findings are listed. For one's calls: conduct show FILE\n");
  if (run.problems.length > 0) yield `${run.problems.map(renderProblem).join("\n")}\n`;
  const shares = sharesOfRun(run);
  if (shares.length > 0) yield `${renderShares(shares)}\n`;
  yield summaryOf(run, root).join("\n");
}

function renderShares(shares: Share[]): string {
  const rows = shares.map(({ rule, taskType, kept, broken, undecided, share }) => [
    taskType === ALL_TYPES ? oneLine(rule) : "",
    oneLine(taskType),
    `${kept}/${kept + broken}`,
    // Rounded down, so that 100% means every task.
    share === null ? "-" : `${Math.floor((kept * 100) / (kept + broken))}%`,
    String(undecided),
  ]);
  const widths = HEADER.map((_, column) => Math.max(...[HEADER, ...rows].map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]): string =>
    `  ${row.map((cell, column) => cell[column < TEXT_COLUMNS ? "padEnd" : "padStart"](widths[column] ?? 0)).join("  ")}`;
  return [colors.bold("Tasks that kept each rule:"), colors.dim(line(HEADER)), ...rows.map(line)].join("\n");
}
