import { realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Layout } from "../base/files/layout.ts";
import { hasErrors, type Problem } from "../base/input/problem.ts";
import { Reporter } from "../base/input/reporter.ts";
import { checkSchema } from "../base/input/schema-check.ts";
import { parseYaml, readYamlFile, type YamlFile } from "../base/input/yaml-file.ts";
import { listOf } from "../base/text/lists.ts";
import { builtInEvaluators } from "../rules/built-in/index.ts";
import type { Evaluator } from "../rules/evaluator.ts";
import { readSharedKeys } from "./checks/shared-checks.ts";
import { CONFIG_FILE, configNameIn } from "./config-names.ts";
import { type Config, configSchema, DEFAULT_SCENARIOS } from "./config-schema.ts";
import { loadEvaluators } from "./custom-evaluators.ts";
import { fixtureFolder } from "./fixture.ts";
import { chooseGrader, graderProblem } from "./grader-choice.ts";
import { everyRuntimesPrompt, withInstructionsPlaced } from "./instructions.ts";
import { findContextFiles } from "./prompt/context-files.ts";
import { checkPromptFolders, readPromptFiles } from "./prompt/prompt-files.ts";
import type { RuleSet } from "./rule-entries.ts";
import { chooseRuntime, modelProblem } from "./runtime-choice.ts";

export interface Project {
  root: string;
  config: Config;
  scenarioFolder: string;
  /** The agents, context and the runtime's own set-up, at their places in a workspace. */
  prompt: Layout;
  /** The rules that conduct.yaml turns on for every scenario, those of its `evaluators` module included. */
  rules: RuleSet;
  evaluators: Evaluator[];
  /** Warnings and notes about conduct.yaml. Errors are thrown. */
  problems: Problem[];
}

export type ProjectFolders = Pick<Project, "root" | "scenarioFolder">;
export type ProjectSettings = Pick<Project, "root" | "config">;

/** The nearest folder upward that has conduct.yaml, else `from` itself. */
export function findProjectRoot(from: string): string {
  const start = realpathSync(from);
  for (let folder = start; ; folder = dirname(folder)) {
    if (configNameIn(folder)) return folder;
    if (dirname(folder) === folder) return start;
  }
}

export function readConfigFile(root: string): YamlFile {
  const name = configNameIn(root);
  return name ? readYamlFile(join(root, name), name) : parseYaml("", CONFIG_FILE);
}

/** Loads the project that holds a folder. An error that the caller `canBear` stays among its `problems`. */
export async function loadProject(
  from: string = process.cwd(),
  canBear?: (problem: Problem) => boolean,
): Promise<Project> {
  const root = findProjectRoot(from);
  const file = readConfigFile(root);
  const report = new Reporter(file);
  const config = checkSchema(file.value, configSchema, report);
  const evaluators = config.evaluators ? await loadEvaluators(root, config.evaluators, report) : [];
  const rules = readSharedKeys(
    config,
    [...builtInEvaluators, ...evaluators].map(({ rule }) => rule),
    report,
  );
  for (const [index, { runs, changes, wraps }] of (config.programs ?? []).entries())
    if (wraps ? (runs ?? changes) : (runs ?? changes) === undefined)
      report.error(["programs", index], "say what the command does: `runs`, `changes` or both, or else `wraps: true`");
  rules.names.push(...evaluators.map(({ rule }) => rule));
  const runtime = chooseRuntime({ root, config });
  const badModel = config.model && modelProblem(config.model, runtime);
  if (badModel) report.error(["model"], `the model ${badModel}`);
  const grader = chooseGrader({ root, config });
  const badGrader = grader && graderProblem(grader);
  if (badGrader) report.error(["grader"], `the grader ${badGrader}`);
  if (config.fixture) fixtureFolder(config.fixture, [root], report);
  checkPromptFolders(root, config, report);
  const prompt = readPromptFiles(config, runtime);
  for (const [type, { context }] of Object.entries(config.taskTypes ?? {})) {
    if (config.fixture || listOf(context).some((path) => findContextFiles(path, prompt).length > 0)) continue;
    report.warn(
      ["taskTypes", type, "context"],
      `the project has no such file, so the task type "${type}" requires nothing`,
    );
  }
  if (hasErrors(report.problems.filter((problem) => !canBear?.(problem)))) report.throwOnErrors();
  rules.own = withInstructionsPlaced(rules.own, () => everyRuntimesPrompt(root, config));
  return {
    root,
    config,
    scenarioFolder: resolve(root, config.scenarios ?? DEFAULT_SCENARIOS),
    prompt,
    rules,
    evaluators,
    problems: report.problems,
  };
}

/** The name of every rule that a scenario of this project may refer to. */
export function ruleNamesOf({ rules }: Pick<Project, "rules">): string[] {
  return [...new Set([...builtInEvaluators.map(({ rule }) => rule), ...rules.names])];
}
