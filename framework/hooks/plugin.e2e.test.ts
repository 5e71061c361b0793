// The plugin as people use it every day: real OpenCode, one line in opencode.json, and none of the harness.

import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { git } from "../base/files/git.ts";
import { shippedFile } from "../base/files/shipped.ts";
import { serveLoopback } from "../base/system/loopback.ts";
import { NO_MODEL_LIST, TestProject, tempFolder } from "../dev/testing/project.ts";
import { INTENTS_FILE, LEDGER_FILE } from "../intent/folder.ts";
import { TraceLogger } from "../intent/index.ts";
import { isFileTool } from "../record/tools.ts";
import { streamStep } from "../runtimes/chat-protocol.ts";
import { toSession } from "../runtimes/opencode/messages.ts";
import { SCRIPTED_MODELS, ScriptedModel } from "../runtimes/opencode/scripted-model.ts";
import { OpenCodeServer } from "../runtimes/opencode/server.ts";

const PLUGIN = "./node_modules/agent-conduct";
const model = new ScriptedModel();
let server: OpenCodeServer;
let providers: Record<string, unknown>;

beforeAll(async () => {
  providers = await model.start();
  const config = { provider: providers, model: "scripted/script", enabled_providers: ["scripted", "recorder"] };
  server = new OpenCodeServer({
    home: join(tempFolder(), "home"),
    config,
    environment: { PATH: process.env.PATH, ...NO_MODEL_LIST },
  });
});
afterAll(() => Promise.all([server.stop(), model.stop()]));

async function open(plugin, { folder = ".", repository = true } = {}) {
  const project = new TestProject({
    "opencode.json": JSON.stringify({ plugin }),
    ".gitignore": "node_modules\n",
    [INTENTS_FILE]: [{ id: "A", scope: ["src"] }],
    "src/a.ts": "a\n",
  });
  mkdirSync(project.path("node_modules"));
  symlinkSync(shippedFile("."), project.path(PLUGIN));
  if (repository) await git(project.root, ["init", "--quiet"]);
  const client = await server.client(project.path(folder));
  const start = async () => (await client.session.create({ title: "Test" })).data.id;
  /** Plays one turn, a call a step, and returns its calls. */
  const play = async (sessionID, ...calls) => {
    model.load(
      sessionID,
      calls.map(([tool, input]) => ({ calls: [{ tool, input }] })),
    );
    await client.session.prompt({ sessionID, parts: [{ type: "text", text: "Go." }] }, { throwOnError: true });
    const { data: messages } = await client.session.messages({ sessionID });
    const { turns } = toSession({ info: { id: sessionID }, messages }, project.root);
    return turns.at(-1).steps.flatMap((step) => step.calls);
  };
  return { project, client, start, play, records: () => new TraceLogger(project.root).getTracesByIntent("A") };
}

const select = ["select_active_intent", { intent_id: "A" }];
const write = (filePath) => ["write", { filePath, content: "x\n", mutation_class: "AST_REFACTOR" }];
const statuses = (calls) => calls.map(({ status }) => status);

test("one line turns it on; the choice belongs to the session, and outlives a restart", async () => {
  const { project, client, start, play, records } = await open([PLUGIN], { folder: "src" });
  const [first, second] = [await start(), await start()];
  const calls = await play(first, write("b.ts"), select, write("b.ts"), write("../README.md"));
  expect(statuses(calls)).toEqual(["failed", "ok", "ok", "failed"]);
  expect(calls[0].output).toContain("Call select_active_intent");
  expect(statuses(await play(second, write("c.ts")))).toEqual(["failed"]);

  await client.instance.dispose();
  expect(statuses(await play(first, write("d.ts")))).toEqual(["ok"]);
  project.write({ [INTENTS_FILE]: [{ id: "A", scope: ["src"], status: "COMPLETED" }] });
  expect((await play(first, write("e.ts")))[0].output).toContain("A is COMPLETED");
  expect(await records()).toMatchObject([
    { model: "scripted/script", files: [{ path: "src/b.ts" }] },
    { files: [{ path: "src/d.ts" }] },
  ]);
});

