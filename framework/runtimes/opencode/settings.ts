import { posix } from "node:path";
import { entryAt, type Layout, type LayoutEntry, textEntry } from "../../base/files/layout.ts";
import { jsonAt, parseJsonc, removeFromJsonc } from "../../base/input/jsonc.ts";
import { listOf } from "../../base/text/lists.ts";
import { mergeDeeply } from "../../base/text/merge.ts";
import { ORCHESTRATION } from "../../intent/folder.ts";
import { restoreIn } from "../hooks/guard-entries.ts";
import type { HookFilter, RuntimeSettings } from "../runtime.ts";
import type { DeclaredServer } from "../setup-contents.ts";
import { levelsOf, workspacePath } from "../setup-files.ts";
import { type Json, objectOf, textOf } from "../transcripts/json.ts";

const VARIABLE = /\{env:([^}]+)\}/g;
const SETTINGS_NAMES = ["opencode.json", "opencode.jsonc"];
/** Where one folder keeps OpenCode's settings. */
export const SETTINGS_FILES = [...SETTINGS_NAMES, ...SETTINGS_NAMES.map((name) => `.opencode/${name}`)];
/** The plugin that `init --intents` writes, to stand in for the gatekeeper until packages are installed. */
export const INSTALL_CHECK = `${ORCHESTRATION}/install-check.mjs`;
/** The plugin that `init --guard` writes. It finds the package, or says that there is none. */
export const GUARD_PLUGIN = ".conduct-guard.mjs";
const PLUGIN_FOLDERS = /^(?:\.\.\/)*\.opencode\/plugins?(?:\/|$)/;

/** A workspace's settings files, in the order that OpenCode merges them. */
export function settingsFilesIn(layout: Layout, { root }: RuntimeSettings): string[] {
  const levels = levelsOf(root);
  return [...levels.toReversed(), ...levels.map((level) => posix.join(level, ".opencode"))]
    .flatMap((folder) => SETTINGS_NAMES.map((name) => posix.join(folder, name)))
    .filter((path) => entryAt(layout, path));
}

/** The settings of a workspace's files, then conduct.yaml's. Later ones win. */
export function settingsIn(layout: Layout, project: RuntimeSettings): Record<string, unknown>[] {
  return placedSettingsIn(layout, project).map(({ settings }) => settings);
}

/** The same, each with the folder from which its paths start. */
export function placedSettingsIn(layout: Layout, project: RuntimeSettings): { settings: Json; folder: string }[] {
  const files = settingsFilesIn(layout, project);
  return [
    ...files.map((path) => ({ settings: jsonAt(layout, path), folder: posix.dirname(path) })),
    { settings: project.settings, folder: "." },
  ];
}

function settingsEntry(settings: Record<string, unknown>, origin?: string): LayoutEntry {
  return textEntry(`${JSON.stringify(settings, null, 2)}\n`, origin);
}

/** Plugins run code and may reach the network, so a trial has the project's own only on request. */
export function removePlugins(layout: Map<string, LayoutEntry>, project: RuntimeSettings): void {
  for (const path of layout.keys()) if (PLUGIN_FOLDERS.test(path)) layout.delete(path);
  keepListedPlugins(layout, project, () => false);
}

/**
 * A scenario that sets `intent` loads the plugin with its own options, and a second copy would record all twice.
 * The install check goes in any case, since a workspace seldom has the project's packages.
 */
export function removeIntentPlugins(layout: Map<string, LayoutEntry>, project: RuntimeSettings, intent: boolean): void {
  if (!layout.delete(INSTALL_CHECK) && !intent) return;
  keepListedPlugins(layout, project, (name) => !name.endsWith(INSTALL_CHECK) && !(intent && isIntentPlugin(name)));
}

