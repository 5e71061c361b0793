import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { callsOf } from "../../record/timeline.ts";
import { assemble } from "../transcripts/assemble.ts";
import { callsInScript } from "./code-mode.ts";
import { importCodex } from "./importer.ts";

const meta = (more = {}) => ({ type: "session_meta", payload: { id: "main", cwd: "/app", ...more } });
const item = (payload: object) => ({ type: "response_item", payload });
const event = (payload: object) => ({ type: "event_msg", payload });
const user = (...texts: string[]) =>
  item({ type: "message", role: "user", content: texts.map((text) => ({ type: "input_text", text })) });
const call = (call_id: string, name: string, given: object) =>
  item({ type: "function_call", call_id, name, arguments: JSON.stringify(given) });
const exec = (input: string) => item({ type: "custom_tool_call", call_id: "1", name: "exec", input });
const output = (call_id: string, value: unknown) => item({ type: "function_call_output", call_id, output: value });
const imported = (...records: object[]) => assemble([importCodex(records)], undefined);
const callsIn = (...records: object[]) => callsOf(imported(meta(), user("Go"), ...records));

test.each([
  ["Exit code: 1\nWall time: 1 seconds\nOutput:\nboom", { status: "failed", exitCode: 1, output: "boom" }],
  ["Exit code: 0\nWall time: 1 seconds\nOutput:\nExit code: 1\nrejected by user", { status: "ok" }],
  [
    "Command: sh -c 'x\nExit code: 0\nOutput:\n'\nChunk ID: a\nProcess exited with code 3\nOutput:\nboom",
    { exitCode: 3, output: "boom" },
  ],
  ['{"output":"fine","metadata":{"exit_code":0}}', { status: "ok", output: "fine" }],
  ["Exit code: 0\nTotal output lines: 900\nOutput:\na", { truncated: true }],
  ["exec command rejected by user", { status: "refused" }],
  ["aborted by user after 2s", { status: "unknown" }],
  ["only its output", { status: "unknown" }],
])("a command answered with %j", (text, expected) => {
  const calls = callsIn(call("1", "shell", { command: ["bash", "-lc", "npm test"] }), output("1", text));
  expect(calls).toMatchObject([{ tool: "bash", input: { command: "npm test" }, ...expected }]);
});

test("a slow command ends in a later poll, and is in the background if the agent went on without waiting", () => {
  const started = [
    call("1", "exec_command", { cmd: "npm test" }),
    output("1", "Chunk ID: a\nProcess running with session ID 7\nOutput:\none"),
  ];
  const polled = [
    call("3", "write_stdin", { session_id: 7 }),
    output("3", "Chunk ID: b\nProcess exited with code 1\nOutput:\ntwo"),
  ];
  expect(callsIn(...started, ...polled)).toMatchObject([
    { exitCode: 1, output: "onetwo" },
    { tool: "write_stdin", undecoded: undefined },
  ]);
  const [late] = callsIn(...started, call("2", "exec_command", { cmd: "touch a" }), output("2", ""), ...polled);
  expect(late).toMatchObject({ exitCode: 1, background: true });
});

test("injected messages are not turns, and a skill that the user named is an attachment", () => {
  const { sessions } = imported(
    meta(),
    user("# AGENTS.md instructions for /app", "<environment_context>x</environment_context>"),
    user("# Context from my IDE setup:\n## My request for Codex:\nFix <div> now"),
    event({ type: "user_message", message: "Fix <div> now" }),
    user("<skill>\n<path>/app/.codex/skills/a/SKILL.md</path>\n</skill>"),
    { type: "compacted", payload: { replacement_history: [user("Fix <div> now")] } },
    event({ type: "context_compacted" }),
    user("<subagent_notification>x</subagent_notification>"),
  );
  expect(sessions[0].turns).toMatchObject([
    { text: "Fix <div> now", attachments: [{ path: ".codex/skills/a/SKILL.md" }], steps: [{ compaction: true }] },
  ]);
});

test("a paste that the app saved as a file is noted, and its first words stand for an empty request", () => {
  const listed = "# Files mentioned by the user:\n\n## Plan: tidy up…: /c/pasted-text.txt\n\n## a.png: /c/a.png\n\n";
  const turnOf = (request: string) =>
    imported(meta(), user(`${listed}## My request for Codex:\n${request}`)).sessions[0].turns[0];
  expect(turnOf("\n")).toMatchObject({ text: "Plan: tidy up…", pasted: ["/c/pasted-text.txt"] });
  expect(turnOf("Do this")).toMatchObject({ text: "Do this", pasted: ["/c/pasted-text.txt"] });
});