test("outside git, in warn mode, calls run with a warning unless they are always allowed", async () => {
  const options = { mode: "warn", alwaysAllow: [".tmp/**", "ls"] };
  const { project, start, play, records } = await open([[PLUGIN, options]], { repository: false });
  const calls = await play(await start(), ["bash", { command: "ls" }], write(".tmp/a"), write("src/b.ts"), select, [
    "bash",
    { command: "echo x > README.md" },
  ]);
  expect(calls.map(({ output }) => /Intent warning \((.*?)\)/.exec(output)?.[1])).toEqual([
    undefined,
    undefined,
    "no-intent-selected",
    undefined,
    "scope-violation",
  ]);
  expect(project.read("README.md")).toBe("x\n");
  expect(await records()).toMatchObject([{ files: [{ path: "README.md" }] }]);
});

test("a mistyped option stops changes, and does not unload the plugin in silence", async () => {
  const { project, start, play } = await open([[PLUGIN, { mdoe: "warn" }]]);
  const calls = await play(await start(), select, write("src/b.ts"));
  expect(calls[1]).toMatchObject({ status: "failed", output: expect.stringContaining('Did you mean "mode"?') });
  expect([existsSync(project.path("src/b.ts")), existsSync(project.path(LEDGER_FILE))]).toEqual([false, false]);
});

test("in a clone without the package, only the install may run, and once it is there the gatekeeper decides", async () => {
  const { project, client, start, play } = await open([]);
  rmSync(project.path(PLUGIN));
  await project.conduct("init", "--intents");
  await client.instance.dispose();
  const [refused, install] = await play(await start(), write("src/b.ts"), ["bash", { command: "npm ci --version" }]);
  expect([refused.output, install.status]).toEqual([expect.stringContaining("Run npm ci"), "ok"]);

  symlinkSync(shippedFile("."), project.path(PLUGIN));
  await client.instance.dispose();
  expect(statuses(await play(await start(), select, write("src/b.ts")))).toEqual(["ok", "ok"]);
});

test("a ledger that cannot be written is reported to the model", async () => {
  const { project, start, play } = await open([PLUGIN]);
  mkdirSync(project.path(LEDGER_FILE));
  const [selected, written] = await play(await start(), select, write("src/b.ts"));
  expect(selected.output).toContain("The history cannot be shown");
  expect(written.output).toContain(`is not recorded in ${LEDGER_FILE}`);
});

test("the file tools are offered with every parameter that OpenCode gives them, and the intent's", async () => {
  const offered = {};
  const provider = await serveLoopback(({ tools }, response) => {
    for (const { function: tool } of tools) if (isFileTool(tool.name)) offered[tool.name] = tool.parameters;
    streamStep(response, { say: "Done.", calls: [] }, { input: 0, output: 0 });
  });
  const shapes = async (plugin) => {
    const { project, client, start } = await open(plugin);
    const { scripted } = providers;
    const recorder = { ...scripted, options: { ...scripted.options, baseURL: provider.url } };
    project.write({ "opencode.json": JSON.stringify({ plugin, provider: { recorder } }) });
    for (const modelID of Object.values(SCRIPTED_MODELS)) {
      const parts = [{ type: "text", text: "Go." }];
      await client.session.prompt({ sessionID: await start(), parts, model: { providerID: "recorder", modelID } });
    }
    return Object.entries(offered).flatMap(([tool, { properties, required }]) =>
      Object.entries(properties).map(
        ([name, { type }]) => `${tool} ${name}${required.includes(name) ? "" : "?"}: ${type}`,
      ),
    );
  };
  const [plain, extended] = [await shapes([]), await shapes([PLUGIN])];
  await provider.close();
  const added = ["write", "edit", "apply_patch"].flatMap((tool) =>
    ["intent_id?", "mutation_class", "req_id?"].map((name) => `${tool} ${name}: string`),
  );
  expect(extended.sort()).toEqual([...plain, ...added].sort());
});
