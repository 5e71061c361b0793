// The plugins that are laid in a workspace, and what Claude Code finds in them.
import { posix } from "node:path";
import { type Layout, textAt } from "../../base/files/layout.ts";
import { isWithin } from "../../base/files/paths.ts";
import { jsonAt } from "../../base/input/jsonc.ts";
import { listOf } from "../../base/text/lists.ts";
import { MANIFEST, placesOf, skillName } from "../plugin-format.ts";
import { SKILL_FILE } from "../setup-files.ts";
import { type Json, objectOf, objectsOf, textOf } from "../transcripts/json.ts";

export const PLUGIN_FOLDER = ".claude/published";
const FOLDER_VARIABLE = /\$\{CLAUDE_([A-Z_]+)\}/g;

/** A trial's workspace, and its configuration folder. */
export interface ServerFolders {
  workspace: string;
  config: string;
}

export interface LaidPlugin {
  name: string;
  /** Paths are the workspace's. */
  folder: string;
  manifest: Json;
  files: string[];
}

export interface PluginServer {
  /** As Claude Code calls it: `plugin:PLUGIN:SERVER`. */
  name: string;
  /** Where it is declared, as in `.mcp.json#tracker`. */
  file: string;
  plugin: LaidPlugin;
  declared: Json;
}

export function pluginsIn(layout: Layout): LaidPlugin[] {
  const paths = [...layout.keys()].filter((path) => path.startsWith(`${PLUGIN_FOLDER}/`));
  const names = new Set(paths.map((path) => path.slice(PLUGIN_FOLDER.length + 1).split("/", 1)[0] ?? ""));
  return Array.from(names, (name) => {
    const folder = `${PLUGIN_FOLDER}/${name}`;
    const manifest = jsonAt(layout, `${folder}/${MANIFEST}`);
    const files = paths.filter((path) => isWithin(path, folder));
    return { name: textOf(manifest.name) ?? name, folder, manifest, files };
  });
}

/** Each goes by `PLUGIN:NAME`. */
export function pluginSkillsIn(layout: Layout): { name: string; path: string }[] {
  return pluginsIn(layout).flatMap(({ name, folder, manifest, files }) => {
    const places = placesOf(manifest, "skills").map((place) => posix.join(folder, place));
    const isPlaced = (path: string): boolean => ["..", "../.."].some((up) => places.includes(posix.join(path, up)));
    const all = files.filter((path) => posix.basename(path) === SKILL_FILE);
    const offered = all.some(isPlaced) ? all.filter(isPlaced) : all.filter((path) => posix.dirname(path) === folder);
    return offered.map((path) => ({
      name: `${name}:${skillName(textAt(layout, path) ?? "", posix.dirname(path))}`,
      path,
    }));
  });
}

/** The Markdown files of plugins' commands or agents. `id` is the path from the place that holds one, less the ending. */
export function pluginMarkdownIn(
  layout: Layout,
  kind: "commands" | "agents",
): { plugin: string; id: string; path: string }[] {
  return pluginsIn(layout).flatMap(({ name, folder, manifest, files }) =>
    placesOf(manifest, kind)
      .map((place) => posix.join(folder, place))
      .flatMap((place) =>
        files
          .filter((path) => path.endsWith(".md") && isWithin(path, place))
          .map((path) => {
            const rest = posix.relative(place, path) || posix.basename(path);
            return { plugin: name, id: rest.slice(0, -".md".length), path };
          }),
      ),
  );
}

export function pluginServersIn(layout: Layout): PluginServer[] {
  return pluginsIn(layout).flatMap((plugin) => {
    const { name, folder, manifest } = plugin;
    const inFiles = placesOf(manifest, "mcpServers")
      .filter((place) => place.endsWith(".json"))
      .map((place) => ({ path: posix.join(folder, place), keys: jsonAt(layout, posix.join(folder, place)) }));
    const inline = objectsOf(listOf(manifest.mcpServers)).map((keys) => ({ path: `${folder}/${MANIFEST}`, keys }));
    // A plugin's file may leave out the key `mcpServers`.
    return [...inFiles, ...inline].flatMap(({ path, keys }) =>
      Object.entries(objectOf(keys.mcpServers ?? keys)).map(([server, declared]) => ({
        name: `plugin:${name}:${server}`,
        file: `${layout.get(path)?.origin ?? path}#${server}`,
        plugin,
        declared: objectOf(declared),
      })),
    );
  });
}

/** A server's declaration, with the folders that Claude Code puts in it. Its allow-list must match that. */
export function withFolders({ plugin, declared }: PluginServer, folders?: ServerFolders): Json {
  const { workspace = ".", config = "/" } = folders ?? {};
  const values: Record<string, string> = {
    PROJECT_DIR: workspace,
    PLUGIN_ROOT: posix.join(workspace, plugin.folder),
    PLUGIN_DATA: posix.join(config, "plugins/data", `${plugin.name.replace(/[^\w-]/g, "-")}-inline`),
  };
  return JSON.parse(JSON.stringify(declared), (_, value: unknown) =>
    typeof value === "string" ? value.replace(FOLDER_VARIABLE, (all, name) => values[name] ?? all) : value,
  );
}

/** The files in which plugins declare hooks. They need not exist. */
export function pluginHookFilesIn(layout: Layout): string[] {
  return pluginsIn(layout).flatMap(({ folder, manifest }) =>
    [MANIFEST, ...placesOf(manifest, "hooks")].map((place) => posix.join(folder, place)),
  );
}
