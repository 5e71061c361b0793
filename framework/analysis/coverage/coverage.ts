import type { Plan } from "../../project/plan.ts";
import type { Project } from "../../project/project.ts";
import { taskTypesIn } from "../../project/prompt/context-files.ts";
import { startsTask } from "../../record/dialogue.ts";
import { contextLoading } from "../../rules/built-in/context-loading/index.ts";
import { builtInEvaluators } from "../../rules/built-in/index.ts";
import { timeout } from "../../rules/built-in/timeout.ts";
import { ANY_RULE, type Expectations } from "../../rules/expectations.ts";
import type { LatestResult, Results } from "./results.ts";

export const MULTI_TURN = "multi-turn";

/** What the scenarios test, as plain data. */
export interface Coverage {
  /** A row for each task type that the project uses, then one for multi-turn. */
  taskTypes: CoverageTable;
  rules: CoverageTable;
}

export interface CoverageTable {
  rows: CoverageRow[];
  covered: number;
  /** The rows that apply. */
  total: number;
  /** From 0 to 100, not rounded. Zero when no row applies. */
  percent: number;
}

export interface CoverageRow {
  name: string;
  /** A task type's files, any one of which will do. */
  context?: string[];
  /** False for a task type whose file the project lacks. It is left out of the total. */
  applies: boolean;
  covered: boolean;
  /** Those that hold the agent to it. */
  scenarios: CoveringScenario[];
  /** Those that expect or allow a violation of it. They test the rule, not the agent, and cover nothing. */
  violating: CoveringScenario[];
}

export interface CoveringScenario {
  id: string;
  file: string;
  /** Absent when no stored run has it. */
  latest?: LatestResult;
}

/** Tabulates scenarios by what they require. Their results are shown, and change nothing. */
export function coverageOf(project: Project, plans: Plan[], results: Results): Coverage {
  const row = (name: string, rule: string, requires: (plan: Plan) => boolean, applies: boolean = true): CoverageRow => {
    const about = plans.filter((plan) => plan.expectations.rules.includes(rule) && requires(plan));
    const listed = (violating: boolean): CoveringScenario[] =>
      about
        .filter(({ expectations }) => toleratesViolation(expectations, rule) === violating)
        .map(({ scenario: { id, file } }) => ({ id, file, latest: results.get(file)?.latest }));
    const scenarios = listed(false);
    return {
      name,
      applies: applies || about.length > 0,
      covered: scenarios.length > 0,
      scenarios,
      violating: listed(true),
    };
  };
  const types = taskTypesIn(project.config, project.prompt).map(({ name, context: own }) => {
    // A fixture may bring the file that the project lacks.
    const context = [...new Set([...own, ...plans.flatMap(({ expectations }) => contextOf(name, expectations))])];
    const requires = ({ expectations }: Plan): boolean => requiresType(name, expectations);
    return { ...row(name, contextLoading.rule, requires, context.length > 0), context };
  });
  // A type that conduct.yaml declares is listed even when its file is missing, since that is a mistake to mend.
  const used = types.filter(({ applies }) => applies || project.config.taskTypes);
  const anyApplies = types.some(({ applies }) => applies);
  const multiTurn = row(MULTI_TURN, contextLoading.rule, requiresInLaterTask, anyApplies);
  const rules = new Set([
    ...builtInEvaluators.map(({ rule }) => rule).filter((rule) => rule !== timeout.rule),
    ...project.rules.names,
    ...plans.flatMap(({ expectations }) => expectations.rules),
  ]);
  return {
    taskTypes: tableOf([...used, ...(multiTurn.applies ? [multiTurn] : [])]),
    rules: tableOf([...rules].map((rule) => row(rule, rule, () => true))),
  };
}

function tableOf(rows: CoverageRow[]): CoverageTable {
  const covered = rows.filter((row) => row.covered).length;
  const total = rows.filter(({ applies }) => applies).length;
  return { rows, covered, total, percent: total > 0 ? (100 * covered) / total : 0 };
}

function toleratesViolation({ expectedViolations }: Expectations, rule: string): boolean {
  return expectedViolations.some((entry) => [rule, ANY_RULE].includes(entry.rule) && entry.shouldViolate !== false);
}

function contextOf(type: string, { taskTypes }: Expectations): string[] {
  return taskTypes.find(({ name }) => name === type)?.context ?? [];
}

/** A choice between this type's file and another's requires neither. */
function requiresType(type: string, expectations: Expectations): boolean {
  const own = contextOf(type, expectations);
  const declared = [...expectations.prompts.map(({ context }) => context), expectations.expectedContext];
  return declared.some((files = []) => files.length > 0 && files.every((file) => own.includes(file)));
}

/** A yes to the agent's plan is a second turn but no second task, so it does not make a scenario multi-turn. */
function requiresInLaterTask({ scenario, expectations }: Plan): boolean {
  return expectations.prompts.some(
    (notes, index) =>
      index > 0 &&
      startsTask({ text: scenario.prompts[index]?.text ?? "" }, notes) &&
      Boolean(notes.context?.length || notes.expectContext || expectations.expectedContext?.length),
  );
}
