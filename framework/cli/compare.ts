import type { Command } from "commander";
import { DEFAULT_REPEAT } from "../analysis/compare/decide.ts";
import { runComparison } from "../analysis/compare/play.ts";
import { comparisonExitCode } from "../analysis/compare/results.ts";
import { normalizePath } from "../base/files/paths.ts";
import { loadProject } from "../project/project.ts";
import { blocksAsMarkdown, blocksAsText } from "../report/blocks.ts";
import { comparisonBlocks, letterOf } from "../report/comparison.ts";
import { comparisonAsHtml } from "../report/html/comparison-page.ts";
import { comparisonAsJson } from "../report/json/comparison.ts";
import { renderProblem } from "../report/terminal/run.ts";
import {
  collect,
  outputFile,
  type PlayFlags,
  projectPath,
  repeatOption,
  selectionOf,
  settingsOf,
  typedIn,
  withSelectionFlags,
  withTrialFlags,
} from "./flags.ts";
import { withExample } from "./help.ts";
import { writeOutput } from "./output.ts";
import { print, printAside, printJson } from "./print.ts";
import { Progress } from "./progress.ts";

interface CompareFlags extends Omit<PlayFlags, "model" | "runtime"> {
  model?: string[];
  runtime?: string[];
  ref?: string[];
  without?: string[];
  html?: string;
}

export default function addCompareCommand(program: Command): void {
  const command = program
    .command("compare")
    .description("Find out whether a prompt, skill, model or runtime is better than another")
    .argument("[patterns...]", "the same as --pattern")
    .option("--model <model>", "a model for each side (repeatable), or one for all", collect)
    .option("--runtime <name>", "a runtime for each side (repeatable), or one for all", collect)
    .option("--ref <ref>", "the prompt files at this git commit, against the working tree's (repeatable)", collect)
    .option("--without <path>", "the prompt without this file or folder, against the whole (repeatable)", collect)
    .addOption(
      repeatOption(`the most trials of one scenario on one side (default: ${DEFAULT_REPEAT}, or 1 when scripted)`),
    );
  withTrialFlags(withSelectionFlags(command))
    .option("--markdown <file>", "write Markdown", outputFile("Markdown"))
    .option("--html <file>", "write one self-contained page, with each side's trials", outputFile("HTML"))
    .action(async (patterns: string[], { model, runtime, ref, without, ...flags }: CompareFlags) => {
      const project = await loadProject(typedIn());
      const { root } = project;
      const request = {
        selection: selectionOf(flags, patterns),
        settings: settingsOf(flags),
        models: model,
        runtimes: runtime,
        refs: ref,
        without: without?.map((path) => projectPath(root, path)),
      };
      const progress = new Progress();
      const comparison = await progress.during(runComparison(project, request, progress));
      const { runs } = comparison;
      for (const line of new Set(runs.flatMap(({ problems }) => problems.map(renderProblem)))) printAside(line);
      const blocks = comparisonBlocks(comparison);
      const stored = runs.map(({ dir }, side) => `${letterOf(side)}: ${normalizePath(root, dir)}`);
      if (flags.json) printJson(comparisonAsJson(comparison, root));
      else print(blocksAsText([...blocks, { heading: "Stored in" }, { items: stored }]));
      if (flags.markdown) writeOutput(flags.markdown, blocksAsMarkdown(blocks));
      if (flags.html) writeOutput(flags.html, comparisonAsHtml(comparison));
      process.exitCode = progress.exitCode ?? comparisonExitCode(comparison);
    });
  withExample(
    command,
    "conduct compare --model anthropic/claude-sonnet-4-5 --ref origin/main",
    "conduct compare --model anthropic/claude-sonnet-4-5 --without .claude/skills/invoices",
    "conduct compare --model anthropic/claude-haiku-4-5 --model anthropic/claude-sonnet-4-5 --budget 20",
  );
}
