// The part of OpenAI's responses protocol that a model on loopback needs.
import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import type { Json } from "./transcripts/json.ts";

export interface ResponsesRequest {
  model: string;
  instructions?: string;
  /** The whole conversation so far. */
  input: Json[];
  tools?: Json[];
}

/** A call by the runtime's own name. A tool that takes plain text is given text. */
export interface ResponseCall {
  tool: string;
  input: Json | string;
  namespace?: string;
}

/** Streams one model step as the answer to a request. */
export function streamResponse(
  response: ServerResponse,
  { say, calls }: { say?: string; calls: ResponseCall[] },
  { input, output, cached = 0 }: { input: number; output: number; cached?: number },
): void {
  const items = [
    ...(say ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text: say }] }] : []),
    ...calls.map((call) => ({
      call_id: `call_${randomUUID().replaceAll("-", "")}`,
      name: call.tool,
      namespace: call.namespace,
      ...(typeof call.input === "string"
        ? { type: "custom_tool_call", input: call.input }
        : { type: "function_call", arguments: JSON.stringify(call.input) }),
    })),
  ];
  const id = `resp_${randomUUID()}`;
  const usage = {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cached },
    output_tokens: output,
    total_tokens: input + output,
  };
  const events = [
    { type: "response.created", response: { id } },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id, usage } },
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
}