/** OpenCode's hooks are its plugins, each known by its path or its package. */
export function withoutPlugins(layout: Layout, project: RuntimeSettings, isLeftOut: HookFilter): Layout {
  const rest = new Map([...layout].filter(([path]) => !(PLUGIN_FOLDERS.test(path) && isLeftOut(path))));
  keepListedPlugins(rest, project, (name) => !isLeftOut(name));
  return rest;
}

export function removeGuard(layout: Map<string, LayoutEntry>, project: RuntimeSettings): void {
  layout.delete(GUARD_PLUGIN);
  for (const file of settingsFilesIn(layout, project))
    restoreIn(layout, file, (text) => {
      const index = listOf(parseJsonc(text, file).plugin).findIndex((entry) => String(entry).endsWith(GUARD_PLUGIN));
      return index < 0 ? text : removeFromJsonc(text, ["plugin", index]);
    });
}

export function isIntentPlugin(name: string): boolean {
  return /(?:^|\/)agent-conduct(?:$|[@/])/.test(name);
}

function keepListedPlugins(
  layout: Map<string, LayoutEntry>,
  project: RuntimeSettings,
  keeps: (name: string) => boolean,
): void {
  for (const path of settingsFilesIn(layout, project)) {
    const { plugin, ...rest } = jsonAt(layout, path);
    if (!plugin) continue;
    const kept = (Array.isArray(plugin) ? plugin : []).filter((entry) => keeps(String(listOf(entry)[0])));
    layout.set(path, settingsEntry(kept.length > 0 ? { ...rest, plugin: kept } : rest, layout.get(path)?.origin));
  }
}

/** The entries of `instructions`: globs, and web addresses. */
export function instructionsOf(settings: Record<string, unknown>): string[] {
  return listOf(settings.instructions).filter((each) => typeof each === "string");
}

/** The entries of `skills.paths` or `skills.urls`. */
export function skillSourcesOf(settings: Record<string, unknown>, key: "paths" | "urls"): string[] {
  return listOf((settings.skills as Record<string, unknown> | undefined)?.[key]).filter(
    (each) => typeof each === "string",
  );
}

export function servers(layout: Layout, project: RuntimeSettings): DeclaredServer[] {
  const declared = settingsIn(layout, project).map(({ mcp }) => objectOf(mcp));
  return Object.entries(declared.reduce(mergeDeeply)).flatMap(([name, server]) => {
    const { enabled, url } = objectOf(server);
    const variables = Array.from(JSON.stringify(server).matchAll(VARIABLE), ([, variable = ""]) => variable);
    const address = textOf(url)?.replace(VARIABLE, (all, variable) => process.env[variable] ?? all);
    return enabled === false ? [] : { name, file: `opencode.json#mcp.${name}`, url: address, variables };
  });
}

/** The folders outside the workspace that the settings allow by name. */
export function openedFolders(layout: Layout, project: RuntimeSettings): string[] {
  return settingsIn(layout, project)
    .flatMap(({ permission }) => Object.entries(objectOf(objectOf(permission).external_directory)))
    .flatMap(([pattern, action]) => (action === "allow" && /^\/[^*]+/.exec(pattern)?.[0].replace(/\/$/, "")) || []);
}

/** Whether an entry of the settings names a place of the project's, rather than of the machine or the web. */
export function isRelative(entry: string): boolean {
  return !/^(?:[~/]|https?:\/\/)/.test(entry);
}

/** The project's files that the settings take in as `{file:PATH}`, such as an agent's prompt. */
export function includedFiles(layout: Layout, project: RuntimeSettings): string[] {
  return placedSettingsIn(layout, project).flatMap(({ settings, folder }) => includedBy(settings, folder, project));
}

/** The same for a part of the settings that lie in `folder`. */
export function includedBy(part: unknown, folder: string, { root }: RuntimeSettings): string[] {
  return Array.from(JSON.stringify(part).matchAll(/\{file:([^}]+)\}/g), ([, path = ""]) => path)
    .filter(isRelative)
    .map((path) => workspacePath(root, folder, path));
}
