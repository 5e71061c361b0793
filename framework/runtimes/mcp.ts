// The server's side of MCP, for servers that offer only tools. docs/architecture.md says why this is not the SDK.
import type { ServerResponse } from "node:http";
import { lookUp } from "../record/timeline.ts";
import { type Json, objectOf } from "./transcripts/json.ts";

const METHOD_NOT_FOUND = -32601;

export interface McpServer {
  name: string;
  /** What `tools/list` shows. */
  tools: Json[];
  /** Gets the `params` of `tools/call`. */
  call(params: Json): Promise<{ text: string; isError?: boolean }>;
}

/** The response to one JSON-RPC message. Only a request has one. */
export async function answerMcp(server: McpServer, { id, method, params }: Json): Promise<Json | undefined> {
  if (id === undefined || typeof method !== "string") return undefined;
  const result = await resultFor(server, method, objectOf(params));
  const answer = result ? { result } : { error: { code: METHOD_NOT_FOUND, message: "Method not found" } };
  return { jsonrpc: "2.0", id, ...answer };
}

export async function respondOverHttp(server: McpServer, message: Json, response: ServerResponse): Promise<void> {
  const answer = await answerMcp(server, message);
  if (answer) response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(answer));
  else response.writeHead(202).end();
}

async function resultFor({ name, tools, call }: McpServer, method: string, params: Json): Promise<Json | undefined> {
  if (method === "tools/call") {
    const { text, isError } = await call(params);
    return { content: [{ type: "text", text }], isError };
  }
  const { protocolVersion } = params;
  const results: Record<string, Json> = {
    initialize: { protocolVersion, capabilities: { tools: {} }, serverInfo: { name, version: "1" } },
    ping: {},
    "tools/list": { tools },
    // Codex lets the model list every server's resources, whatever the server says it has.
    "resources/list": { resources: [] },
    "resources/templates/list": { resourceTemplates: [] },
  };
  return lookUp(results, method);
}
