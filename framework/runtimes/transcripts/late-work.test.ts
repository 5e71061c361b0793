// Work that goes on beside the agent's own steps, from the runtimes' records to a verdict.
import { expect, test } from "vitest";
import { jsonLines } from "../../dev/bench/transcripts.ts";
import { TestProject } from "../../dev/testing/project.ts";
import { expectations } from "../../dev/testing/timeline.ts";
import { judge } from "../../rules/judge.ts";
import { importTranscripts } from "./index.ts";

const GREEN = {
  id: "green",
  every: { command: "git commit*" },
  precededBy: { command: "npm test*", ok: true },
  since: { changes: "**" },
  within: "session",
};
const at = (second) => new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();

function findingsIn(files: Record<string, object[]>) {
  const project = new TestProject(
    Object.fromEntries(Object.entries(files).map(([path, records]) => [path, jsonLines(records.flat())])),
  );
  const timelines = [];
  for (const { timeline } of importTranscripts([project.root])) timelines.push(timeline);
  expect(timelines).toHaveLength(1);
  return judge(timelines[0], expectations({ rules: ["green"], userRules: [GREEN] })).violations.map(({ type }) => type);
}

const record = (type, second, content, more = {}) => ({
  type,
  sessionId: "s",
  cwd: "/app",
  timestamp: at(second),
  message: { content },
  ...more,
});
const user = (second, text, more?) => record("user", second, text, more);
const says = (second) => record("assistant", second, [{ type: "text", text: "Waiting." }]);
const used = (start, end, name, input, toolUseResult = {}, content = "") => [
  record("assistant", start, [{ type: "tool_use", id: `${name}${start}`, name, input }]),
  record("user", end, [{ type: "tool_result", tool_use_id: `${name}${start}`, content }], { toolUseResult }),
];
const of = (agentId, ...records) => records.flat().map((each) => ({ ...each, isSidechain: true, agentId }));
const edit = (second) => used(second, second, "Edit", { file_path: "/app/a.ts" });
const tests = (start, end = start) => used(start, end, "Bash", { command: "npm test" });
const commit = (second) => used(second, second, "Bash", { command: "git commit -m x" });
const notice = (second, status, summary = "") =>
  user(
    second,
    `<task-notification>\n<task-id>t</task-id>\n<status>${status}</status>\n<summary>${summary}</summary>\n</task-notification>`,
  );
const slowTests = used(1, 1, "Bash", { command: "npm test" }, { backgroundTaskId: "t" });
const passed = (second) => notice(second, "completed", 'Background command "Tests" completed (exit code 0)');
const agent = (result) => used(1, 2, "Agent", { prompt: "Help" }, { agentId: "t", ...result });
const counted = (toolStats) => agent({ totalToolUseCount: 1, toolStats });
const helper = (...records) => ({ "s/subagents/agent-t.jsonl": of("t", user(1, "Help"), ...records) });
const skillText = user(1, "Base directory for this skill: /app/.claude/skills/ship", { isMeta: true });
const BROKEN = ["not-preceded"];

test.each([
  ["tests that passed in the background", [slowTests, says(2), passed(3), commit(4)], {}, []],
  ["a commit before their result", [slowTests, commit(2), passed(3), says(4)], {}, BROKEN],
  ["a result that never came", [slowTests, commit(2)], {}, BROKEN],
  ["an edit while they ran", [slowTests, edit(2), passed(3), commit(4)], {}, BROKEN],
  ["tests that failed", [slowTests, notice(2, "failed", "failed with exit code 1"), commit(3)], {}, BROKEN],
  [
    "a result that was asked for",
    [
      slowTests,
      used(2, 3, "TaskOutput", { task_id: "t" }, {}, "<status>completed</status><exit_code>0</exit_code>"),
      commit(4),
    ],
    {},
    [],
  ],
  [
    "a monitor's command",
    [used(1, 1, "Monitor", { command: "git commit -m x" }, {}, "Monitor started (task t)")],
    {},
    BROKEN,
  ],
  ["a sub-agent's edit before the tests", [agent({ isAsync: true }), tests(4, 6), commit(9)], helper(edit(3)), []],
  ["a sub-agent's edit after the tests", [agent({ isAsync: true }), tests(4, 6), commit(9)], helper(edit(7)), BROKEN],
  [
    "a sub-agent's edit during the tests",
    [agent({ isAsync: true }), tests(4, 6), commit(9)],
    helper(edit(5)),
    ["undecided"],
  ],
  [
    "a sub-agent that a message resumed",
    [agent({}), tests(4), used(5, 8, "SendMessage", { to: "t", message: "More" }), commit(9)],
    helper(says(1), user(6, "More", { isMeta: true, origin: { kind: "coordinator" } }), edit(7)),
    BROKEN,
  ],
  [
    "a forked skill",
    [used(1, 3, "Skill", { skill: "ship" }, { status: "forked", agentId: "t" })],
    { "s/subagents/agent-t.jsonl": of("t", skillText, commit(2)) },
    BROKEN,
  ],
  [
    "a forked skill without its file",
    [used(1, 3, "Skill", { skill: "ship" }, { status: "forked", agentId: "t" })],
    {},
    ["undecided"],
  ],
  [
    "a forked skill's command",
    [tests(0), user(1, "/ship"), user(3, "<local-command-stdout>Done</local-command-stdout>")],
    { "s/subagents/agent-t.jsonl": of("t", skillText, commit(2)) },
    [],
  ],
  [
    "a workflow's agents, one after the other",
    [used(1, 1, "Workflow", { script: "…" }), says(2)],
    {
      "s/subagents/workflows/w/agent-a.jsonl": of("a", user(5, "Commit"), commit(6)),
      "s/subagents/workflows/w/agent-b.jsonl": of("b", user(3, "Test"), tests(4)),
    },
    [],
  ],
  ["a workflow without its files", [used(1, 1, "Workflow", { script: "…" })], {}, ["undecided"]],
  ["a missing sub-agent that used the web", [counted({ otherToolCount: 1 })], {}, []],
  ["a missing sub-agent that used the shell", [counted({ bashCount: 1 }), commit(4)], {}, ["undecided"]],
  ["a missing sub-agent that had ended before an edit", [counted({ bashCount: 1 }), edit(3), commit(4)], {}, BROKEN],
  ["a missing sub-agent that was still at work", [agent({ isAsync: true }), edit(3), commit(4)], {}, ["undecided"]],
])("Claude Code: %s", (_, records, others, expected) => {
  expect(findingsIn({ "s.jsonl": [user(0, "Do the work."), ...records], ...others })).toEqual(expected);
});

