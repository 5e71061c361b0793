// The gatekeeper and the guard on Claude Code: hooks in its settings, and for intents a server in .mcp.json.

import { type LayoutEntry, textEntry } from "../../base/files/layout.ts";
import { addToJsonc, jsonAt, parseJsonc } from "../../base/input/jsonc.ts";
import { SELECT_TOOL } from "../../record/tools.ts";
import { TrialFault } from "../faults.ts";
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
import type { ConversationRequest, IntentSupport } from "../runtime.ts";
import { type Json, objectOf } from "../transcripts/json.ts";
import { commandAdapter } from "./hook-adapter.ts";
import type { QueryOptions } from "./sdk.ts";
import { allowing, MCP_FILE, SETTINGS_FILE } from "./settings.ts";

export const CLAUDE_SELECT_TOOL = `mcp__${INTENT_SERVER}__${SELECT_TOOL}`;
const RUNTIME = "claude-code";
const CHANGING_TOOLS = commandAdapter.changingTools;
/** Claude Code starts a hook in the folder where the agent's shell last was, so the command first leaves it. */
const TO_PROJECT = 'cd "$CLAUDE_PROJECT_DIR" && ';

function hooksOf({ beforeCall, otherwise, guard }: HookProgram): Record<string, Json[]> {
  const commands = { beforeCall: TO_PROJECT + beforeCall, otherwise: TO_PROJECT + otherwise, guard };
  return hooksFor(commands, CHANGING_TOOLS, ["PostToolUse", "PostToolUseFailure"]);
}

export const intents: IntentSupport = {
  settings({ read, options }) {
    const program = installedProgram(RUNTIME, options, CHANGING_TOOLS);
    const [settings, servers] = [read(SETTINGS_FILE) ?? "", read(MCP_FILE) ?? ""];
    const hooked = withHooks(settings, SETTINGS_FILE, hooksOf(program));
    const allowed = hooked && addToJsonc(hooked, ["permissions", "allow", -1], CLAUDE_SELECT_TOOL);
    const isNamed = objectOf(parseJsonc(servers, MCP_FILE).mcpServers)[INTENT_SERVER] !== undefined;
    return [
      {
        file: SETTINGS_FILE,
        text: allowed && addToJsonc(allowed, ["enabledMcpjsonServers", -1], INTENT_SERVER),
        adds: "the gatekeeper's hooks",
      },
      {
        file: MCP_FILE,
        text: isNamed ? undefined : addToJsonc(servers, ["mcpServers", INTENT_SERVER], program.server),
        adds: `the server "${INTENT_SERVER}"`,
      },
    ];
  },
  guardSettings(read) {
    const before = read(SETTINGS_FILE) ?? "";
    const text = withGuard(before, SETTINGS_FILE, TO_PROJECT + installedGuard(RUNTIME));
    return [{ file: SETTINGS_FILE, text: text === before ? undefined : text, adds: "the guard's hooks" }];
  },
};

/** A trial's options, with the gatekeeper and the guard if its scenario asks for them. */
export function withIntents(options: QueryOptions, request: ConversationRequest): QueryOptions {
  const program = trialProgram(RUNTIME, request);
  if (!program) return options;
  const { settings = {} } = options;
  const [hooks, permissions] = [objectOf(settings.hooks), objectOf(settings.permissions)];
  const added = (list: unknown, ...items: unknown[]): unknown[] => [...(Array.isArray(list) ? list : []), ...items];
  const all = Object.entries(hooksOf(program)).map(([event, groups]) => [event, added(hooks[event], ...groups)]);
  const hooked = { ...settings, disableAllHooks: false, hooks: { ...hooks, ...Object.fromEntries(all) } };
  if (!request.intent) return { ...options, settings: hooked };
  return {
    ...options,
    mcpServers: { ...options.mcpServers, [INTENT_SERVER]: program.server },
    settings: {
      ...hooked,
      permissions: { ...permissions, allow: added(permissions.allow, CLAUDE_SELECT_TOOL) },
      allowedMcpServers: added(settings.allowedMcpServers, allowing({ ...program.server })),
    },
  };
}

/** `offered` are the tools that Claude Code has announced, if it has. */
export function gatekeeperFault(
  { intent }: ConversationRequest,
  offered: string[] | undefined,
): TrialFault | undefined {
  if (!intent || !offered || offered.includes(CLAUDE_SELECT_TOOL)) return undefined;
  return new TrialFault(`Claude Code did not load the intent gatekeeper: it does not offer ${SELECT_TOOL}`);
}

export function removeGatekeeper(layout: Map<string, LayoutEntry>): void {
  for (const file of [SETTINGS_FILE, MCP_FILE]) {
    const settings = jsonAt(layout, file);
    if (!startsGatekeeper(settings)) continue;
    const text = JSON.stringify(withoutGatekeeper(settings, "mcpServers"), null, 2);
    layout.set(file, textEntry(`${text}\n`, layout.get(file)?.origin));
  }
}

export function removeGuard(layout: Map<string, LayoutEntry>): void {
  restoreIn(layout, SETTINGS_FILE, (text) => withoutGuard(text, SETTINGS_FILE, matcherOf(CHANGING_TOOLS)));
}
