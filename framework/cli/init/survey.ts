import { existsSync } from "node:fs";
import { join } from "node:path";
import { textAt } from "../../base/files/layout.ts";
import { isOutside, isWithin, normalizePath } from "../../base/files/paths.ts";
import { instructionLikeFiles, reviewSetup } from "../../project/checks/setup-review.ts";
import type { Config } from "../../project/config-schema.ts";
import { findPublished } from "../../project/plugins/published.ts";
import type { Project } from "../../project/project.ts";
import { findContextFiles } from "../../project/prompt/context-files.ts";
import { chooseRuntime, whyNotInstalled } from "../../project/runtime-choice.ts";
import { selectScenarios } from "../../project/scenarios/selection.ts";
import { pathsNamedIn } from "../../record/words/paths.ts";
import { CONTEXT_FOLDER } from "../../rules/expectations.ts";
import { AGENT_FOLDERS, type Agent, frontMatterOf, listAgents, settingOf } from "../../runtimes/agents.ts";
import { DEFAULT_RUNTIME, RUNTIMES } from "../../runtimes/index.ts";
import type { Runtime } from "../../runtimes/runtime.ts";
import type { SetupContents } from "../../runtimes/setup-contents.ts";
import { atEachLevel, levelsOf } from "../../runtimes/setup-files.ts";
import { proposeTaskTypes } from "./task-types.ts";

const OWN_FOLDER = "evals/conduct";
const NO_STANDARD = /^(?:README|CHANGELOG)\.md$|(?:^|\/)(?:AGENTS|CLAUDE|SKILL)\.md$/i;

/** What of a project's set-up reaches the model. */
export interface FoundSetup extends SetupContents {
  instructions: string[];
}

export function setupOf(project: Project): FoundSetup {
  const { config, prompt } = project;
  const runtime = chooseRuntime(project);
  const ignored = new Set(reviewSetup(config, [{ runtime, prompt, scenario: {} }]).ignored.map(({ file }) => file));
  const contents = runtime.setup.contents(prompt, runtime.project);
  return {
    ...contents,
    instructions: runtime.setup.instructionFiles(prompt, runtime.project),
    skills: contents.skills.filter(({ path = "" }) => !ignored.has(path)),
  };
}

/** Whether a repository has no prompt of its own to test, for this runtime or any other. */
export function hasNoPrompt(project: Project): boolean {
  const { root, config, prompt } = project;
  const { instructions, skills } = setupOf(project);
  const isOwn = ([path, { origin }]: [string, { origin?: string }]): boolean =>
    origin === path && [...AGENT_FOLDERS, CONTEXT_FOLDER].some((at) => isWithin(path, at));
  return (
    findPublished(root, config).plugins.length === 0 &&
    instructions.length + skills.length + instructionLikeFiles(root, config).size === 0 &&
    ![...prompt].some(isOwn) &&
    !listAgents(prompt).some((agent) => agent.path && frontMatterOf(textAt(prompt, agent.path) ?? ""))
  );
}

/** The runtimes that a repository has files of, which no other runtime claims. The default comes first. */
export function runtimesUsed({ root, config }: Project): Runtime[] {
  const hasPlugin = findPublished(root, config).plugins.length > 0;
  const isOwn = (place: string): boolean => RUNTIMES.filter(({ setup }) => setup.places.includes(place)).length === 1;
  return RUNTIMES.filter(
    ({ setup }) =>
      (hasPlugin && setup.pluginFolder) ||
      atEachLevel(levelsOf(root), setup.places.filter(isOwn)).some((place) => existsSync(join(root, place))),
  );
}

/** The runtime for a new conduct.yaml, where that is not the default: the first that is used, if it is installed. */
export function suitedRuntime(project: Project): string | undefined {
  const [used = DEFAULT_RUNTIME] = runtimesUsed(project);
  return used === DEFAULT_RUNTIME || whyNotInstalled(chooseRuntime(project, used.name)) ? undefined : used.name;
}

/** The conduct.yaml that suits what a repository already has. */
export function proposeConfig(project: Project): Config {
  const { root } = project;
  // A top-level agents/ or context/ may well be application code, so the .opencode ones are named where both exist.
  const named = (top: string, folders: string[]): string | undefined =>
    existsSync(join(root, top)) ? folders.find((folder) => existsSync(join(root, folder))) : undefined;
  const agent = mainAgent(project);
  const files = filesNamed(project, agent);
  const { scenarios, problems } = selectScenarios(project);
  return {
    runtime: project.config.runtime,
    scenarios: scenarios.length === 0 && problems.length > 0 ? OWN_FOLDER : undefined,
    agents: named("agents", AGENT_FOLDERS),
    context: named("context", [CONTEXT_FOLDER]),
    agent: agent?.name,
    taskTypes: files.length > 0 ? proposeTaskTypes(files) : undefined,
  };
}

/** Whether an agent's front matter lets it write files. */
export function mayWrite({ prompt }: Project, agent: Agent | undefined): boolean {
  const text = textAt(prompt, agent?.path ?? "") ?? "";
  const denies = (key: string, ...path: string[]): boolean =>
    [false, "deny"].includes(settingOf(text, key, ...path) as string);
  return (
    !denies("permission", "edit") &&
    !denies("permission", "edit", "*") &&
    !denies("tools", "write") &&
    !denies("tools", "edit")
  );
}

/** The runtime's default agent if it is the project's own; else the primary one that writes and names most files. */
function mainAgent(project: Project): Agent | undefined {
  const { prompt } = project;
  const runtime = chooseRuntime(project);
  const preferred = runtime.setup.defaultAgent(prompt, runtime.project);
  const agents = listAgents(prompt);
  const ranked = agents.flatMap((agent) => {
    const text = textAt(prompt, agent.path ?? "") ?? "";
    const unusable = settingOf(text, "mode") === "subagent" || settingOf(text, "disable") === true;
    const namesakes = agents.filter(({ name }) => name === agent.name);
    if (frontMatterOf(text) === undefined || unusable || namesakes.length > 1) return [];
    const rank = [preferred === agent.name, mayWrite(project, agent), filesNamed(project, agent).length].map(Number);
    return { agent, rank };
  });
  const compare = (a: number[], b: number[]): number => b.map((each, at) => each - (a[at] ?? 0)).find(Boolean) ?? 0;
  return ranked.sort((a, b) => compare(a.rank, b.rank))[0]?.agent;
}

/** The Markdown files of the project that an agent's prompt or the instruction files send it to, in the order named. */
function filesNamed(project: Project, agent: Agent | undefined): string[] {
  const { root, prompt } = project;
  const runtime = chooseRuntime(project);
  const instructions = runtime.setup.instructionFiles(prompt, runtime.project);
  const told = [agent?.path ?? "", ...instructions].map((path) => textAt(prompt, path) ?? "").join("\n");
  const spaced = [...told.matchAll(/`([^`\n]+ [^`\n]+)`/g)].map(([, quoted = ""]) => quoted);
  const files = [...pathsNamedIn(told.replace(/[[\]]/g, " ")), ...spaced].flatMap((word) => {
    const path = normalizePath(root, word.replace(/^@/, ""));
    if (!/\.md$/i.test(path) || isOutside(path) || NO_STANDARD.test(path) || instructions.includes(path)) return [];
    const found = findContextFiles(path, prompt).filter((file) => !AGENT_FOLDERS.some((at) => isWithin(file, at)));
    if (found.length > 0) return found.length === 1 ? found : [];
    return !isWithin(path, ".opencode") && existsSync(join(root, path)) ? path : [];
  });
  return [...new Set(files)];
}
