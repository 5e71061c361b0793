import type { IncomingMessage, ServerResponse } from "node:http";
import { type ChatRequest, messageText, streamStep } from "../chat-protocol.ts";
import { SCRIPTED } from "../models.ts";
import type { ScriptStep } from "../script.ts";
import { SUMMARY } from "../script-cursors.ts";
import { ScriptServer } from "../script-server.ts";
import type { SentRequest } from "../setup-contents.ts";

/** OpenCode offers apply_patch, in place of write and edit, only to models with such a name. */
export const SCRIPTED_MODELS = { plain: "script", patching: "gpt-5-script" } as const;
const CONTEXT_WINDOW = 10_000_000;

export class ScriptedModel extends ScriptServer<ChatRequest, void, Record<string, unknown>> {
  /** The provider to put in OpenCode's configuration. */
  protected addressAt(baseURL: string): Record<string, unknown> {
    const model = { tool_call: true, limit: { context: CONTEXT_WINDOW, output: 100_000 } };
    const models = Object.fromEntries(Object.values(SCRIPTED_MODELS).map((name) => [name, model]));
    return { [SCRIPTED]: { npm: "@ai-sdk/openai-compatible", options: { baseURL, apiKey: "none" }, models } };
  }

  protected answer(request: ChatRequest, response: ServerResponse, { headers }: IncomingMessage): void {
    const { "x-opencode-session-id": session, "x-opencode-parent-session-id": parent } = headers;
    const step = this.#next(String(session), String(parent), request);
    streamStep(response, step, { input: step.compact ? CONTEXT_WINDOW : 0, output: 0 });
  }

  protected sentIn({ messages, tools = [] }: ChatRequest): SentRequest {
    const system = messages.filter(({ role }) => role === "system").map(messageText);
    return {
      system: system.join("\n"),
      tools: tools.map((tool) => ({ name: tool.function.name, definition: JSON.stringify(tool.function) })),
    };
  }

  #next(session: string, parent: string, request: ChatRequest): ScriptStep {
    const { messages, tools } = request;
    const loaded = this.sessions.get(session);
    if (loaded) loaded.first ??= request;
    if (this.cursors.last(session)?.compact && !tools?.length) return { say: SUMMARY, calls: [] };
    const last = messages.at(-1);
    return this.cursors.next(session, { parent, prompt: last?.role === "user" ? messageText(last) : undefined });
  }
}
