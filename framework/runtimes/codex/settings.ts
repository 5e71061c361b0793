// Codex's settings and agents, as a workspace's files and conduct.yaml give them.

import { parse, stringify, TomlError } from "smol-toml";
import { type Layout, textAt, textEntry } from "../../base/files/layout.ts";
import { InputError } from "../../base/input/problem.ts";
import { listOf } from "../../base/text/lists.ts";
import { mergeDeeply } from "../../base/text/merge.ts";
import type { RuntimeSettings } from "../runtime.ts";
import type { DeclaredServer } from "../setup-contents.ts";
import { atEachLevel, filesUnder, levelsOf } from "../setup-files.ts";
import { type Json, objectOf, textOf } from "../transcripts/json.ts";

export const SETTINGS_FILE = ".codex/config.toml";
export const HOOKS_FILE = ".codex/hooks.json";

/** A path in each folder from the top of the repository down to the project. */
export function downTo({ root }: RuntimeSettings, path: string): string[] {
  return atEachLevel(levelsOf(root), [path]).reverse();
}

/** The keys of a TOML file, or none where it is absent. */
export function tomlAt(layout: Layout, path: string): Json {
  try {
    return parse(textAt(layout, path) ?? "");
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [cause = ""] = error.message.replace("Invalid TOML document: ", "").split("\n");
    throw InputError.at(layout.get(path)?.origin ?? path, error.line, `is not valid TOML: ${cause}`);
  }
}

/** The settings of a workspace's files, with conduct.yaml's over them. */
export function settingsIn(layout: Layout, project: RuntimeSettings): Json {
  return [...downTo(project, SETTINGS_FILE).map((path) => tomlAt(layout, path)), project.settings].reduce(mergeDeeply);
}

/** The same settings, with faked servers in the place of those of their names. */
export function withFakedServers(settings: Json, faked: Record<string, string>): Json {
  const servers = Object.entries(faked).map(([name, url]) => [name, { url, required: true }]);
  return { ...settings, mcp_servers: { ...objectOf(settings.mcp_servers), ...Object.fromEntries(servers) } };
}

/** The settings files that declare any of some servers, without them. Codex would merge such a one with its fake. */
export function filesWithoutServers(layout: Layout, project: RuntimeSettings, names: string[]): Layout {
  const changed = downTo(project, SETTINGS_FILE).flatMap((path) => {
    const settings = tomlAt(layout, path);
    if (!mcpServersIn(settings).some((name) => names.includes(name))) return [];
    const kept = Object.entries(objectOf(settings.mcp_servers)).filter(([name]) => !names.includes(name));
    const text = stringify({ ...settings, mcp_servers: Object.fromEntries(kept) });
    return [[path, textEntry(text, layout.get(path)?.origin)] as const];
  });
  return new Map(changed);
}

export function agentFiles(layout: Layout, project: RuntimeSettings): string[] {
  return filesUnder(layout, downTo(project, ".codex/agents")).flatMap(({ path }) =>
    path.endsWith(".toml") ? path : [],
  );
}

export function mcpServersIn(settings: Json): string[] {
  return Object.keys(objectOf(settings.mcp_servers));
}

export function servers(layout: Layout, project: RuntimeSettings): DeclaredServer[] {
  return Object.entries(objectOf(settingsIn(layout, project).mcp_servers)).flatMap(([name, server]) => {
    const { enabled, url, env_vars, bearer_token_env_var, env_http_headers } = objectOf(server);
    const asked = [...listOf(env_vars), bearer_token_env_var, ...Object.values(objectOf(env_http_headers))];
    const variables = asked.flatMap((each) => textOf(each) ?? textOf(objectOf(each).name) ?? []);
    return enabled === false ? [] : { name, file: `${SETTINGS_FILE}#mcp_servers.${name}`, url: textOf(url), variables };
  });
}

/** The folders outside the workspace that the settings open to the agent. */
export function writableRootsIn(settings: Json): string[] {
  return [objectOf(settings.sandbox_workspace_write).writable_roots ?? []].flat().map(String);
}
