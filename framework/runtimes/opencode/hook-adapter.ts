// OpenCode's side of the plugin for daily work. It runs inside OpenCode, on Bun.
import { answerSelection } from "../../intent/selection.ts";
import { SELECT_DEFINITION, SELECT_SCHEMA, type ToolSchema, withIntentParameters } from "../../intent/tool-schemas.ts";
import { isFileTool, SELECT_TOOL } from "../../record/tools.ts";
import type { Hear, HookSource, Moment } from "../hooks/events.ts";
import type { Json } from "../transcripts/json.ts";

export interface PluginInput {
  /** The little of OpenCode's client that the plugin uses. */
  client: {
    session: {
      get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }>;
      messages(request: { path: { id: string } }): Promise<{ data?: { parts: Part[] }[] }>;
    };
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
  state?: { status?: string; input?: Json };
}

interface UserMessage {
  id: string;
  model: { providerID: string; modelID: string };
}

/** An MCP server's tool answers with `content`. */
interface ToolResult {
  output?: string;
  content?: { type: string; text?: string }[];
}

interface BusEvent {
  type: string;
  properties?: { sessionID?: string; part?: Part };
}

export function hookSource({ client: { session } }: PluginInput): HookSource {
  return {
    runtime: "opencode",
    staysLoaded: true,
    extendsFileTools: true,
    async recall(id, tool) {
      const [info, messages] = await Promise.all([session.get({ path: { id } }), session.messages({ path: { id } })]);
      if (!info.data || !messages.data) return undefined;
      const parts = messages.data.flatMap((message) => message.parts);
      const last = parts.findLast((part) => part.tool === tool && part.state?.status === "completed");
      return { parent: info.data.parentID, input: last?.state?.input };
    },
  };
}

/** The plugin's functions that tell the host of each event, and act on its answers. */
export function eventHooks({ client, directory }: PluginInput, hear: Hear): object {
  const turns = new Map<string, Pick<Moment, "turn" | "model">>();
  const momentIn = (session: string): Moment => ({ session, agent: session, directory, ...turns.get(session) });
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

  return {
    async "chat.message"({ sessionID }: { sessionID: string }, { message }: { message: UserMessage }): Promise<void> {
      turns.set(sessionID, { turn: message.id, model: `${message.model.providerID}/${message.model.modelID}` });
    },
    async "tool.execute.before"({ tool, sessionID, callID }: PluginCall, { args }: { args?: Json }): Promise<void> {
      const call = { id: callID, tool, input: args ?? {} };
      const { refusal, notices } = await hear({ ...momentIn(sessionID), kind: "before-call", call });
      keep(sessionID, notices);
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
      if (type !== "session.idle") return;
      keep(sessionID, (await hear({ ...momentIn(sessionID), kind: "turn-end" })).notices);
      const message = take(sessionID).join("\n\n");
      if (message) await client.tui.showToast({ body: { message, variant: "warning" } });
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
