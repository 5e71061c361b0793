// A provider on loopback that speaks OpenAI's and Anthropic's protocols. It is a test's own code, not a model.

import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { afterAll } from "vitest";
import { type LoopbackServer, serveLoopback } from "../../base/system/loopback.ts";
import { streamStep } from "../../runtimes/chat-protocol.ts";
import { streamMessage } from "../../runtimes/messages-protocol.ts";
import { type ResponsesRequest, streamResponse } from "../../runtimes/responses-protocol.ts";
import type { ScriptStep } from "../../runtimes/script.ts";
import { objectsOf, textsOf } from "../../runtimes/transcripts/json.ts";

export const STAND_IN_MODEL = "stand-in/model";
export const STAND_IN_KEY = "sk-stand-in-0123456789";
const TOKENS = { input: 1000, output: 100 };

export interface ModelRequest {
  url?: string;
  headers: IncomingHttpHeaders;
  body: object;
  model: string;
  /** The system prompt, which holds the agent's. */
  system: string;
  /** The user's turns so far. */
  turns: string[];
  /** The last line of the first of them. A runtime may put words of its own before it. */
  prompt: string;
  /** How many steps the model has taken in this turn. */
  step: number;
  tools: string[];
  /** For faults: answer on this, and return nothing. */
  response: ServerResponse;
}

type Answer = Partial<ScriptStep> | undefined;

const servers: LoopbackServer[] = [];
afterAll(() => Promise.all(servers.map((server) => server.close())));

export const calling = (tool: string, input: Record<string, unknown>) => ({ calls: [{ tool, input }] });

export function refuse(
  response: ServerResponse,
  status: number,
  message: string,
  headers = {},
  type = "error",
): undefined {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify({ type: "error", error: { type, message } }));
}

/** `cost` is in dollars a million tokens; every step uses 1,000 in and 100 out. */
export async function standIn(
  answer: (request: ModelRequest) => Answer | Promise<Answer>,
  cost?: { input: number; output: number },
) {
  const requests: ModelRequest[] = [];
  const server = await serveLoopback<Body & ResponsesRequest>(async (body, response, { headers, url }) => {
    const isResponses = url?.includes("/responses");
    const request = { ...describe(isResponses ? asMessages(body) : body), url, body, headers, response };
    requests.push(request);
    const step = await answer(request);
    if (step && isResponses) streamResponse(response, { calls: [], ...step }, TOKENS);
    else if (step && url?.includes("/messages")) streamMessage(response, body.model, { calls: [], ...step }, TOKENS);
    else if (step) streamStep(response, { calls: [], ...step }, TOKENS);
  });
  servers.push(server);
  const provider = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: server.url, apiKey: STAND_IN_KEY },
    models: { model: { tool_call: true, limit: { context: 200_000, output: 8000 }, cost } },
  };
  /** `opencode` is for conduct.yaml. */
  return { url: server.url, requests, opencode: { provider: { "stand-in": provider } } };
}

type Content = string | { text?: string }[] | null | undefined;
interface Body {
  model: string;
  system?: Content;
  messages: { role: string; content: Content }[];
  tools?: { name?: string; function?: { name: string } }[];
}

function describe({ model, system, messages, tools = [] }: Body) {
  const textOf = (content: Content) =>
    typeof content === "string" ? content : (content ?? []).map(({ text }) => text ?? "").join("");
  const isTurn = ({ role, content }: Body["messages"][number]) => role === "user" && textOf(content) !== "";
  const turns = messages.filter(isTurn).map(({ content }) => textOf(content));
  return {
    model,
    turns,
    prompt: turns[0]?.trim().split("\n").at(-1) ?? "",
    system: [system, ...messages.filter(({ role }) => role === "system").map(({ content }) => content)]
      .map(textOf)
      .join("\n"),
    step: messages.slice(messages.findLastIndex(isTurn)).filter(({ role }) => role === "assistant").length,
    tools: tools.map((tool) => tool.function?.name ?? tool.name ?? ""),
  };
}

/** In the responses protocol, all that comes before the user's first words is instructions, whatever its role. */
function asMessages({ model, instructions, input, tools = [] }: ResponsesRequest): Body {
  const messages = input.flatMap(({ type, role, content }, index) => {
    const text = textsOf(content).join("\n");
    if (role === "developer" || /^(?:<environment_context>|# AGENTS\.md)/.test(text))
      return { role: "system", content: text };
    if (role === "user") return { role, content: text };
    // A sub-agent's task.
    const task = objectsOf(content).at(-1)?.encrypted_content;
    if (task && text.includes("NEW_TASK")) return { role: "user", content: task };
    const isAnswer = (item = {}) => item.role === "assistant" || `${item.type}`.endsWith("_call");
    return isAnswer({ type, role }) && !isAnswer(input[index - 1]) ? { role: "assistant", content: text } : [];
  });
  const offered = [...tools, ...input.flatMap((item) => objectsOf(item.tools))];
  return {
    model,
    system: instructions,
    messages,
    tools: offered.flatMap((tool) => tool.tools ?? tool).map(({ name, type }) => ({ name: name ?? type })),
  };
}
