// Codex tells the harness of each call before it runs, through a hook that calls a tool of an MCP server. That spares
// a process for each call. The server lists no tools, so the model cannot call it.

import { randomBytes } from "node:crypto";
import { type LoopbackServer, serveLoopback } from "../../base/system/loopback.ts";
import { hookOutput } from "../hooks/command.ts";
import { type McpServer, respondOverHttp } from "../mcp.ts";
import { type Json, objectOf } from "../transcripts/json.ts";
import { TRIAL_OVER } from "../turns.ts";

export const HOOK_SERVER = "conduct";

/** A call that is about to run, as a hook sees it. */
export interface HookedCall {
  thread: string;
  id: string;
  name: string;
  input: unknown;
  /** A command's working folder. */
  cwd: string;
}

export class CallHook {
  readonly token = randomBytes(24).toString("hex");
  /** By the id of the user's thread. Each returns why a call is refused, if it is. */
  readonly listeners = new Map<string, (call: HookedCall) => Promise<string | undefined>>();
  #server?: LoopbackServer;

  /** Starts it, and returns the settings that make Codex use it. */
  async start(): Promise<Json> {
    const server: McpServer = { name: HOOK_SERVER, tools: [], call: (params) => this.#answer(params) };
    this.#server = await serveLoopback<Json>(async (message, response, { url }) => {
      if (url !== `/${this.token}`) throw new Error("Not found");
      await respondOverHttp(server, message, response);
    });
    const fields = { session: "session_id", id: "tool_use_id", name: "tool_name", input: "tool_input", cwd: "cwd" };
    const input = Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, `\${${field}}`]));
    const hook = { type: "mcp_tool", server: HOOK_SERVER, tool: "before_call", input, onFailure: "block" };
    return {
      mcp_servers: { [HOOK_SERVER]: { url: `${this.#server.url}/${this.token}`, required: true } },
      hooks: { PreToolUse: [{ hooks: [hook] }] },
    };
  }

  async stop(): Promise<void> {
    await this.#server?.close();
  }

  async #answer({ arguments: given, _meta }: Json): Promise<{ text: string }> {
    const { session, id, name, input, cwd } = objectOf(given);
    const call = { thread: `${objectOf(_meta).threadId}`, id: `${id}`, name: `${name}`, input, cwd: `${cwd}` };
    const listener = this.listeners.get(`${session}`);
    const refusal = listener ? await listener(call) : TRIAL_OVER;
    return { text: JSON.stringify(hookOutput("PreToolUse", { refusal })) };
  }
}
