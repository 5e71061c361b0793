// OpenCode's side of the plugin for daily work. It runs inside OpenCode, on Bun.

import { answerSelection } from "../../intent/selection.ts";
import { SELECT_DEFINITION, SELECT_SCHEMA, type ToolSchema, withIntentParameters } from "../../intent/tool-schemas.ts";
import { isFileTool, SELECT_TOOL } from "../../record/tools.ts";
import type { Hear, HookSource, Moment } from "../hooks/events.ts";
import type { Json } from "../transcripts/json.ts";
import { LOOKING } from "./offer.ts";
import type { SessionReader } from "./session-so-far.ts";

export interface PluginInput {
  /** The little of OpenCode's client that the plugin uses. */
  client: {
    session: SessionReader & { promptAsync(request: { path: { id: string }; body: object }): Promise<unknown> };
    tui: { showToast(request: { body: { message: string; variant: "warning" } }): Promise<unknown> };
  };
  directory: string;
}

interface PluginCall {
  tool: string;
  sessionID: string;
  callID: string;
  args?: Json;
}

interface Part extends Partial<PluginCall> {
  synthetic?: boolean;
  state?: { status?: string; input?: Json };
}

interface UserMessage {
  id: string;
  agent?: string;
  model: { providerID: string; modelID: string; variant?: string };
}

/** An MCP server's tool answers with `content`. */
interface ToolResult {
  output?: string;
  content?: { type: string; text?: string }[];
}

interface BusEvent {
  type: string;
  properties?: { sessionID?: string; part?: Part; error?: { name?: string } };
}

export function hookSource({ client: { session } }: PluginInput): HookSource {
  return {
    runtime: "opencode",
    looking: LOOKING,
    staysLoaded: true,
    extendsFileTools: true,
    async recall(id, tool) {
      const [info, messages] = await Promise.all([session.get({ path: { id } }), session.messages({ path: { id } })]);
      if (!info.data || !messages.data) return undefined;
      const parts = messages.data.flatMap((message) => message.parts).filter((part) => part.type === "tool");
      const last = parts.findLast((part) => part.tool === tool && part.state.status === "completed");
      return { parent: info.data.parentID, input: last?.state.input };
    },
  };
}

/** The plugin's functions that tell the host of each event, and act on its answers. `onTurnOver` hears that nothing holds a turn. */
export function eventHooks(
  { client, directory }: PluginInput,
  hear: Hear,
  onTurnOver?: (session: string) => unknown,
): object {
  const turns = new Map<string, UserMessage>();
  /** The sessions whose turn was interrupted, or has failed. */
  const brokenOff = new Set<string>();
  const momentIn = (session: string, call?: string): Moment => {
    const { id: turn, model } = turns.get(session) ?? {};
    const readSession = async () => (await import("./session-so-far.ts")).sessionSoFar(client.session, session, call);
    return {
      session,
      agent: session,
      directory,
      turn,
      model: model && `${model.providerID}/${model.modelID}`,
      readSession,
    };
  };
  const show = async (messages: string[] = []): Promise<void> => {
    if (messages.length > 0)
      await client.tui.showToast({ body: { message: messages.join("\n\n"), variant: "warning" } });
  };
  // Only a successful call's result can carry notices, so the others wait here, by session.
  const waiting = new Map<string, string[]>();
  const keep = (session: string, notices: string[] = []): void => {
    waiting.set(session, [...(waiting.get(session) ?? []), ...notices]);
  };
  const take = (session: string): string[] => {
    const notices = waiting.get(session) ?? [];
    waiting.delete(session);
    return notices;
  };
  const ended = async ({ tool, sessionID, callID, args = {} }: PluginCall, failed: boolean): Promise<void> => {
    const call = { id: callID, tool, input: args };
    keep(sessionID, (await hear({ ...momentIn(sessionID), kind: "after-call", call, failed })).notices);
  };
  const endTurn = async (id: string): Promise<void> => {
    const turn = turns.get(id);
    // A sub-agent's parent has its result by now, so only the parent can be held.
    const unfinished = brokenOff.has(id) || (await client.session.get({ path: { id } })).data?.parentID !== undefined;
    const { notices, toUser = [], hold } = await hear({ ...momentIn(id), kind: "turn-end", unfinished });
    keep(id, notices);
    await show([...take(id), ...toUser]);
    if (!hold || turn !== turns.get(id)) return void (await onTurnOver?.(id));
    const parts = [{ type: "text", text: hold, synthetic: true }];
    const body = { agent: turn?.agent, model: turn?.model, variant: turn?.model.variant, parts };
    await client.session.promptAsync({ path: { id }, body });
  };

  return {
    async "chat.message"(
      { sessionID }: { sessionID: string },
      { message, parts = [] }: { message: UserMessage; parts?: Part[] },
    ): Promise<void> {
      brokenOff.delete(sessionID);
      if (parts.length === 0 || !parts.every(({ synthetic }) => synthetic)) turns.set(sessionID, message);
    },
    async "tool.execute.before"({ tool, sessionID, callID }: PluginCall, { args }: { args?: Json }): Promise<void> {
      const call = { id: callID, tool, input: args ?? {} };
      const { refusal, notices, toUser } = await hear({ ...momentIn(sessionID, callID), kind: "before-call", call });
      keep(sessionID, notices);
      await show(toUser).catch(() => {});
      if (refusal) throw new Error(refusal);
    },
    async "tool.execute.after"(call: PluginCall, result: ToolResult): Promise<void> {
      await ended(call, false);
      const notices = take(call.sessionID);
      if (result.content) result.content.push(...notices.map((text) => ({ type: "text", text })));
      else if (notices.length > 0) result.output = [result.output, ...notices].join("\n\n");
    },
    async event({ event: { type, properties } }: { event: BusEvent }): Promise<void> {
      const { sessionID = properties?.sessionID, callID, tool, state } = properties?.part ?? {};
      if (!sessionID) return;
      if (tool && callID && state?.status === "error")
        await ended({ tool, sessionID, callID, args: state.input }, true);
      // OpenCode recovers from an overflow by compacting.
      if (type === "session.error" && properties?.error?.name !== "ContextOverflowError") brokenOff.add(sessionID);
      if (type === "session.idle") await endTurn(sessionID);
    },
  };
}

/** The plugin's functions that offer `select_active_intent`, and add the intent's parameters to the file tools. */
export function intentTools(root: string): object {
  return {
    tool: { [SELECT_TOOL]: { ...SELECT_DEFINITION, execute: (args?: Json) => answerSelection(root, args ?? {}) } },
    async "tool.definition"({ toolID }: { toolID: string }, definition: { jsonSchema?: ToolSchema }): Promise<void> {
      if (isFileTool(toolID)) definition.jsonSchema = withIntentParameters(toolID, definition.jsonSchema);
      if (toolID === SELECT_TOOL) definition.jsonSchema = SELECT_SCHEMA;
    },
  };
}
