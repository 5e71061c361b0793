// Claude Code and Codex declare hooks and MCP servers in the same shapes.
import { posix } from "node:path";
import { listOf } from "../base/text/lists.ts";
import { levelsOf } from "./setup-files.ts";
import { type Json, objectOf, objectsOf, textOf } from "./transcripts/json.ts";

const PROJECT_FOLDER = /\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR(?::-[^}]*)?\}/g;
const REPOSITORY = "$(git rev-parse --show-toplevel)";
const SCRIPT = /^(?![~/$-])(?!.*node_modules\/)(?:.*\/[^/]+|.+\.(?:[cm]?[jt]s|py|rb|(?:ba)?sh))$/;
const LOOPBACK = /^\w+:\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?:[:/]|$)/;

/** Every hook of some settings, whatever its event. */
export function hooksIn(settings: Json): Json[] {
  return Object.values(objectOf(settings.hooks))
    .flatMap(objectsOf)
    .flatMap((group) => objectsOf(group.hooks));
}

/** What a hook is known by, whatever its type. */
export function commandOfHook({ command, args, url, prompt, server, tool }: Json): string {
  return [command, ...listOf(args), url, prompt, server, tool].flatMap((part) => textOf(part) ?? []).join(" ");
}

/** The settings less some of their hooks, and less the groups that are then empty. */
export function withoutHooks(settings: Json, drops: (hook: Json) => boolean): Json {
  if (!hooksIn(settings).some(drops)) return settings;
  const hooks = Object.entries(objectOf(settings.hooks)).map(([event, groups]) => [
    event,
    Array.isArray(groups)
      ? objectsOf(groups)
          .map((group) => ({ ...group, hooks: objectsOf(group.hooks).filter((hook) => !drops(hook)) }))
          .filter((group) => group.hooks.length > 0)
      : groups,
  ]);
  return { ...settings, hooks: Object.fromEntries(hooks) };
}

/** The files that the commands of hooks and MCP servers name, such as a script to run. They need not exist. */
export function scriptsOf(programs: Json[], root: string): string[] {
  const top = levelsOf(root).at(-1) ?? ".";
  const words = programs
    .flatMap(({ command, args }) => [command, ...listOf(args)])
    .flatMap((text) => textOf(text) ?? [])
    .map((text) => text.replace(PROJECT_FOLDER, ".").replaceAll(REPOSITORY, top).replace(/["']/g, ""))
    .flatMap((text) => text.split(/[\s;&|()=]+/));
  return [...new Set(words.filter((word) => SCRIPT.test(word)).map(posix.normalize))];
}

/** Whether a hook is reached over the network. */
export function isRemote(declared: unknown): boolean {
  const url = textOf(objectOf(declared).url);
  return url !== undefined && !LOOPBACK.test(url);
}
