import type { IncomingMessage, ServerResponse } from "node:http";
import { type MessagesRequest, streamMessage } from "../messages-protocol.ts";
import type { ScriptStep } from "../script.ts";
import { SUMMARY } from "../script-cursors.ts";
import { ScriptServer } from "../script-server.ts";
import type { SentRequest } from "../setup-contents.ts";
import { objectsOf, textsOf } from "../transcripts/json.ts";
import { inClaudeWords, type ScriptPlace } from "./script-calls.ts";

/** Claude Code's tools and guards depend on the model's name, so the script always goes by this one. */
export const SCRIPTED_MODEL = "claude-opus-5-6";
/** Enough to make it compact, and too little to make it give up. */
const NEARLY_FULL_CONTEXT = 990_000;
/** A request for a summary still offers the tools. Only these words tell it from a step. */
const ASKS_FOR_SUMMARY = "CRITICAL: Respond with TEXT ONLY.";
/** A project's hook may put a question to the model, which is no step of the script. */
const ASKS_FOR_HOOK = /^You are (?:evaluating|verifying) [^.]* in Claude Code\./;
const HOOK_PASSES = { ok: true, reason: "The scripted model lets every hook pass." };
const ANSWERING_TOOL = "StructuredOutput";

export class ScriptedModel extends ScriptServer<MessagesRequest, ScriptPlace, string> {
  protected addressAt(url: string): string {
    return url;
  }

  protected answer(request: MessagesRequest, response: ServerResponse, { headers, url = "" }: IncomingMessage): void {
    if (!/\/messages(?:\?|$)/.test(url)) throw new Error(`The scripted model does not serve ${url}`);
    const agent = headers["x-claude-code-agent-id"];
    const step = this.#next(String(headers["x-claude-code-session-id"]), agent && String(agent), request);
    streamMessage(response, request.model, step, { input: step.compact ? NEARLY_FULL_CONTEXT : 0, output: 0 });
  }

  /** Claude Code puts instruction files and the list of skills among the messages, around the user's own words. */
  protected sentIn(request: MessagesRequest): SentRequest {
    const asides = request.messages.flatMap(({ role, content }) =>
      textsOf(content).filter((text) => role === "system" || text.startsWith("<system-reminder>")),
    );
    return {
      system: [...textsOf(request.system), ...asides].join("\n"),
      tools: (request.tools ?? []).map((tool) => ({ name: tool.name, definition: JSON.stringify(tool) })),
    };
  }

  #next(session: string, agent: string | undefined, request: MessagesRequest): ScriptStep {
    const loaded = this.loaded(session);
    if (textsOf(request.system).some((text) => ASKS_FOR_HOOK.test(text)))
      return request.tools?.some(({ name }) => name === ANSWERING_TOOL)
        ? { calls: [{ tool: ANSWERING_TOOL, input: HOOK_PASSES }] }
        : { say: JSON.stringify(HOOK_PASSES), calls: [] };
    loaded.first ??= request;
    const { content } = request.messages.findLast(({ role }) => role === "user") ?? {};
    const said = textsOf(content).at(-1);
    if (said?.startsWith(ASKS_FOR_SUMMARY)) return { say: `<summary>${SUMMARY}</summary>`, calls: [] };
    const prompt = objectsOf(content).some(({ type }) => type === "tool_result") ? undefined : said;
    const step = agent ? this.cursors.next(agent, { parent: session, prompt }) : this.cursors.next(session);
    return { ...step, calls: step.calls.map((call) => inClaudeWords(call, loaded.place)) };
  }
}
