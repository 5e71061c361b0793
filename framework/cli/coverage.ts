import { type Command, InvalidArgumentError, Option } from "commander";
import { coverageOf } from "../analysis/coverage/coverage.ts";
import { latestResults, resultsIn } from "../analysis/coverage/results.ts";
import { sensitivityOf } from "../analysis/coverage/sensitivity.ts";
import { hasErrors } from "../base/input/problem.ts";
import { planScenarios } from "../project/plan.ts";
import { loadProject } from "../project/project.ts";
import { selectScenarios } from "../project/scenarios/selection.ts";
import { blocksAsMarkdown, blocksAsText } from "../report/blocks.ts";
import { coverageBlocks, totalOf } from "../report/coverage.ts";
import { coverageAsJson } from "../report/json/scenarios.ts";
import { renderProblem } from "../report/terminal/run.ts";
import { EXIT } from "../store/run.ts";
import { findRun } from "../store/run-folder.ts";
import { outputFile, type SelectionFlags, selectionOf, typedIn, withExample, withSelectionFlags } from "./flags.ts";
import { print, printAside, printJson, writeOutput } from "./output.ts";

interface CoverageFlags extends SelectionFlags {
  run?: string;
  min?: number;
  markdown?: string | true;
  json?: boolean;
}

export default function addCoverageCommand(program: Command): void {
  const command = withSelectionFlags(
    program.command("coverage").description("Tabulate the scenarios by task type and by rule, and test the tests"),
  )
    .argument("[patterns...]", "the same as --pattern")
    .option("--run <run>", "take results from this run (default: each scenario's latest)")
    .option("--min <percent>", "exit 1 when fewer of the task types are covered", parsePercent)
    .addOption(
      new Option("--markdown [file]", "write Markdown to a file, or print it").argParser(outputFile("Markdown")),
    )
    .option("--json", "print one JSON document")
    .action(showCoverage);
  withExample(command, "conduct coverage --min 100");
}

async function showCoverage(patterns: string[], flags: CoverageFlags): Promise<void> {
  const { run, min = 0, markdown, json, agent = flags.subagent } = flags;
  const project = await loadProject(typedIn());
  const selected = selectScenarios(project, selectionOf(flags, patterns));
  const { plans, problems } = await planScenarios(project, selected.scenarios, { agent });
  problems.unshift(...selected.problems);
  const results = run ? resultsIn(findRun(project.root, run, typedIn()), plans) : latestResults(project.root, plans);
  const coverage = coverageOf(project, plans, results);
  const alterations = sensitivityOf(plans, results, project.evaluators);
  const blocks = coverageBlocks(coverage, alterations);

  for (const problem of problems) printAside(renderProblem(problem));
  if (json) printJson(coverageAsJson(coverage, alterations, problems));
  else print(markdown === true ? blocksAsMarkdown(blocks).trimEnd() : blocksAsText(blocks));
  if (typeof markdown === "string") writeOutput(markdown, blocksAsMarkdown(blocks));
  const tooLow = coverage.taskTypes.percent < min;
  if (tooLow) printAside(`Coverage is ${totalOf(coverage.taskTypes)}, below the minimum of ${min}%.`);
  if (plans.length === 0) printAside("No scenario matches.");
  process.exitCode = hasErrors(problems) || plans.length === 0 ? EXIT.badInput : tooLow ? EXIT.failed : EXIT.passed;
}

function parsePercent(value: string): number {
  const percent = /^\d+(\.\d+)?%?$/.test(value) ? Number.parseFloat(value) : Number.NaN;
  if (percent <= 100) return percent;
  throw new InvalidArgumentError("It must be a percentage from 0 to 100.");
}
