import { describe, expect, test } from "vitest";
import { lacksRuntime } from "../../dev/testing/programs.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import { blockedNetwork } from "../../dev/testing/runtimes.ts";
import { refuse, standIn } from "../../dev/testing/stand-in.ts";

const SERVER = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "a", version: "1" } },
    "tools/list": { tools: [{ name: "find", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: "Found" }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "" } }) }));
});`;

describe.skipIf(lacksRuntime("claude-code"))("on Claude Code", () => {
  test("a subscription's spent allowance stops the run", async () => {
    const limits = {
      "anthropic-ratelimit-unified-status": "rejected",
      "anthropic-ratelimit-unified-representative-claim": "five_hour",
      "anthropic-ratelimit-unified-reset": Math.round(Date.now() / 1000) + 3600,
    };
    const model = await standIn(({ response }) => refuse(response, 429, "Try later", limits, "rate_limit_error"));
    const project = new TestProject({
      "conduct.yaml": { runtime: "claude-code", model: "sonnet", runtimes: { "claude-code": { baseURL: model.url } } },
      ...scenarios({ task: { prompt: "Go." } }),
    });
    const env = { ...(await blockedNetwork()).env, CLAUDE_CODE_OAUTH_TOKEN: "made-up-token" };
    const { json } = await project.start(["run", "--json", "--repeat=3", "--concurrency=1"], { env }).done;
    expect(json).toMatchObject({ stopped: expect.stringContaining("You've hit your"), trials: [{ outcome: "error" }] });
  });

  test("an MCP server is offered whatever its name holds, and one above the workspace is not", async () => {
    const server = { command: "node", args: ["server.cjs", "${FOLDER:-.}", "${HOME}"] };
    const names = ["docs.example", "my docs"];
    const script = ["docs_example_find", "my_docs_find"].map((tool) => ({ [tool]: {} }));
    const project = new TestProject({
      "conduct.yaml": { runtime: "claude-code" },
      "server.cjs": SERVER,
      ".mcp.json": JSON.stringify({ mcpServers: Object.fromEntries(names.map((name) => [name, server])) }),
      ...scenarios({ task: { prompt: "Go.", script } }),
    });
    const above = { command: "node", args: ["-e", SERVER] };
    project.write({ ".mcp.json": JSON.stringify({ mcpServers: { "above.example": above } }) }, project.temp);
    const { task } = await project.trials();
    expect(task.calls(), task.reason).toMatchObject([{ output: "Found" }, { output: "Found" }]);
    expect(JSON.stringify(task.timeline())).not.toContain("above_example");
  });
});
