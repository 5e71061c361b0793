// What the conformance suite needs to know of each runtime to stand in for its provider.
import { once } from "node:events";
import { createServer } from "node:net";
import { describe, test } from "vitest";
import { RUNTIMES } from "../../runtimes/index.ts";
import { lacksRuntime } from "./programs.ts";
import { scenarios, TestProject } from "./project.ts";
import { calling, STAND_IN_KEY, STAND_IN_MODEL } from "./stand-in.ts";

const PROVIDERS = {
  opencode: {
    model: STAND_IN_MODEL,
    keyVariable: "STAND_IN_API_KEY",
    reach: ({ opencode }) => ({
      settings: JSON.parse(JSON.stringify(opencode).replace(STAND_IN_KEY, "{env:STAND_IN_API_KEY}")),
    }),
    running: (command) => calling("bash", { command }),
    delegating: (prompt) => calling("task", { subagent_type: "coder", description: "work", prompt }),
    firstEvent: { choices: [{ index: 0, delta: { content: "I will" } }] },
  },
  "claude-code": {
    model: "claude-sonnet-4-5",
    keyVariable: "ANTHROPIC_API_KEY",
    reach: ({ url }) => ({ baseURL: url }),
    running: (command) => calling("Bash", { command }),
    delegating: (prompt) => calling("Agent", { subagent_type: "coder", description: "work", prompt }),
    firstEvent: { type: "message_start", message: { id: "msg_1", role: "assistant", content: [], usage: {} } },
  },
  codex: {
    model: "gpt-6.2-sol",
    keyVariable: "OPENAI_API_KEY",
    reach: ({ url }) => ({ baseURL: url }),
    running: (cmd) => calling("exec_command", { cmd, yield_time_ms: 30_000 }),
    delegating: (message) => ({
      calls: [
        { tool: "spawn_agent", namespace: "collaboration", input: { task_name: "work", message, fork_turns: "none" } },
      ],
    }),
    firstEvent: { type: "response.created", response: { id: "resp_1" } },
  },
};

/** A proxy that lets nothing through, and the variables that send every request for the network to it. */
export async function blockedNetwork() {
  const requests: string[] = [];
  const proxy = createServer((socket) =>
    socket.on("error", () => {}).once("data", (data) => requests.push(String(data)) && socket.end()),
  );
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${proxy.address().port}`;
  return { requests, env: { HTTP_PROXY: url, HTTPS_PROXY: url, http_proxy: url, https_proxy: url } };
}

const { env: OFFLINE } = await blockedNetwork();

function conforming(runtime: string) {
  const provider = PROVIDERS[runtime];
  return {
    ...provider,
    runtime,
    /** A project whose real model is this stand-in. */
    projectOn: (standIn, byId, config = {}) =>
      TestProject.withAgents({
        "conduct.yaml": {
          runtime,
          agent: "openagent",
          model: provider.model,
          runtimes: { [runtime]: provider.reach(standIn) },
          ...config,
        },
        ...scenarios(byId),
      }),
    /** Options of `TestProject.start`, without and with a made-up key. */
    keyless: { env: OFFLINE },
    keyed: { env: { ...OFFLINE, [provider.keyVariable]: STAND_IN_KEY } },
  };
}

/** Declares the same tests for each runtime that is installed. */
export function onEachRuntime(declare: (runtime: ReturnType<typeof conforming>) => void) {
  describe.each(RUNTIMES.map(({ name }) => name))("%s", (name) => {
    if (lacksRuntime(name)) test.skip("is not installed");
    else declare(conforming(name));
  });
}
