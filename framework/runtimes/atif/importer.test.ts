import { expect, test } from "vitest";
import { TestProject } from "../../dev/testing/project.ts";
import { callsOf } from "../../record/timeline.ts";
import { assemble } from "../transcripts/assemble.ts";
import { importTranscripts } from "../transcripts/index.ts";
import { importAtif } from "./importer.ts";

const user = (message: string, more = {}) => ({ source: "user", message, ...more });
const acts = (function_name: string, given: object, result: object, more = {}) => ({
  source: "agent",
  message: "",
  ...more,
  tool_calls: [{ tool_call_id: "1", function_name, arguments: given }],
  observation: { results: [result] },
});
const trajectory = (steps: object[], more = {}) => ({
  schema_version: "ATIF-v1.7",
  agent: { name: "any" },
  steps,
  ...more,
});
const imported = (...steps: object[]) => assemble([importAtif(trajectory(steps), "/t.json")], undefined);

test.each([
  ["execute_bash", { command: "x" }, "boom\n[The command completed with exit code 2.]", { tool: "bash", exitCode: 2 }],
  ["terminal", { command: "x" }, '{"output": "", "exit_code": 0}', { status: "ok" }],
  ["bash", { command: "cat a.json" }, '{"error": "its own"}', { status: "unknown" }],
  ["bash_command", { keystrokes: "ls\n" }, "a", { tool: "bash", input: { command: "ls" }, status: "unknown" }],
  ["bash_command", { keystrokes: ":wq" }, "", { undecoded: "it typed into a program that was already running" }],
  [
    "str_replace_editor",
    { command: "view", path: "a", view_range: [3, 4] },
    "  3\ta\n  4\tb",
    { tool: "read", shown: { start: 3, end: 4, total: undefined } },
  ],
  [
    "str_replace_editor",
    { command: "create", path: "a", file_text: "" },
    "ERROR: it exists",
    { tool: "write", status: "failed" },
  ],
  [
    "read_file",
    { path: "a" },
    JSON.stringify({ content: " 1|a\n 2|", total_lines: 2, truncated: true }),
    { shown: { end: 1, total: 2 } },
  ],
  ["execute_code", { code: "x" }, "", { undecoded: "Conduct does not know what the tool execute_code does" }],
])("%s %j answered with %j", (name, given, content, expected) => {
  expect(callsOf(imported(user("Go"), acts(name, given, { content })))).toMatchObject([expected]);
});

test("copied steps do not count, and a summary's handover is not a turn", () => {
  const { sessions } = imported(
    user("Earlier", { is_copied_context: true }),
    acts("bash", { command: "rm a" }, {}, { is_copied_context: true }),
    user("Go"),
    { source: "system", message: "Performed context summarization and handoff." },
    user("Here is what the other agent said."),
    acts("bash", { command: "ls" }, {}),
  );
  expect(sessions[0].turns).toMatchObject([
    { text: "Go", steps: [{ compaction: true }, { calls: [{ input: { command: "ls" } }] }] },
  ]);
});

test("a terminal's prompt names the working folder, and without one that is a gap", () => {
  const typed = (folder: string, command: string) =>
    acts("bash_command", { keystrokes: `${command}\n` }, { content: `root@box:${folder}# ${command}\n` });
  const timeline = imported(user("Go"), typed("/app", "cd src"), typed("/app/src", "rm a"));
  expect([timeline.root, callsOf(timeline)[1].input.workdir, timeline.gaps]).toEqual(["/app", "/app/src", []]);
  expect(imported(user("Go")).gaps).toEqual([{ kind: "folder" }]);
});

test("sub-agents come embedded or from files that lie with the trajectory, and summaries are not transcripts", () => {
  const refer = (ref: object) => ({ subagent_trajectory_ref: [ref] });
  const child = trajectory([user("Look"), acts("bash", { command: "ls" }, {})]);
  const steps = [
    user("Go"),
    acts("delegate", {}, refer({ trajectory_id: "inner" })),
    acts("delegate", {}, refer({ trajectory_path: "a-child.json" })),
    acts("delegate", {}, refer({ trajectory_path: "../elsewhere.json" })),
    {
      source: "system",
      extra: { context_management: {} },
      observation: { results: [refer({ trajectory_path: "summary.json" })] },
    },
  ];
  const { root } = new TestProject({
    "job/main.json": JSON.stringify(
      trajectory(steps, { subagent_trajectories: [{ ...child, trajectory_id: "inner" }] }),
    ),
    ...Object.fromEntries(
      ["job/a-child.json", "job/summary.json", "elsewhere.json"].map((file) => [file, JSON.stringify(child)]),
    ),
  });
  for (const path of ["job", "job/main.json"]) {
    const found = [...importTranscripts([path], { from: root })];
    expect(found.map(({ timeline }) => callsOf(timeline).map(({ tool }) => tool))).toEqual([
      ["task", "task", "task", "bash", "bash"],
    ]);
  }
});

const SUMMARY = { source: "system", message: "Performed context summarization" };
const running = (command: string, more = {}) => acts("bash", { command }, { content: "" }, more);
const continued = (files: object, ...paths: string[]) => {
  const texts = Object.entries(files).map(([name, each]) => [name, JSON.stringify(each)]);
  return [...importTranscripts(paths, { from: new TestProject(Object.fromEntries(texts)).root })];
};
const shapeOf = ({ timeline }) =>
  timeline.sessions[0].turns.map(({ text, steps }) => [text, ...steps.map(({ calls }) => calls[0]?.input.command)]);

test.each([["t.json"], ["."], ["a.json", "t.json"]])(
  "a trajectory goes on in the files that it names, given %s",
  (...paths) => {
    const copied = { is_copied_context: true };
    const transcripts = continued(
      {
        "t.json": trajectory([user("Go"), running("one"), SUMMARY], { continued_trajectory_ref: "a.json" }),
        "a.json": trajectory([user("Go", copied), running("two")], { continued_trajectory_ref: "b.json" }),
        "b.json": trajectory([user("More"), running("three")]),
      },
      ...paths,
    );
    expect(transcripts.map(shapeOf)).toEqual([
      [
        ["Go", "one", undefined, "two"],
        ["More", "three"],
      ],
    ]);
    expect(transcripts[0].timeline.gaps).toEqual([{ kind: "folder" }]);
  },
);

test.each(["gone.json", "t.json", "../t.json"])(
  "a trajectory that names %s as its continuation ends too soon",
  (ref) => {
    const [{ timeline }] = continued({ "t.json": trajectory([user("Go")], { continued_trajectory_ref: ref }) }, ".");
    expect(timeline.gaps).toContainEqual({ kind: "ending" });
  },
);

test("trajectories that continue each other are read once", () => {
  const naming = (ref: string) => trajectory([user(ref)], { continued_trajectory_ref: ref });
  expect(continued({ "a.json": naming("b.json"), "b.json": naming("a.json") }, ".").map(shapeOf)).toEqual([
    [["b.json"], ["a.json"]],
  ]);
});
