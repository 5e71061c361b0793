// Fingerprints all that the results of a run depend on, besides the model.

import { resolve } from "node:path";
import { fingerprint, layoutFingerprint } from "../base/files/hash.ts";
import type { Layout } from "../base/files/layout.ts";
import { withLocalImports } from "../base/files/local-imports.ts";
import { OWN_PACKAGE } from "../base/files/own-package.ts";
import { normalizePath } from "../base/files/paths.ts";
import { judgeRulesIn } from "../grader/annotate.ts";
import { CONFIG_FILE } from "../project/config-names.ts";
import { isCheckout } from "../project/fixture.ts";
import type { Plan } from "../project/plan.ts";
import type { ProjectSettings } from "../project/project.ts";
import { actingKeys, onDemandFiles } from "../project/prompt/on-demand.ts";
import { listedFiles, readPromptFiles, requiredFiles } from "../project/prompt/prompt-files.ts";
import { type PromptFile, promptFilesOf } from "../project/prompt/prompt-kinds.ts";
import { withoutDailyKeys } from "../project/rule-entries.ts";
import { type ChosenRuntime, chooseRuntime } from "../project/runtime-choice.ts";
import type { Conditions, Fingerprints } from "../store/fingerprints.ts";
import type { RunInfo } from "../store/run.ts";
import type { RunPlan } from "./run-plan.ts";

/** What one checkout of a fixture has and another lacks. */
const INCIDENTAL = /(?:^|\/)(?:node_modules\/|__pycache__\/|\.DS_Store$)/;

export type RunFingerprints = Conditions & Pick<RunInfo, "scenarios" | "onDemand">;

export function fingerprintsOf(planned: RunPlan): RunFingerprints {
  const { project, plans, runtimeVersions } = planned;
  const { config } = project;
  const { runtime, prompt, files } = sharedPrompt(planned);
  const fingerprints = {
    // Of the file as written, so that a new key or default changes nothing. What is for one runtime is kept apart.
    [CONFIG_FILE]: fingerprintOf({
      ...withoutDailyKeys(config),
      opencode: undefined,
      runtime: undefined,
      runtimes: undefined,
    }),
    ...promptOn(runtime, files),
  };
  const owned = new Map<string, Fingerprints | undefined>();
  const scenarios = plans.map((plan) => {
    const { id, file, fixture, written } = plan.scenario;
    const key = `${plan.runtime.name} ${fixture} ${plan.scenario.extras?.pluginDirs}`;
    if (!owned.has(key)) owned.set(key, ownFingerprints(project, plan, fingerprints));
    return {
      id,
      file,
      fingerprint: scenarioFingerprint(plan),
      grading: gradingFingerprint(plan),
      own: owned.get(key),
      minPassRate: written.minPassRate,
    };
  });
  const { provider, ...settings } = runtime.project.settings;
  return {
    conductVersion: OWN_PACKAGE.version,
    runtimeVersions,
    scenarios,
    fingerprints,
    evaluators: config.evaluators ? moduleFingerprints(project.root, config.evaluators) : undefined,
    providers: fingerprintOf([provider, runtime.project.baseURL]),
    onDemand: onDemandFiles(files, {
      settings: [settings, actingKeys(config)],
      commands: runtime.setup.contents(prompt, runtime.project).commands,
      required: requiredFiles(config),
      listed: listedFiles(project.root, config),
    }),
  };
}

/** Under `fixture: .`, the repository's files. The gate leaves them aside, but all trials of one run must share them. */
export function checkoutFingerprint({ project, plans }: RunPlan): string | undefined {
  const plan = plans.find(({ scenario, skip }) => !skip && isCheckout(project.root, scenario.fixture));
  return plan && layoutFingerprint(plan.fixture);
}

/** With the guard on, conduct.yaml's guarded rules are part of what the model meets. */
export function scenarioFingerprint({ scenario, expectations }: Plan): string {
  if (!scenario.written.guard) return scenario.fingerprint;
  const guarded = expectations.userRules.flatMap(({ id, guard, instruction }) =>
    guard ? [[id, guard, instruction]] : [],
  );
  return fingerprintOf([scenario.fingerprint, guarded]);
}

/** Another grader or question measures something else, wherever it was written. */
function gradingFingerprint({ grader, expectations }: Plan): string | undefined {
  const questions = judgeRulesIn(expectations).map(({ source, instruction, examples, ...rule }) => rule);
  if (!grader && questions.length === 0) return undefined;
  return fingerprintOf([grader?.runtime.name, grader?.model, questions]);
}

/** The prompt files that do not depend on which scenarios are selected. */
function sharedPrompt({ project, plans, runtime: name }: RunPlan): {
  runtime: ChosenRuntime;
  prompt: Layout;
  files: PromptFile[];
} {
  const runtime = chooseRuntime(project, name);
  const prompt =
    plans.find((plan) => plan.runtime.name === name && !plan.scenario.extras?.pluginDirs)?.prompt ??
    readPromptFiles(project.config, runtime);
  return { runtime, prompt, files: promptFilesOf(project, [{ runtime, prompt, scenario: {} }]) };
}

/** Besides providers, a runtime's settings can hold prompts, agents and tools. */
function promptOn({ name, project }: ChosenRuntime, files: PromptFile[]): Fingerprints {
  const { provider: _, ...settings } = project.settings;
  return {
    ...(Object.keys(settings).length > 0 && { [`${CONFIG_FILE}#${name}`]: fingerprintOf(settings) }),
    ...Object.fromEntries(files.map((each) => [each.file, each.fingerprint])),
  };
}

function ownFingerprints(project: ProjectSettings, plan: Plan, shared: Fingerprints): Fingerprints | undefined {
  const prompt = promptOn(plan.runtime, promptFilesOf(project, [plan]));
  const own = Object.entries(prompt).filter(([file]) => !Object.hasOwn(shared, file));
  const folder = normalizePath(project.root, plan.scenario.fixture ?? ".");
  // Under `fixture: .`, every change to the repository would otherwise count.
  if (folder !== ".") {
    const files = [...plan.fixture].filter(
      ([path, { origin = path }]) => !INCIDENTAL.test(path) && !Object.hasOwn(prompt, origin),
    );
    own.unshift([`${folder}/`, layoutFingerprint(new Map(files))]);
  }
  return own.length > 0 ? Object.fromEntries(own) : undefined;
}

function moduleFingerprints(root: string, module: string): Fingerprints {
  const files = [...withLocalImports(resolve(root, module))];
  return Object.fromEntries(files.map(([path, text]) => [normalizePath(root, path), fingerprint(text)]));
}

function fingerprintOf(value: unknown): string {
  return fingerprint(JSON.stringify(value));
}
