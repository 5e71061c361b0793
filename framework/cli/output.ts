import { runAsJson } from "../report/json.ts";
import { renderConversation } from "../report/terminal/conversation.ts";
import { renderProblem, renderRun } from "../report/terminal/run.ts";
import { trialTitle } from "../report/terminal/trial.ts";
import { exitCodeOf, type Run } from "../store/run.ts";
import { readTimeline } from "../store/run-folder.ts";

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(document: unknown): void {
  print(JSON.stringify(document, null, 2));
}

/** Prints a run as `run`, `grade` and `audit` do, and sets the exit code. */
export function printRun(run: Run, root: string, { json, verbose }: { json?: boolean; verbose?: boolean }): void {
  const aside = json ? (text: string): void => void process.stderr.write(`${text}\n`) : print;
  for (const trial of verbose ? run.trials : []) {
    const timeline = readTimeline(run, trial);
    if (timeline) aside(`${trialTitle(trial)}\n\n${renderConversation(trial, timeline)}\n`);
  }
  if (json) {
    for (const problem of run.problems) aside(renderProblem(problem));
    printJson(runAsJson(run, root));
  } else print(renderRun(run, root));
  process.exitCode = exitCodeOf(run);
}
