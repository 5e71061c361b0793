import type { Command } from "commander";
import type { GradingOptions } from "../analysis/ask-grader.ts";
import { gradeRun } from "../analysis/grade.ts";
import { loadProject } from "../project/project.ts";
import { findRun } from "../store/run-folder.ts";
import { auditedRoot, type ReportFlags, typedIn, withGraderFlags, withReportFlags } from "./flags.ts";
import { withExample } from "./help.ts";
import { printRun } from "./output.ts";
import { gradingOf } from "./progress.ts";

export default function addGradeCommand(program: Command): void {
  const command = withReportFlags(
    withGraderFlags(
      program.command("grade").description("Judge a stored run again with today's rules, without playing it"),
    ),
  )
    .argument("[run]", "a run's folder or id (default: the latest)")
    .option("--verbose", "print each conversation")
    .option("--json", "print one JSON document")
    .action(
      async (name: string | undefined, flags: ReportFlags & GradingOptions & { json?: boolean; verbose?: boolean }) => {
        const project = await loadProject(auditedRoot());
        const graded = await gradeRun(project, findRun(project.root, name, typedIn()), gradingOf(flags));
        // A gate's decision rested on the old verdicts.
        printRun({ ...graded, gate: undefined }, project.root, flags);
      },
    );
  withExample(command, "conduct grade");
}
