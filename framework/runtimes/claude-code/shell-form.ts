// Claude Code starts a hook that has `args` directly, and so without the launcher. Trials get it as a shell command.
import { parse, stringify } from "yaml";
import { type Layout, type LayoutEntry, textAt, textEntry } from "../../base/files/layout.ts";
import { joinWords } from "../../base/text/escape.ts";
import { frontMatterOf } from "../agents.ts";
import { hooksIn } from "../hooks-and-servers.ts";
import { type Json, objectOf } from "../transcripts/json.ts";
import { jsonAt, SETTINGS_FILE } from "./settings.ts";

const PLACEHOLDER = /(\$\{CLAUDE_\w+\})/;
/** Skills, commands and agents can have hooks in their front matter. */
const MAY_HAVE_HOOKS = /(?:^|\/)\.claude\/.+\.md$/;

/** The same settings where there is nothing to change. */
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

/** The files of a workspace that have such hooks, rewritten. */
export function filesWithShellHooks(layout: Layout): Layout {
  const files = new Map<string, LayoutEntry>();
  const rewrite = (path: string, settings: Json, write: (changed: Json) => string): void => {
    const changed = withShellHooks(settings);
    if (changed !== settings) files.set(path, textEntry(write(changed), layout.get(path)?.origin));
  };
  rewrite(SETTINGS_FILE, jsonAt(layout, SETTINGS_FILE), (settings) => `${JSON.stringify(settings, null, 2)}\n`);
  for (const path of layout.keys()) {
    const text = MAY_HAVE_HOOKS.test(path) ? (textAt(layout, path) ?? "") : "";
    const front = frontMatterOf(text);
    if (front && /^hooks:/m.test(front))
      rewrite(path, keysOf(front), (keys) => text.replace(front, () => stringify(keys).trimEnd()));
  }
  return files;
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