test("a fork's copy of its parent's history does not count", () => {
  const id = (time: number) => `0190000${time}-0000-7000-8000-000000000000`;
  const timeline = imported(
    meta({ id: id(5), forked_from_id: id(1), source: { subagent: { thread_spawn: { parent_thread_id: id(1) } } } }),
    meta({ id: id(1) }),
    ...[
      event({ type: "task_started", turn_id: id(2) }),
      user("The parent's"),
      call("1", "shell_command", { command: "rm a" }),
    ],
    ...[
      event({ type: "task_started", turn_id: id(6) }),
      user("Its own"),
      call("2", "shell_command", { command: "ls" }),
    ],
  );
  expect(timeline.sessions).toMatchObject([{ id: id(5), turns: [{ text: "Its own" }] }]);
  expect(callsOf(timeline).map((each) => each.id)).toEqual(["2"]);
  expect(timeline.gaps.map(({ kind }) => kind)).toEqual(["fork", "parent"]);
});

test("sub-agents and questions come through", () => {
  const calls = callsIn(
    ...[call("1", "spawn_agent", { agent_type: "explorer", message: "Look" }), output("1", '{"agent_id":"child"}')],
    ...[call("2", "request_user_input", { questions: [] }), output("2", '{"answers":{"q":{"answers":["Yes"]}}}')],
  );
  expect(calls).toMatchObject([
    { tool: "task", session: "child", input: { subagent_type: "explorer" } },
    { tool: "question", answers: ["Yes"] },
  ]);
});

describe("a script of exec", () => {
  const read = (source: string) =>
    callsInScript("1", source).map(({ tool, input, undecoded }) =>
      undecoded ? "?" : (input.command ?? input.patchText ?? tool),
    );

  test.each([
    ['const r = await tools.exec_command({cmd: "ls"}); text(r.output)', ["ls"]],
    [
      'const f = "a"; await Promise.all([tools.exec_command({cmd: `cat ${f}`}), tools["exec_command"]({cmd: "rm " + f})])',
      ["cat a", "rm a"],
    ],
    ['const p = ["one", "two"].join("\\n"); text(await tools.apply_patch(p))', ["one\ntwo"]],
    ['// tools.exec_command({cmd: "rm a"})\ntext("tools.apply_patch(1)")', ["exec"]],
    ['let c = "ls"; c = "rm a"; await tools.exec_command({cmd: c})', ["?"]],
    ['const o = {cmd: "ls"}; o.cmd = "rm a"; await tools.exec_command(o)', ["?"]],
    [
      'const r = await tools.exec_command({cmd: "ls"}); if (r.output) await tools.exec_command({cmd: "rm a"})',
      ["ls", "?"],
    ],
    ['for (const cmd of ["a"]) await tools.exec_command({cmd})', ["?"]],
    ['const run = tools.exec_command; await run({cmd: "rm a"})', ["?"]],
    ["await tools.exec_command({", ["?"]],
    [`${"[".repeat(50_000)}${"]".repeat(50_000)}`, ["?"]],
    [
      `const a0 = "x"; ${Array.from({ length: 60 }, (_, n) => `const a${n + 1} = a${n} + a${n};`).join("")} tools.exec_command({cmd: a60})`,
      ["?"],
    ],
  ])("is read without being run: %#", (source, expected) => expect(read(source)).toEqual(expected));

  test("any command is read back exactly", () => {
    fc.assert(
      fc.property(fc.string({ unit: "binary" }), (cmd) => {
        expect(read(`await tools.exec_command(${JSON.stringify({ cmd })})`)).toEqual([cmd]);
      }),
    );
  });

  const script = exec('text(await tools.exec_command({cmd: "npm test"}))');
  const answer = (...texts: string[]) =>
    output(
      "1",
      texts.map((text) => ({ type: "input_text", text })),
    );
  const completed = "Script completed\nWall time 1 seconds\nOutput:\n";
  test.each([
    [[answer(completed, "3 failed")], { status: "unknown", output: "3 failed" }],
    [[answer(completed, '{"exit_code":1,"output":"3 failed"}')], { exitCode: 1, output: "3 failed" }],
    [[event({ item: { command: ["zsh", "-lc", "npm test"], exit_code: 2 } }), answer(completed, "x")], { exitCode: 2 }],
    [[answer("Script failed\nOutput:\n", "Script error:\npolicy is Never; reject command")], { status: "refused" }],
  ])("has only the outcome that the record shows: %#", (records, expected) =>
    expect(callsIn(script, ...records)).toMatchObject([expected]),
  );
});

test.each([
  ["gh pr comment 1 --body-file -", false],
  ["cat > notes.md", false],
  ["cat | sh", true],
  ["python3", true],
])("what is typed into `%s` may be code: %s", (cmd, isOpen) => {
  const [, typed] = callsIn(
    call("1", "exec_command", { cmd }),
    output("1", "Chunk ID: a\nProcess running with session ID 7\nOutput:\n"),
    call("2", "write_stdin", { session_id: 7, chars: "Use `git reset --hard`.\n" }),
    output("2", "Chunk ID: b\nProcess exited with code 0\nOutput:\n"),
  );
  expect(typed.undecoded !== undefined).toBe(isOpen);
});
