// The gatekeeper and the guard on Codex: hooks in .codex/hooks.json, and for intents a server in its settings.

import { stringify } from "smol-toml";
import { type LayoutEntry, textAt, textEntry } from "../../base/files/layout.ts";
import { jsonAt } from "../../base/input/jsonc.ts";
import {
  type HookProgram,
  hooksFor,
  INTENT_SERVER,
  installedGuard,
  installedProgram,
  matcherOf,
  startsGatekeeper,
  trialProgram,
  withHooks,
  withoutGatekeeper,
} from "../hooks/declaration.ts";
import { restoreIn, withGuard, withoutGuard } from "../hooks/guard-entries.ts";
import type { ConversationRequest, IntentSupport, RuntimeSettings } from "../runtime.ts";
import { isObject, type Json } from "../transcripts/json.ts";
import { commandAdapter } from "./hook-adapter.ts";
import { downTo, HOOKS_FILE, mcpServersIn, SETTINGS_FILE, tomlAt } from "./settings.ts";

const RUNTIME = "codex";

function hooksOf(program: HookProgram): Record<string, Json[]> {
  return hooksFor(program, commandAdapter.changingTools, ["PostToolUse"]);
}

function serverOf({ server }: HookProgram): Json {
  return { ...server, required: true, default_tools_approval_mode: "approve" };
}

export const intents: IntentSupport = {
  settings({ read, options }) {
    const program = installedProgram(RUNTIME, options, commandAdapter.changingTools);
    const before = read(SETTINGS_FILE) ?? "";
    const settingsOf = (text: string): Json => tomlAt(new Map([[SETTINGS_FILE, textEntry(text)]]), SETTINGS_FILE);
    const isNamed = mcpServersIn(settingsOf(before)).includes(INTENT_SERVER);
    const table = `${before.trim() && "\n"}${stringify({ mcp_servers: { [INTENT_SERVER]: serverOf(program) } }).trim()}\n`;
    const after =
      before + (/[^\n]$/.test(before) ? `\n${table}` : table).replaceAll("\n", before.includes("\r\n") ? "\r\n" : "\n");
    // It throws where the servers are written as one inline table, which nothing can be added to.
    if (!isNamed) settingsOf(after);
    return [
      {
        file: HOOKS_FILE,
        text: withHooks(read(HOOKS_FILE) ?? "", HOOKS_FILE, hooksOf(program)),
        adds: "the gatekeeper's hooks",
      },
      { file: SETTINGS_FILE, text: isNamed ? undefined : after, adds: `the server "${INTENT_SERVER}"` },
    ];
  },
  guardSettings(read) {
    const before = read(HOOKS_FILE) ?? "";
    const text = withGuard(before, HOOKS_FILE, installedGuard(RUNTIME));
    return [{ file: HOOKS_FILE, text: text === before ? undefined : text, adds: "the guard's hooks" }];
  },
  advice:
    "Codex skips hooks in silence until you trust them. Start codex here, trust the folder, and approve them under /hooks.",
};

/** The words that give a trial's Codex the gatekeeper and the guard, if its scenario asks for them. */
export function intentArguments(request: Pick<ConversationRequest, "intent" | "guard" | "model">): string[] {
  const program = trialProgram(RUNTIME, request);
  if (!program) return [];
  const settings = {
    hooks: hooksOf(program),
    ...(request.intent && { [`mcp_servers.${INTENT_SERVER}`]: serverOf(program) }),
  };
  return Object.entries(settings).flatMap(([key, value]) => ["-c", `${key}=${inlineToml(value)}`]);
}

export function removeGatekeeper(layout: Map<string, LayoutEntry>, project: RuntimeSettings): void {
  const rewrite = (file: string, read: () => Json, write: (settings: Json) => string): void => {
    if (!startsGatekeeper(textAt(layout, file))) return;
    layout.set(file, textEntry(write(withoutGatekeeper(read(), "mcp_servers")), layout.get(file)?.origin));
  };
  for (const file of downTo(project, SETTINGS_FILE)) rewrite(file, () => tomlAt(layout, file), stringify);
  for (const file of downTo(project, HOOKS_FILE)) rewrite(file, () => jsonAt(layout, file), JSON.stringify);
}

export function removeGuard(layout: Map<string, LayoutEntry>, project: RuntimeSettings): void {
  for (const file of downTo(project, HOOKS_FILE))
    restoreIn(layout, file, (text) => withoutGuard(text, file, matcherOf(commandAdapter.changingTools)));
}

function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, item]) => `${key}=${inlineToml(item)}`)}}`;
}
