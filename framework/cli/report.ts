import type { Command } from "commander";
import { findProjectRoot } from "../project/project.ts";
import { runAsMarkdown } from "../report/markdown.ts";
import { findRuns } from "../store/merge.ts";
import { EXIT } from "../store/run.ts";
import { oneLine } from "../text/terminal.ts";
import { type ReportFlags, typedIn, withExample, withReportFlags } from "./flags.ts";
import { print, printAside, writeReports } from "./output.ts";

export default function addReportCommand(program: Command): void {
  const command = withReportFlags(program.command("report").description("Write a report of stored runs"))
    .argument("[runs...]", "the folders or ids of runs, such as a run's shards (default: the latest)")
    .action((names: string[], flags: ReportFlags) => {
      const run = findRuns(findProjectRoot(typedIn()), names, typedIn());
      if (flags.junit || flags.markdown) writeReports(run, flags);
      else print(runAsMarkdown(run).trimEnd());
      if (run.missingShards.length === 0) return;
      printAside(`${oneLine(run.stopped ?? "")}, so the report is incomplete.`);
      process.exitCode = EXIT.inconclusive;
    });
  withExample(
    command,
    "conduct report --junit junit.xml --markdown summary.md",
    "conduct report shards/* --junit junit.xml",
  );
}
