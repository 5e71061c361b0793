import type { Command } from "commander";
import { loadProject } from "../project/project.ts";
import { gradeRun } from "../runner/grade.ts";
import { findRun } from "../store/run-folder.ts";
import { typedIn, withExample } from "./flags.ts";
import { printRun } from "./output.ts";

export default function addGradeCommand(program: Command): void {
  const command = program
    .command("grade")
    .description("Judge a stored run again with today's rules, without a model")
    .argument("[run]", "a run's folder or id (default: the latest)")
    .option("--verbose", "print each conversation")
    .option("--json", "print one JSON document")
    .action(async (name: string | undefined, flags: { json?: boolean; verbose?: boolean }) => {
      const project = await loadProject(typedIn());
      printRun(await gradeRun(project, findRun(project.root, name, typedIn())), project.root, flags);
    });
  withExample(command, "conduct grade");
}
