import type { Command } from "commander";
import { inspect } from "../analysis/inspect.ts";
import { printable } from "../base/text/terminal.ts";
import { loadProject } from "../project/project.ts";
import { blocksAsText } from "../report/blocks.ts";
import { inspectionAsBlocks, inspectionAsJson } from "../report/inspection.ts";
import { renderProblem } from "../report/terminal/run.ts";
import { selectionOf, typedIn } from "./flags.ts";
import { withExample } from "./help.ts";
import { print, printAside, printJson } from "./print.ts";
import { Progress } from "./progress.ts";

interface InspectFlags {
  runtime?: string;
  agent?: string;
  full?: boolean;
  json?: boolean;
}

export default function addInspectCommand(program: Command): void {
  const command = program
    .command("inspect")
    .description("Show what the model would receive, and which instruction files it would not. It needs no key")
    .argument("[scenario]", "a scenario's id or file, for its fixture, files and agent")
    .option("--runtime <name>", "the program that the agent runs in")
    .option("--agent <name>", "the agent under test")
    .option("--full", "also print the instructions themselves")
    .option("--json", "print one JSON document")
    .action(async (scenario: string | undefined, { runtime, agent, full, json }: InspectFlags) => {
      const project = await loadProject(typedIn());
      const progress = new Progress();
      const options = { runtime, agent, from: selectionOf({}).from, signal: progress.signal };
      const inspection = await progress.during(inspect(project, scenario, options));
      for (const problem of [...project.problems, ...inspection.problems]) printAside(renderProblem(problem));
      if (json) return printJson(inspectionAsJson(inspection));
      if (full) print(`${printable(inspection.system)}\n`);
      print(blocksAsText(inspectionAsBlocks(inspection)));
    });
  withExample(command, "conduct inspect", "conduct inspect ctx-code-001 --full");
}
