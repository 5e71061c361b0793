import type { Command } from "commander";
import { hasErrors } from "../base/input/problem.ts";
import { count } from "../base/text/phrases.ts";
import { validateProject } from "../project/checks/validate.ts";
import { validationAsJson } from "../report/json/scenarios.ts";
import { renderProblem } from "../report/terminal/run.ts";
import { EXIT } from "../store/run.ts";
import { type SelectionFlags, selectionOf, typedIn, withSelectionFlags } from "./flags.ts";
import { withExample } from "./help.ts";
import { print, printJson } from "./print.ts";

const ONLY_RULES = "The rules of conduct.yaml were checked, with their examples.";
const NO_SCENARIO = "There was no scenario to check.";

export default function addValidateCommand(program: Command): void {
  const command = withSelectionFlags(
    program.command("validate").description("Check conduct.yaml and the scenarios, starting nothing"),
  )
    .argument("[patterns...]", "the same as --pattern")
    .option("--json", "print one JSON document")
    .action(async (patterns: string[], flags: SelectionFlags & { json?: boolean }) => {
      const validation = await validateProject(typedIn(), selectionOf(flags, patterns));
      const { scenarios, problems, unchecked, unplayable, hasOnlyRules } = validation;
      const totals = ["error", "warning", "note"].map((kind) =>
        count(problems.filter(({ severity }) => severity === kind).length, kind),
      );
      if (unchecked) totals.push(`${count(unchecked, "check")} that cannot be honoured`);
      if (unplayable) totals.push(`${count(unplayable, "scenario")} that cannot be played`);
      const lacksScenarios = scenarios.length === 0 && !hasErrors(problems);
      const lines = [
        ...problems.map(renderProblem),
        `${count(scenarios.length, "scenario")} loaded: ${totals.join(", ")}`,
        ...(lacksScenarios ? [hasOnlyRules ? ONLY_RULES : NO_SCENARIO] : []),
      ];
      if (flags.json) printJson(validationAsJson(validation));
      else print(lines.join("\n"));
      process.exitCode = hasErrors(problems) || (lacksScenarios && !hasOnlyRules) ? EXIT.badInput : EXIT.passed;
    });
  withExample(command, "conduct validate");
}
