import { resolve } from "node:path";
import type { Layout } from "../../base/files/layout.ts";
import { jsonAt } from "../../base/input/jsonc.ts";
import { listOf } from "../../base/text/lists.ts";
import { hooksIn, scriptsOf } from "../hooks-and-servers.ts";
import type { RuntimeSettings } from "../runtime.ts";
import type { DeclaredServer } from "../setup-contents.ts";
import { atEachLevel, levelsOf } from "../setup-files.ts";
import { type Json, objectOf, objectsOf, textOf } from "../transcripts/json.ts";
import { pluginServersIn, type ServerFolders, withFolders } from "./plugins.ts";

export const SETTINGS_FILE = ".claude/settings.json";
export const MCP_FILE = ".mcp.json";
const REFERENCE = /\$\{(\w+)(?::-([^}]*))?\}/g;

/** The workspace's settings, then conduct.yaml's. Later ones win. */
export function settingsIn(layout: Layout, { settings }: RuntimeSettings): Json[] {
  return [jsonAt(layout, SETTINGS_FILE), settings];
}

/** Every value that the settings give to one key of `permissions`. */
export function permissionSetting(layout: Layout, project: RuntimeSettings, key: string): string[] {
  return settingsIn(layout, project)
    .flatMap(({ permissions }) => listOf(objectOf(permissions)[key]))
    .flatMap((value) => textOf(value) ?? []);
}

/** The folders besides the workspace that the settings open to the agent. */
export function additionalFolders(layout: Layout, project: RuntimeSettings, root: string): string[] {
  return permissionSetting(layout, project, "additionalDirectories").map((path) => resolve(root, path));
}

/** By name, with those of plugins. In a monorepo, a package's own outrank those above it. */
export function mcpServersIn(layout: Layout, { root }: RuntimeSettings, folders?: ServerFolders): Json {
  const ofPlugins = pluginServersIn(layout).map((server) => ({ [server.name]: withFolders(server, folders) }));
  const files = atEachLevel(levelsOf(root), [MCP_FILE]).reverse();
  return Object.assign({}, ...files.map((path) => objectOf(jsonAt(layout, path).mcpServers)), ...ofPlugins);
}

/** A server's entry in `allowedMcpServers`. An entry by name cannot hold every name, such as one with a dot. */
export function allowing({ command, args, url }: Json): Json {
  return command ? { serverCommand: [command, ...listOf(args)] } : { serverUrl: url };
}

/** A declaration asks for a variable as `${NAME}`, or as `${NAME:-default}`, which does without it. */
export function servers(layout: Layout, project: RuntimeSettings): DeclaredServer[] {
  const given = ["CLAUDE_PROJECT_DIR", ...settingsIn(layout, project).flatMap(({ env }) => Object.keys(objectOf(env)))];
  const disabled = settingsIn(layout, project).flatMap((settings) => listOf(settings.disabledMcpjsonServers));
  return Object.entries(mcpServersIn(layout, project))
    .filter(([name]) => !disabled.includes(name))
    .map(([name, server]) => ({
      name,
      file: pluginServersIn(layout).find((each) => each.name === name)?.file ?? `${MCP_FILE}#${name}`,
      url: textOf(objectOf(server).url)?.replace(
        REFERENCE,
        (all, variable, other) => process.env[variable] ?? other ?? all,
      ),
      variables: [...JSON.stringify(server).matchAll(REFERENCE)]
        .filter(
          ([, variable = "", other]) => !given.includes(variable) && (other === undefined || variable in process.env),
        )
        .map(([, variable = ""]) => variable),
    }));
}

export function includedFiles(layout: Layout, project: RuntimeSettings): string[] {
  const servers = objectsOf(Object.values(mcpServersIn(layout, project)));
  return scriptsOf([...settingsIn(layout, project).flatMap(hooksIn), ...servers], project.root);
}
