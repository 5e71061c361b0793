// How trials change the hooks that a project declares.

import { parse, stringify } from "yaml";
import { type Layout, type LayoutEntry, textAt, textEntry } from "../../base/files/layout.ts";
import { jsonAt } from "../../base/input/jsonc.ts";
import { joinWords } from "../../base/text/escape.ts";
import { frontMatterOf } from "../agents.ts";
import { commandOfHook, hooksIn, withoutHooks } from "../hooks-and-servers.ts";
import type { HookFilter } from "../runtime.ts";
import { type Json, objectOf } from "../transcripts/json.ts";
import { pluginHookFilesIn } from "./plugins.ts";
import { SETTINGS_FILE } from "./settings.ts";

const PLACEHOLDER = /(\$\{CLAUDE_\w+\})/;
/** Skills, commands and agents can have hooks in their front matter. */
const MAY_HAVE_HOOKS = /(?:^|\/)\.claude\/.+\.md$/;

/** Claude Code starts a hook that has `args` directly, and so without the launcher. Trials get it as a shell command. */
export function withShellHooks(settings: Json): Json {
  const isDirect = ({ args }: Json): boolean => Array.isArray(args);
  if (!hooksIn(settings).some(isDirect)) return settings;
  const copy = structuredClone(settings);
  for (const hook of hooksIn(copy).filter(isDirect)) {
    hook.command = [hook.command, hook.args].flat().map(String).map(quoted).join(" ");
    delete hook.args;
  }
  return copy;
}

/** The files of a workspace whose hooks `change` changes, rewritten. */
export function filesWithHooksChanged(layout: Layout, change: (settings: Json) => Json): Layout {
  const files = new Map<string, LayoutEntry>();
  const rewrite = (path: string, settings: Json, write: (changed: Json) => string): void => {
    const changed = change(settings);
    if (changed !== settings) files.set(path, textEntry(write(changed), layout.get(path)?.origin));
  };
  for (const path of [SETTINGS_FILE, ...pluginHookFilesIn(layout)])
    rewrite(path, jsonAt(layout, path), (settings) => `${JSON.stringify(settings, null, 2)}\n`);
  for (const path of layout.keys()) {
    const text = MAY_HAVE_HOOKS.test(path) ? (textAt(layout, path) ?? "") : "";
    const front = frontMatterOf(text);
    if (front && /^hooks:/m.test(front))
      rewrite(path, keysOf(front), (keys) => text.replace(front, () => stringify(keys).trimEnd()));
  }
  return files;
}

export function withoutLeftOut(settings: Json, isLeftOut?: HookFilter): Json {
  return isLeftOut ? withoutHooks(settings, (hook) => isLeftOut(commandOfHook(hook))) : settings;
}

function keysOf(frontMatter: string): Json {
  try {
    return objectOf(parse(frontMatter));
  } catch {
    return {};
  }
}

function quoted(word: string): string {
  const parts = word.split(PLACEHOLDER).filter(Boolean);
  return parts.map((part) => (PLACEHOLDER.test(part) ? `"${part}"` : joinWords([part]))).join("") || "''";
}
