// Loads a project, and stores what the guard needs of it. It is too large for the hook's bundle.

import { readdirSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fingerprint } from "../../base/files/hash.ts";
import type { Layout } from "../../base/files/layout.ts";
import { shippedFile } from "../../base/files/shipped.ts";
import { formatProblem, messageOf } from "../../base/input/problem.ts";
import { listOf } from "../../base/text/lists.ts";
import { isAboutUnguardable } from "../../project/checks/rule-checks.ts";
import { CONFIG_NAMES, configNameIn } from "../../project/config-names.ts";
import { DEFAULT_TASK_TYPES } from "../../project/config-schema.ts";
import { projectExpectations } from "../../project/expectations.ts";
import { loadProject, type Project } from "../../project/project.ts";
import { contextTextsIn, projectDisk } from "../../project/prompt/context-files.ts";
import { type Expectations, requirableFiles } from "../../rules/expectations.ts";
import { whyNotGuardable } from "../../rules/guard/clauses.ts";
import { GuardState, stampOf } from "./state.ts";

const FAULT_LASTS = 60_000;
const NOTES_LAST = 30 * 24 * 3_600_000;

export async function compileRules(root: string): Promise<void> {
  const state = new GuardState(root);
  const stampsOf = (paths: string[]): Record<string, string> =>
    Object.fromEntries(paths.map((path) => resolve(root, path)).map((path) => [path, stampOf(path)]));
  const stamps = stampsOf([...CONFIG_NAMES, shippedFile("dist/hooks/bundle.cjs")]);
  try {
    if (!configNameIn(root)) throw new Error("there is no conduct.yaml");
    const project = await loadProject(root, isAboutUnguardable);
    const all = projectExpectations(project);
    const expectations = onlyGuarded(all);
    state.saveRules({
      stamps: { ...stamps, ...stampsOf(filesBehind(project, expectations)) },
      expectations,
      disk: projectDisk(project, expectations),
      fingerprints: fingerprintsOf(expectations),
      leftOut: project.problems.filter(isAboutUnguardable).map(formatProblem),
    });
  } catch (error) {
    state.saveRules({ stamps, fault: { message: messageOf(error), until: Date.now() + FAULT_LASTS } });
  }
  for (const path of readdirSync(state.folder).map((name) => join(state.folder, name)))
    if ((statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < Date.now() - NOTES_LAST)
      rmSync(path, { force: true });
}

/** Gives a trial's workspace its scenario's rules. The guard knows no more of the prompts than it would in daily work. */
export function layTrialRules(root: string, expectations: Expectations, layout: Layout): void {
  const daily = { ...onlyGuarded(expectations), prompts: [], behavior: {}, expectedContext: undefined };
  const disk = { realPaths: {}, contextTexts: contextTextsIn(layout, requirableFiles(daily)) };
  new GuardState(root).saveRules({ stamps: {}, expectations: daily, disk });
}

function onlyGuarded(expectations: Expectations): Expectations {
  const userRules = expectations.userRules
    .filter((rule) => rule.guard && !whyNotGuardable(rule))
    .map(({ examples: _, ...rule }) => rule);
  return { ...expectations, userRules, rules: userRules.map(({ id }) => id) };
}

/** The instruction files that rules quote, and each place where a context file is or may come to be. */
function filesBehind({ config, prompt }: Project, expectations: Expectations): string[] {
  const named = Object.values(config.taskTypes ?? DEFAULT_TASK_TYPES).flatMap(({ context }) => listOf(context));
  return [
    ...expectations.userRules.flatMap(({ source }) => source?.file ?? []),
    ...requirableFiles(expectations).map((file) => prompt.get(file)?.origin ?? file),
    ...named.flatMap((file) => [file, join(config.context ?? "context", file), join(".opencode/context", file)]),
  ];
}

function fingerprintsOf({ userRules, rules: _, ...settings }: Expectations): Record<string, string> {
  const rules = userRules.map(({ source: _, ...rule }) => [`the guarded rule ${rule.id}`, rule] as const);
  const parts = [...rules, ["the settings that guarded rules rest on", settings] as const];
  return Object.fromEntries(parts.map(([name, value]) => [name, fingerprint(JSON.stringify(value))]));
}
