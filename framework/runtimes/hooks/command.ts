// Claude Code and Codex start a command for each event, and exchange JSON of one form with it.
import { lookUp } from "../../record/timeline.ts";
import { type Json, objectsOf, textOf } from "../transcripts/json.ts";
import type { HookAnswer, HookEvent, HookedCall, SessionSoFar } from "./events.ts";

const KINDS: Record<string, HookEvent["kind"]> = {
  PreToolUse: "before-call",
  PostToolUse: "after-call",
  PostToolUseFailure: "after-call",
  Stop: "turn-end",
};

/** Where such runtimes differ. Each exports one from its hook-adapter.ts, as `commandAdapter`. */
export interface CommandAdapter {
  /** The field that holds the id of the user's turn. */
  turnField: string;
  /** Its names for its own tools that can change files. */
  changingTools: string[];
  readCall(name: string, input: unknown): Omit<HookedCall, "id">;
  readSession(input: Json): Promise<SessionSoFar | undefined>;
}

/** Nothing for an event that the host has no word for. */
export function eventKind(input: Json): HookEvent["kind"] | undefined {
  return lookUp(KINDS, String(input.hook_event_name));
}

export function readEvent(input: Json, kind: HookEvent["kind"], adapter: CommandAdapter): HookEvent {
  const session = String(input.session_id);
  const moment = {
    session,
    agent: input.agent_id ? `${session} ${input.agent_id}` : session,
    turn: textOf(input[adapter.turnField]),
    model: textOf(input.model),
    directory: textOf(input.cwd),
    readSession: () => adapter.readSession(input),
  };
  if (kind === "turn-end") return { ...moment, kind, unfinished: objectsOf(input.background_tasks).length > 0 };
  const name = String(input.tool_name);
  const bystander = !adapter.changingTools.includes(name) && !name.startsWith("mcp__");
  const call = { ...adapter.readCall(name, input.tool_input), id: String(input.tool_use_id), bystander };
  return { ...moment, kind, call, failed: input.hook_event_name === "PostToolUseFailure" };
}

/** What the command prints. On Codex, one key that the event does not take voids the whole answer. */
export function hookOutput(hookEventName: string, { refusal, notices = [], hold, toUser = [] }: HookAnswer): Json {
  const isStop = hookEventName === "Stop";
  const systemMessage = (isStop ? [...notices, ...toUser] : toUser).join("\n\n");
  const shown = systemMessage ? { systemMessage } : {};
  if (isStop) return hold ? { decision: "block", reason: hold, ...shown } : shown;
  const text = (refusal ? [refusal, ...notices] : notices).join("\n\n");
  const said = refusal ? { permissionDecision: "deny", permissionDecisionReason: text } : { additionalContext: text };
  return text ? { hookSpecificOutput: { hookEventName, ...said }, ...shown } : shown;
}