const item = (second, payload) => ({ type: "response_item", timestamp: at(second), payload });
const called = (second, name, given, output) => [
  item(second, { type: "function_call", call_id: `c${second}`, name, arguments: JSON.stringify(given) }),
  item(second, { type: "function_call_output", call_id: `c${second}`, output }),
];
const scripted = (second, tool, given, result) => [
  item(second, {
    type: "custom_tool_call",
    call_id: `c${second}`,
    name: "exec",
    input: `text(await tools.${tool}(${JSON.stringify(given)}))`,
  }),
  item(second, {
    type: "custom_tool_call_output",
    call_id: `c${second}`,
    output: `Script completed\nOutput:\n${JSON.stringify({ output: "", ...result })}`,
  }),
];
const opening = (id, source?) => [
  { type: "session_meta", payload: { id, cwd: "/app", source } },
  item(0, { type: "message", role: "user", content: [{ type: "input_text", text: "Do the work." }] }),
];
const RUNNING = "Chunk ID: a\nProcess running with session ID 7\nOutput:\n";
const EXITED = "Chunk ID: a\nProcess exited with code 0\nOutput:\n";
const ran = (second, cmd, output = EXITED) => called(second, "exec_command", { cmd }, output);
const poll = (second) => called(second, "write_stdin", { session_id: 7 }, EXITED);
const spawned = [
  called(1, "spawn_agent", { message: "Help" }, '{"agent_id":"t"}'),
  ran(3, "npm test"),
  called(4, "wait_agent", {}, "{}"),
  ran(8, "git commit -m x"),
];
const child = (second) => ({
  "t.jsonl": [opening("t", { subagent: { thread_spawn: { parent_thread_id: "s" } } }), ran(second, "touch a.ts")],
});

test.each([
  [
    "tests polled after other work",
    [ran(1, "npm test", RUNNING), ran(2, "ls"), poll(3), ran(4, "git commit -m x")],
    {},
    [],
  ],
  [
    "a commit before the poll",
    [ran(1, "npm test", RUNNING), ran(2, "git commit -m x"), poll(3), ran(4, "ls")],
    {},
    BROKEN,
  ],
  [
    "a script's poll",
    [
      scripted(1, "exec_command", { cmd: "npm test" }, { session_id: 7 }),
      scripted(2, "write_stdin", { session_id: 7 }, { exit_code: 0 }),
      ran(3, "git commit -m x"),
    ],
    {},
    [],
  ],
  [
    "a line typed into a shell",
    [ran(1, "bash -i", RUNNING), called(2, "write_stdin", { session_id: 7, chars: "git commit -m x\n" }, RUNNING)],
    {},
    BROKEN,
  ],
  [
    "a line typed into another program",
    [ran(1, "python3", RUNNING), called(2, "write_stdin", { session_id: 7, chars: "go()\n" }, RUNNING)],
    {},
    ["undecided"],
  ],
  ["a web search", [scripted(1, "web__run", { open: [{ ref_id: "a/b" }] }, {})], {}, []],
  ["a sub-agent's edit before the tests", spawned, child(2), []],
  ["a sub-agent's edit after the tests", spawned, child(6), BROKEN],
])("Codex: %s", (_, records, others, expected) => {
  expect(findingsIn({ "s.jsonl": [opening("s"), ...records], ...others })).toEqual(expected);
});
