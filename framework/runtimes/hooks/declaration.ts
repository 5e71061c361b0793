// How Claude Code and Codex are told to start the gatekeeper's hook and its MCP server.

import { shippedFile } from "../../base/files/shipped.ts";
import { addToJsonc, parseJsonc } from "../../base/input/jsonc.ts";
import { joinWords } from "../../base/text/escape.ts";
import type { IntentOptions } from "../../intent/options.ts";
import { withoutHooks } from "../hooks-and-servers.ts";
import { SCRIPTED, traitsOf } from "../models.ts";
import type { ConversationRequest } from "../runtime.ts";
import { type Json, objectOf } from "../transcripts/json.ts";
import { flagsOf } from "./flags.ts";
import { REFUSE_ALL_BUT_INSTALL, SERVE_NO_TOOLS } from "./not-installed.ts";

export const INTENT_SERVER = "intents";
const HOOK_PROGRAM = "dist/hooks/start.cjs";
const ENTRY = "agent-conduct/intent-hook";

/** What starts the hook and the server. */
export interface HookProgram {
  /** The shell command for the event before a call. */
  beforeCall: string;
  /** The shell command for every other event. */
  otherwise: string;
  server: { command: string; args: string[] };
}

/** For a project's own settings, which are committed, and so name no path of one machine. */
export function installedProgram(runtime: string, options: IntentOptions): HookProgram {
  const hook = (script: string): string => joinWords(["node", "--eval", script, runtime, ...flagsOf(options)]);
  return {
    beforeCall: hook(startOr(REFUSE_ALL_BUT_INSTALL)),
    otherwise: hook(startOr("")),
    server: { command: "node", args: ["--eval", startOr(SERVE_NO_TOOLS), "serve"] },
  };
}

/** Node finds the package from the folder that it starts in, wherever above it that is installed. */
function startOr(ifNotInstalled: string): string {
  return `let file; try { file = require.resolve("${ENTRY}") } catch { ${ifNotInstalled} } if (file) require(file)`;
}

/** For a trial, which uses this copy of Conduct. Nothing where the scenario has no intents. */
export function trialProgram(
  runtime: string,
  { intent, model }: Pick<ConversationRequest, "intent" | "model">,
): HookProgram | undefined {
  if (!intent) return undefined;
  // The runtime knows the scripted model by a real one's name.
  const named = traitsOf(model).followsScript ? `${SCRIPTED}/script` : undefined;
  const [command, file] = [process.execPath, shippedFile(HOOK_PROGRAM)];
  const hook = joinWords([command, file, runtime, ...flagsOf(intent, named)]);
  return { beforeCall: hook, otherwise: hook, server: { command, args: [file, "serve"] } };
}

/** The `hooks` of the settings. `tools` are those that can change files, and `after` the events that follow a call. */
export function hooksFor(
  { beforeCall, otherwise }: Omit<HookProgram, "server">,
  tools: string[],
  after: string[],
): Record<string, Json[]> {
  const matcher = `^(${[...tools, "mcp__.*"].join("|")})$`;
  const hook = { type: "command", command: otherwise };
  return {
    // Without `onFailure`, a hook that crashes lets the call through.
    PreToolUse: [{ matcher, hooks: [{ ...hook, command: beforeCall, onFailure: "block" }] }],
    ...Object.fromEntries(after.map((event) => [event, [{ matcher, hooks: [hook] }]])),
    Stop: [{ hooks: [hook] }],
  };
}

/** The text of a JSON file with these hooks added. Nothing where it has the gatekeeper's already. */
export function withHooks(text: string, file: string, hooks: Record<string, Json[]>): string | undefined {
  if (startsGatekeeper(parseJsonc(text, file).hooks)) return undefined;
  return Object.entries(hooks).reduce((sum, [event, [group]]) => addToJsonc(sum, ["hooks", event, -1], group), text);
}

/** Whether some settings start the gatekeeper's hook or server. */
export function startsGatekeeper(declared: unknown): boolean {
  return JSON.stringify(declared ?? "").includes(ENTRY);
}

/** Whether a hook's command starts the gatekeeper that `trialProgram` added. */
export function isTrialHook(command: unknown): boolean {
  return typeof command === "string" && command.includes(HOOK_PROGRAM);
}

/** The settings less the gatekeeper's hooks, and less its server among those under `serversKey`. */
export function withoutGatekeeper(settings: Json, serversKey: string): Json {
  const servers = Object.entries(objectOf(settings[serversKey])).filter(([, server]) => !startsGatekeeper(server));
  return {
    ...withoutHooks(settings, startsGatekeeper),
    ...(settings[serversKey] !== undefined && { [serversKey]: Object.fromEntries(servers) }),
  };
}
