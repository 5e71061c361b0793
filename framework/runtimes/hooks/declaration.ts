// How Claude Code and Codex are told to start the host for hooks, and the gatekeeper's MCP server.

import { shippedFile } from "../../base/files/shipped.ts";
import { addToJsonc, parseJsonc } from "../../base/input/jsonc.ts";
import { joinWords } from "../../base/text/escape.ts";
import type { IntentOptions } from "../../intent/options.ts";
import { withoutHooks } from "../hooks-and-servers.ts";
import { SCRIPTED, traitsOf } from "../models.ts";
import type { ConversationRequest } from "../runtime.ts";
import { type Json, objectOf } from "../transcripts/json.ts";
import { flagsOf, GUARD_FLAG, NO_INTENTS_FLAG } from "./flags.ts";
import { ENTRY, EVERY_TOOL, GUARD_EVENTS, withGuard, withoutGuard } from "./guard-entries.ts";
import { refuseAllButInstall, SERVE_NO_TOOLS, TELL_ONCE } from "./not-installed.ts";

export const INTENT_SERVER = "intents";
const HOOK_PROGRAM = "dist/hooks/start.cjs";

/** What starts the hook and the server. */
export interface HookProgram {
  /** The shell command for the event before a call. */
  beforeCall: string;
  /** The shell command for every other event. */
  otherwise: string;
  server: { command: string; args: string[] };
  /** In a trial: whether the guard is on, and whether on its own. */
  guard?: "alone" | "shared";
}

/** For a project's own settings, which are committed, and so name no path of one machine. */
export function installedProgram(runtime: string, options: IntentOptions, tools: string[]): HookProgram {
  const hook = (script: string): string => joinWords(["node", "--eval", script, runtime, ...flagsOf(options)]);
  return {
    beforeCall: hook(startOr(refuseAllButInstall(matcherOf(tools)))),
    otherwise: hook(startOr("")),
    server: { command: "node", args: ["--eval", startOr(SERVE_NO_TOOLS), "serve"] },
  };
}

/** The command for the guard on its own. It also finds a package that is only linked. */
export function installedGuard(runtime: string): string {
  const start = `require(require.resolve("${ENTRY}", { paths: module.paths.map((each) => each + "/../.conduct") }))`;
  return joinWords(["node", "--eval", `try { ${start} } catch { ${TELL_ONCE} }`, runtime, GUARD_FLAG, NO_INTENTS_FLAG]);
}

/** Node finds the package from the folder that it starts in, wherever above it that is installed. */
function startOr(ifNotInstalled: string): string {
  return `let file; try { file = require.resolve("${ENTRY}") } catch { ${ifNotInstalled} } if (file) require(file)`;
}

/** For a trial, which uses this copy of Conduct. Nothing where the scenario has neither intents nor the guard. */
export function trialProgram(
  runtime: string,
  { intent, guard, model }: Pick<ConversationRequest, "intent" | "guard" | "model">,
): HookProgram | undefined {
  if (!intent && !guard) return undefined;
  // The runtime knows the scripted model by a real one's name.
  const named = traitsOf(model).followsScript ? `${SCRIPTED}/script` : undefined;
  const [command, file] = [process.execPath, shippedFile(HOOK_PROGRAM)];
  const flags = [...(intent ? flagsOf(intent, named) : [NO_INTENTS_FLAG]), ...(guard ? [GUARD_FLAG] : [])];
  const hook = joinWords([command, file, runtime, ...flags]);
  return {
    beforeCall: hook,
    otherwise: hook,
    server: { command, args: [file, "serve"] },
    guard: guard ? (intent ? "shared" : "alone") : undefined,
  };
}

/** The `hooks` of the settings. `tools` are those that can change files, and `after` the events that follow a call. */
export function hooksFor(
  { beforeCall, otherwise, guard }: Omit<HookProgram, "server">,
  tools: string[],
  after: string[],
): Record<string, Json[]> {
  const matcher = matcherOf(tools);
  const hook = { type: "command", command: otherwise };
  if (guard === "alone") return Object.fromEntries(GUARD_EVENTS.map((event) => [event, [{ hooks: [hook] }]]));
  return {
    // Without `onFailure`, a hook that crashes lets the call through.
    PreToolUse: [
      { matcher: guard ? EVERY_TOOL : matcher, hooks: [{ ...hook, command: beforeCall, onFailure: "block" }] },
    ],
    ...Object.fromEntries(after.map((event) => [event, [{ matcher, hooks: [hook] }]])),
    Stop: [{ hooks: [hook] }],
  };
}

export function matcherOf(tools: string[]): string {
  return `^(${[...tools, "mcp__.*"].join("|")})$`;
}

/** The text of a JSON file with the gatekeeper's hooks added, which a guard there then shares. Nothing where it has them. */
export function withHooks(text: string, file: string, hooks: Record<string, Json[]>): string | undefined {
  const bare = withoutGuard(text, file, "");
  if (startsGatekeeper(parseJsonc(bare, file).hooks)) return undefined;
  const added = Object.entries(hooks).reduce(
    (sum, [event, [group]]) => addToJsonc(sum, ["hooks", event, -1], group),
    bare,
  );
  return bare === text ? added : withGuard(added, file, "");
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
