// Claude Code and Codex start a command for each event, and exchange JSON of one form with it.
import { lookUp } from "../../record/timeline.ts";
import { type Json, textOf } from "../transcripts/json.ts";
import type { HookAnswer, HookEvent, HookedCall } from "./events.ts";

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
  readCall(name: string, input: unknown): Omit<HookedCall, "id">;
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
  };
  if (kind === "turn-end") return { ...moment, kind };
  const call = { ...adapter.readCall(String(input.tool_name), input.tool_input), id: String(input.tool_use_id) };
  return { ...moment, kind, call, failed: input.hook_event_name === "PostToolUseFailure" };
}

/** What the command prints. On Codex, one key that the event does not take voids the whole answer. */
export function hookOutput(hookEventName: string, { refusal, notices = [] }: HookAnswer): Json {
  const text = (refusal ? [refusal, ...notices] : notices).join("\n\n");
  if (!text) return {};
  if (hookEventName === "Stop") return { systemMessage: text };
  const said = refusal ? { permissionDecision: "deny", permissionDecisionReason: text } : { additionalContext: text };
  return { hookSpecificOutput: { hookEventName, ...said } };
}
