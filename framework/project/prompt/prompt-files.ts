import { existsSync } from "node:fs";
import { posix, resolve } from "node:path";
import { isListed } from "../../base/files/globs.ts";
import { fingerprint } from "../../base/files/hash.ts";
import { frozen, type Layout, type LayoutEntry, layered } from "../../base/files/layout.ts";
import { isWithin, normalizePath } from "../../base/files/paths.ts";
import type { Reporter } from "../../base/input/reporter.ts";
import { listOf } from "../../base/text/lists.ts";
import { takesAway } from "../../base/text/selection.ts";
import { CONTEXT_FOLDER } from "../../rules/expectations.ts";
import { AGENT_FOLDER, AGENT_FOLDERS } from "../../runtimes/agents.ts";
import { filesIn, filesMatching, folderIn } from "../../runtimes/setup-files.ts";
import type { Config } from "../config-schema.ts";
import { DEFAULT_SCENARIOS } from "../config-schema.ts";
import { withoutIgnored } from "../fixture.ts";
import { isPublishedWhole, layPublished } from "../plugins/lay.ts";
import { checkPluginDirs, findPublished, foldersForScenarios, type Published } from "../plugins/published.ts";
import type { ChosenRuntime } from "../runtime-choice.ts";

export function checkPromptFolders(root: string, config: Config, report: Reporter): void {
  checkPluginDirs(root, config, report);
  for (const key of ["agents", "context"] as const) {
    const folder = config[key];
    if (folder !== undefined && !existsSync(resolve(root, folder)))
      report.error([key], `there is no folder "${folder}"`);
  }
  for (const glob of listOf(config.promptFiles).filter((each) => !each.startsWith("!"))) {
    const folders = [root, resolve(root, config.fixture ?? ".")];
    const listed = { ...config, promptFiles: glob };
    if (folders.every((folder) => filesIn(root, folder, listedFiles(folder, listed)).size === 0))
      report.warn(["promptFiles"], `"${glob}" matches no file of the repository`);
  }
}

/** Everything of the project's that the agent meets in real work: agents, context, and the runtime's own set-up. */
export function readPromptFiles(config: Config, runtime: ChosenRuntime): Layout {
  const { root } = runtime.project;
  const published = findPublished(root, config);
  const all = layered(setupIn(root, config, runtime), sharedFolders(root, config, published));
  layPublished(all, published, config, runtime);
  const layout = withoutExcluded(config, all);
  runtime.setup.adapt(layout, runtime.project, false);
  return frozen(layout);
}

/** The agent and context folders, which every runtime gets. */
function sharedFolders(root: string, config: Config, published: Published): Layout {
  const agents = normalizePath(root, config.agents ?? "agents");
  const areOfPlugin = config.agents === undefined && isPublishedWhole(published);
  return new Map([
    // Both spellings of the agent folder are read, so one of those is already in place.
    ...(AGENT_FOLDERS.includes(agents) || areOfPlugin ? [] : folderIn(root, agents, AGENT_FOLDER)),
    ...folderIn(root, config.context ?? "context", CONTEXT_FOLDER),
  ]);
}

/** The prompt files that a fixture brings with it. */
export function fixturePromptFiles(
  config: Config,
  runtime: ChosenRuntime,
  fixture: string = config.fixture ?? ".",
): Layout {
  const folder = resolve(runtime.project.root, fixture);
  return folder === runtime.project.root
    ? new Map()
    : withoutIgnored(folder, withoutExcluded(config, setupIn(folder, config, runtime)));
}

function setupIn(folder: string, config: Config, { setup, project }: ChosenRuntime): Layout {
  const { root } = project;
  // Agents and context that already lie where a workspace has them are for every runtime.
  const inPlace = [...AGENT_FOLDERS, CONTEXT_FOLDER].flatMap((path) => [
    ...folderIn(root, resolve(folder, path), path),
  ]);
  const own = layered(inPlace, setup.promptFiles(folder, project));
  // What lies in a fixture is the set-up of the scenarios that start from it, and not the project's.
  const fixtures = folder === root ? foldersForScenarios(root, config) : [];
  const always = new Set(setup.instructionFiles(own, project));
  const { nested, skills } = setup.contents(own, project);
  const found = [...nested, ...skills.flatMap(({ path }) => (path ? posix.dirname(path) : []))];
  for (const path of own.keys()) {
    const holds = (each: string): boolean => isWithin(path, each);
    if (fixtures.some(holds) && found.some(holds) && !always.has(path)) own.delete(path);
  }
  return layered(filesIn(root, folder, [...requiredFiles(config), ...listedFiles(folder, config)]), own);
}

export function requiredFiles({ taskTypes = {} }: Config): string[] {
  return Object.values(taskTypes).flatMap(({ context }) => listOf(context));
}

/** The files that `promptFiles` names. No glob takes in a scenario or a baseline, which hold the answers. */
export function listedFiles(folder: string, { promptFiles, scenarios = DEFAULT_SCENARIOS }: Config): string[] {
  const globs = listOf(promptFiles).map((glob) => glob.replaceAll("\\", "/"));
  return filesMatching(folder, globs, [posix.join(scenarios, "**/*.{yaml,yml,json}")]);
}

/** Whether a `!` entry of `promptFiles` takes a file of the project out of the prompt. */
export function isExcluded({ promptFiles }: Config, file: string): boolean {
  const exclusions = listOf(promptFiles).filter(takesAway);
  return exclusions.length > 0 && !isListed(file, exclusions);
}

export function withoutExcluded(config: Config, layout: Layout): Map<string, LayoutEntry> {
  return new Map([...layout].filter(([path, { origin = path }]) => !isExcluded(config, origin)));
}

/** A fingerprint for each prompt file, by its path in the project. */
export function promptFingerprints(prompt: Layout): Record<string, string> {
  const entries = [...frozen(prompt)].map(
    ([path, entry]) =>
      [entry.origin ?? path, fingerprint("content" in entry ? entry.content : JSON.stringify(entry))] as const,
  );
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}
