import { lstatSync, writeFileSync } from "node:fs";
import { writeFileAtomically } from "../base/files/atomic-write.ts";
import { blotOut } from "../base/text/secret-forms.ts";
import type { AuditView } from "../report/audit.ts";
import { runAsJson } from "../report/json/run.ts";
import { runAsJunit } from "../report/junit.ts";
import { runAsMarkdown } from "../report/markdown.ts";
import { renderAudit } from "../report/terminal/audit.ts";
import { renderConversation } from "../report/terminal/conversation.ts";
import { renderProblem, renderRun } from "../report/terminal/run.ts";
import { trialTitle } from "../report/terminal/trial.ts";
import { exitCodeOf } from "../store/exit-code.ts";
import type { Run } from "../store/run.ts";
import { readTimeline } from "../store/run-folder.ts";
import type { ReportFlags } from "./flags.ts";
import { print, printAside, printJson } from "./print.ts";

/** Writes a report whole or not at all. A link or a device, such as /dev/stdout, is written through, not replaced. */
export function writeOutput(path: string, content: string): void {
  const isPlain = lstatSync(path, { throwIfNoEntry: false })?.isFile() ?? true;
  (isPlain ? writeFileAtomically : writeFileSync)(path, content);
}

export function writeReports(run: Run, flags: ReportFlags & AuditView): void {
  const { junit, markdown } = flags;
  if (junit) writeOutput(junit, blotOut(runAsJunit(run)));
  if (markdown) writeOutput(markdown, blotOut(runAsMarkdown(run, flags)));
}

/** Prints a run, writes the reports that the flags ask for, and sets the exit code. */
export function printRun(
  run: Run,
  root: string,
  flags: ReportFlags & AuditView & { json?: boolean; verbose?: boolean },
): void {
  const { json, verbose } = flags;
  const aside = json ? printAside : print;
  for (const trial of verbose ? run.trials : []) {
    const timeline = readTimeline(run, trial);
    if (timeline) aside(`${trialTitle(trial)}\n\n${renderConversation(trial, timeline)}\n`);
  }
  if (json) {
    for (const problem of run.problems) aside(renderProblem(problem));
    printJson(runAsJson(run, root, flags));
  } else print(run.kind === "audit" ? renderAudit(run, root, flags) : renderRun(run, root));
  writeReports(run, flags);
  process.exitCode = exitCodeOf(run);
}
