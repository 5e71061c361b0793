// Orders of events that are hard to bring about on a real runtime. conformance/intents.e2e.test.ts has the usual ones.
import { expect, test } from "vitest";
import { Workday } from "../dev/testing/workday.ts";
import { LEDGER_FILE } from "../intent/folder.ts";
import { commandAdapter as claudeCode } from "../runtimes/claude-code/hook-adapter.ts";
import { commandAdapter as codex } from "../runtimes/codex/hook-adapter.ts";
import { eventKind, hookOutput, readEvent } from "../runtimes/hooks/command.ts";
import { readFlags } from "../runtimes/hooks/flags.ts";
import { createHost } from "./host.ts";

async function start(adapter = claudeCode) {
  const day = await Workday.start();
  const setting = { root: day.root, source: { runtime: "any" }, options: readFlags([]).options };
  const send = async (hook_event_name, call, more = {}) => {
    const input = { hook_event_name, session_id: "s", [adapter.turnField]: "1", ...call, ...more };
    return hookOutput(hook_event_name, await createHost(setting)(readEvent(input, eventKind(input), adapter)));
  };
  await send("PostToolUse", { tool_name: "mcp__intents__select_active_intent", tool_input: { intent_id: "SRC" } });
  return { day, send };
}
const write = (file_path) => ({ tool_name: "Write", tool_use_id: file_path, tool_input: { file_path } });
const bash = (command) => ({ tool_name: "Bash", tool_use_id: command, tool_input: { command } });

test("a choice belongs to its session", async () => {
  const { send } = await start();
  expect(await send("PreToolUse", write("src/a.ts"))).toEqual({});
  expect(JSON.stringify(await send("PreToolUse", write("src/a.ts"), { session_id: "other" }))).toMatch(
    /deny.*no-intent/,
  );
});

test("calls that overlap are each recorded", async () => {
  const { day, send } = await start();
  const calls = [write("src/a.ts"), write("src/b.ts")];
  await Promise.all(calls.map((call) => send("PreToolUse", call)));
  day.project.write({ "src/a.ts": "x", "src/b.ts": "x" });
  await Promise.all(calls.map((call) => send("PostToolUse", call)));
  expect((await day.recorded()).sort()).toEqual(["src/a.ts", "src/b.ts"]);
});

test("a call that the user refused hides no later change, and is not blamed for the user's own", async () => {
  const { day, send } = await start();
  await send("PreToolUse", write("src/a.ts"));
  await send("PreToolUse", bash("./gen"));
  day.project.write({ "src/a.ts": "made" });
  await send("PostToolUse", bash("./gen"));
  await send("PreToolUse", bash("./refused"));
  day.project.write({ "src/b.ts": "mine" });
  await send("Stop");
  expect(await day.recorded()).toEqual(["src/a.ts"]);
});

test("records that were set aside for a refused command are back when the turn ends", async () => {
  const { day, send } = await start();
  await day.write("src/a.ts", "x");
  await send("PreToolUse", bash("git stash"));
  expect(day.project.read(LEDGER_FILE)).not.toContain("src/a.ts");
  await send("Stop");
  expect(day.project.read(LEDGER_FILE)).toContain("src/a.ts");
});

test("a record names the model that the hook was told of before the call", async () => {
  const { day, send } = await start();
  await send("PreToolUse", write("src/a.ts"), { model: "acme-large" });
  day.project.write({ "src/a.ts": "x" });
  await send("PostToolUse", write("src/a.ts"));
  expect(day.project.read(LEDGER_FILE)).toContain('"model_id":"acme-large"');
});

test.each([
  ["the end of the turn", "Stop", undefined, /^{"systemMessage":.*docs\/d\.md/],
  ["a call that is refused", "PreToolUse", bash("touch README.md"), /"deny".*README\.md.*docs\/d\.md/],
])("a stray change by a call with no after-hook is told at %s", async (_, name, call, output) => {
  const { day, send } = await start(codex);
  await send("PreToolUse", { tool_name: "mcp__notes__save", tool_use_id: "1", tool_input: {} });
  day.project.write({ "docs/d.md": "stray" });
  expect(JSON.stringify(await send(name, call))).toMatch(output);
});

test("a listener starts only when concerned, and its fault blocks a call only if it says so", async () => {
  const broken = (title, blocksOnFault, tool) => ({
    title,
    blocksOnFault,
    concerns: ({ call }) => call.tool === tool,
    start: () => Promise.reject(new Error("torn")),
  });
  const hear = createHost({}, [broken("Lenient", false, "bash"), broken("Strict", true, "write")]);
  const before = (tool) => hear({ kind: "before-call", call: { tool } });
  expect(await before("read")).toMatchObject({ notices: [] });
  expect(await before("bash")).toMatchObject({ notices: [expect.stringMatching(/^Lenient failed.*torn/)] });
  expect(await before("write")).toMatchObject({ refusal: expect.stringMatching(/^Strict failed.*torn/), notices: [] });
});
