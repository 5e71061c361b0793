import type { Coverage, CoverageTable, CoveringScenario } from "../../analysis/coverage/coverage.ts";
import type { InstructionCoverage } from "../../analysis/coverage/instructions.ts";
import type { Sensitivity } from "../../analysis/coverage/sensitivity.ts";
import type { Problem } from "../../base/input/problem.ts";
import type { Validation } from "../../project/checks/validate.ts";
import { JSON_VERSION, pick, problemAsJson } from "./parts.ts";

export function validationAsJson({ scenarios, problems, unchecked = 0, unplayable = 0 }: Validation): object {
  return {
    scenarios: scenarios.map((scenario) => pick(scenario, "id", "file")),
    unchecked,
    unplayable,
    problems: problems.map(problemAsJson),
  };
}

export function coverageAsJson(coverage: Coverage, { tried, untested }: Sensitivity, problems: Problem[]): object {
  return {
    version: JSON_VERSION,
    taskTypes: tableAsJson(coverage.taskTypes),
    rules: tableAsJson(coverage.rules),
    alterations: {
      tried: tried.map((attempt) => pick(attempt, "scenario", "file", "kind", "description", "caught")),
      untested: untested.map((scenario) => pick(scenario, "id", "file")),
    },
    problems: problems.map(problemAsJson),
  };
}

export function instructionsAsJson(coverage: InstructionCoverage, problems: Problem[]): object {
  return {
    version: JSON_VERSION,
    instructions: {
      rows: coverage.items.map((item) => pick(item, "file", "line", "heading", "text", "rules")),
      ...pick(coverage, "covered", "total", "percent", "gone"),
    },
    problems: problems.map(problemAsJson),
  };
}

function tableAsJson(table: CoverageTable): object {
  return {
    rows: table.rows.map((row) => ({
      ...pick(row, "name", "applies", "covered", "context"),
      scenarios: row.scenarios.map(coveringAsJson),
      violating: row.violating.map(coveringAsJson),
    })),
    ...pick(table, "covered", "total", "percent"),
  };
}

function coveringAsJson({ id, file, latest }: CoveringScenario): object {
  return { id, file, latest: latest && pick(latest, "outcome", "passes", "trials", "model", "outdated") };
}
