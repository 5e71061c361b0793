import type { Command } from "commander";
import { oneLine } from "../base/text/terminal.ts";
import { findProjectRoot } from "../project/project.ts";
import { runAsHtml } from "../report/html/run-page.ts";
import { runAsMarkdown } from "../report/markdown.ts";
import { findRuns } from "../store/merge.ts";
import { EXIT } from "../store/run.ts";
import { outputFile, type ReportFlags, typedIn, withReportFlags } from "./flags.ts";
import { withExample } from "./help.ts";
import { writeOutput, writeReports } from "./output.ts";
import { print, printAside } from "./print.ts";

export default function addReportCommand(program: Command): void {
  const command = withReportFlags(program.command("report").description("Write a report of stored runs"))
    .option("--html <file>", "write one self-contained page, with each trial's timeline", outputFile("HTML"))
    .argument("[runs...]", "the folders or ids of runs, such as a run's shards (default: the latest)")
    .action(async (names: string[], flags: ReportFlags & { html?: string }) => {
      const root = findProjectRoot(typedIn());
      const run = findRuns(root, names, typedIn());
      if (flags.html) writeOutput(flags.html, await runAsHtml(run, root));
      if (flags.html || flags.junit || flags.markdown) writeReports(run, flags);
      else print(runAsMarkdown(run).trimEnd());
      if (run.missingShards.length === 0) return;
      printAside(`${oneLine(run.stopped ?? "")}, so the report is incomplete.`);
      process.exitCode = EXIT.inconclusive;
    });
  withExample(
    command,
    "conduct report --html report.html",
    "conduct report --junit junit.xml --markdown summary.md",
    "conduct report shards/* --junit junit.xml",
  );
}
