import { type Command, InvalidArgumentError, Option } from "commander";
import { type CoverageTable, coverageOf } from "../analysis/coverage/coverage.ts";
import { instructionCoverageOf } from "../analysis/coverage/instructions.ts";
import { latestResults, resultsIn } from "../analysis/coverage/results.ts";
import { sensitivityOf } from "../analysis/coverage/sensitivity.ts";
import { hasErrors, type Problem } from "../base/input/problem.ts";
import { planScenarios } from "../project/plan.ts";
import { loadProject, type Project } from "../project/project.ts";
import { selectScenarios } from "../project/scenarios/selection.ts";
import { type Block, blocksAsMarkdown, blocksAsText } from "../report/blocks.ts";
import { coverageBlocks, totalOf } from "../report/coverage.ts";
import { instructionBlocks } from "../report/instructions.ts";
import { coverageAsJson, instructionsAsJson } from "../report/json/scenarios.ts";
import { renderProblem } from "../report/terminal/run.ts";
import { EXIT } from "../store/run.ts";
import { findRun } from "../store/run-folder.ts";
import { auditedRoot, outputFile, type SelectionFlags, selectionOf, typedIn, withSelectionFlags } from "./flags.ts";
import { withExample } from "./help.ts";
import { writeOutput } from "./output.ts";
import { print, printAside, printJson } from "./print.ts";

interface CoverageFlags extends SelectionFlags {
  instructions?: boolean;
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
    .addOption(
      new Option(
        "--instructions",
        "list the instruction files' items instead, each with the rules that quote it",
      ).conflicts("run"),
    )
    .option("--run <run>", "take results from this run (default: each scenario's latest)")
    .option("--min <percent>", "exit 1 when fewer of the task types, or of the instructions, are covered", parsePercent)
    .addOption(
      new Option("--markdown [file]", "write Markdown to a file, or print it").argParser(outputFile("Markdown")),
    )
    .option("--json", "print one JSON document")
    .action(showCoverage);
  withExample(command, "conduct coverage --min 100", "conduct coverage --instructions");
}

/** Either kind of coverage, ready to print. */
interface Shown {
  blocks: Block[];
  json: object;
  problems: Problem[];
  /** What `--min` applies to. */
  figure: Pick<CoverageTable, "covered" | "total" | "percent">;
  /** Set when there is nothing to tabulate. */
  empty?: string;
}

async function showCoverage(patterns: string[], flags: CoverageFlags): Promise<void> {
  const { min = 0, markdown } = flags;
  const project = await loadProject(flags.instructions ? auditedRoot() : typedIn());
  const { blocks, json, problems, figure, empty } = await (flags.instructions ? byInstruction : byScenario)(
    project,
    patterns,
    flags,
  );
  for (const problem of problems) printAside(renderProblem(problem));
  if (flags.json) printJson(json);
  else print(markdown === true ? blocksAsMarkdown(blocks).trimEnd() : blocksAsText(blocks));
  if (typeof markdown === "string") writeOutput(markdown, blocksAsMarkdown(blocks));
  const tooLow = figure.percent < min;
  if (tooLow) printAside(`Coverage is ${totalOf(figure)}, below the minimum of ${min}%.`);
  if (empty) printAside(empty);
  process.exitCode = hasErrors(problems) || empty ? EXIT.badInput : tooLow ? EXIT.failed : EXIT.passed;
}

async function byScenario(project: Project, patterns: string[], flags: CoverageFlags): Promise<Shown> {
  const { run, agent = flags.subagent } = flags;
  const selected = selectScenarios(project, selectionOf(flags, patterns));
  const { plans, problems } = await planScenarios(project, selected.scenarios, { agent });
  problems.unshift(...selected.problems);
  const results = run ? resultsIn(findRun(project.root, run, typedIn()), plans) : latestResults(project.root, plans);
  const coverage = coverageOf(project, plans, results);
  const alterations = sensitivityOf(plans, results, project.evaluators);
  return {
    blocks: coverageBlocks(coverage, alterations),
    json: coverageAsJson(coverage, alterations, problems),
    problems,
    figure: coverage.taskTypes,
    empty: plans.length === 0 ? "No scenario matches." : undefined,
  };
}

function byInstruction(project: Project, patterns: string[], flags: CoverageFlags): Shown {
  const { scenarios, problems } = selectScenarios(project, selectionOf(flags, patterns));
  const coverage = instructionCoverageOf(
    project,
    [project, ...scenarios].flatMap(({ rules }) => rules.own),
  );
  return {
    blocks: instructionBlocks(coverage),
    json: instructionsAsJson(coverage, problems),
    problems,
    figure: coverage,
    empty: coverage.total === 0 ? "This project has no instruction file, such as AGENTS.md or CLAUDE.md." : undefined,
  };
}

function parsePercent(value: string): number {
  const percent = /^\d+(\.\d+)?%?$/.test(value) ? Number.parseFloat(value) : Number.NaN;
  if (percent <= 100) return percent;
  throw new InvalidArgumentError("It must be a percentage from 0 to 100.");
}
