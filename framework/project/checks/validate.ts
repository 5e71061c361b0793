import { formatProblem, InputError, type Problem } from "../../base/input/problem.ts";
import { distinct } from "../../base/text/lists.ts";
import { planScenarios } from "../plan.ts";
import { loadProject, type Project } from "../project.ts";
import { type Selection, selectScenarios } from "../scenarios/selection.ts";
import { ignoredFileWarnings } from "./ignored-files.ts";
import { lintConfig, lintPlan } from "./lint.ts";
import { setupProblems } from "./setup-review.ts";

export interface Validation {
  scenarios: { id: string; file: string }[];
  problems: Problem[];
  /** The project has rules and no scenario, as one does that only audits or guards. */
  hasOnlyRules?: boolean;
  /** How many checks of other runners' files cannot be honoured. */
  unchecked?: number;
  /** How many scenarios lack something without which they are not played. */
  unplayable?: number;
}

/** Checks a project's configuration and scenarios, starting nothing. */
export async function validateProject(folder: string, selection: Selection = {}): Promise<Validation> {
  try {
    const project = await loadProject(folder);
    const selected = selectScenarios(project, selection);
    const { plans, problems } = await planScenarios(project, selected.scenarios, { agent: selection.agent });
    const found = [
      ...selected.problems,
      ...problems,
      ...plans.flatMap((plan) => [...plan.scenario.problems, ...lintPlan(plan)]),
    ];
    return {
      scenarios: plans.map(({ scenario: { id, file } }) => ({ id, file })),
      hasOnlyRules: plans.length === 0 && project.rules.names.length > 0 && !hasScenarios(project),
      unchecked: distinct(
        plans.flatMap(({ scenario }) => scenario.extras?.unchecked ?? []),
        formatProblem,
      ).length,
      unplayable: plans.filter(({ lacks }) => lacks.length > 0).length,
      problems: [
        ...project.problems,
        ...lintConfig(project, plans),
        ...setupProblems(project, plans),
        ...ignoredFileWarnings(project.root, plans),
        // The cases of one file share its mistakes.
        ...distinct(found, formatProblem).sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line),
      ],
    };
  } catch (error) {
    if (error instanceof InputError && error.problems.length > 0) return { scenarios: [], problems: error.problems };
    throw error;
  }
}

function hasScenarios(project: Project): boolean {
  return selectScenarios(project).scenarios.length > 0;
}
