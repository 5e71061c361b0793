import colors from "picocolors";
import { normalizePath } from "../../files/paths.ts";
import { formatProblem, type Problem } from "../../input/problem.ts";
import { SCRIPTED, SCRIPTED_NOTICE } from "../../scripted/script.ts";
import { type Run, type Trial, tally } from "../../store/run.ts";
import { readTimeline } from "../../store/run-folder.ts";
import { count } from "../../text/phrases.ts";
import { indent, oneLine, printable } from "../../text/terminal.ts";
import { trialDetails, trialTitle } from "./trial.ts";

/** A run's trials, one block each, then its summary. */
export function renderRun(run: Run, root: string): string {
  const blocks = run.trials.map((trial, index) => renderTrial(run, trial, index + 1, root));
  return [
    ...blocks,
    ...(run.problems.length > 0 ? [run.problems.map(renderProblem).join("\n")] : []),
    summaryOf(run, root).join("\n"),
  ].join("\n\n");
}

export function renderTrial(run: Run, trial: Trial, number: number, root: string): string {
  const details = trialDetails(trial, trial.outcome === "fail" ? readTimeline(run, trial) : undefined);
  if (trial.outcome === "fail" || trial.outcome === "error") details.unshift(`File: ${oneLine(trial.file)}`);
  if (trial.kept) details.push(`Workspace: ${oneLine(normalizePath(root, run.dir))}/${trial.folder}/workspace`);
  const label = `${number}. `;
  return `${label}${trialTitle(trial)}\n${indent(details.join("\n"), " ".repeat(label.length))}`;
}

export function renderProblem(problem: Problem): string {
  const paint = { error: colors.red, warning: colors.yellow, note: colors.dim }[problem.severity];
  return paint(oneLine(formatProblem(problem)));
}

export function summaryOf(run: Run, root: string): string[] {
  const { pass, fail, error, skip } = tally(run.trials);
  const unusable = new Set(run.problems.filter(({ severity }) => severity === "error").map(({ file }) => file)).size;
  const parts = [
    `${pass}/${run.trials.length} passed`,
    fail > 0 && `${fail} failed`,
    error > 0 && count(error, "error"),
    skip > 0 && `${skip} skipped`,
    unusable > 0 && `${count(unusable, "input")} could not be used`,
  ];
  return [
    colors.bold(`Summary: ${parts.filter(Boolean).join(", ")}`),
    ...(run.stopped
      ? [
          colors.yellow(
            `Stopped early: ${printable(run.stopped)}.${run.kind === "run" ? " Finish the run with --resume." : ""}`,
          ),
        ]
      : []),
    run.model === SCRIPTED ? SCRIPTED_NOTICE : `Model: ${oneLine(run.model)}`,
    colors.dim(`Stored in ${oneLine(normalizePath(root, run.dir))}`),
  ];
}
