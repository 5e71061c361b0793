import { expect, test } from "vitest";
import { expectations } from "../../dev/testing/timeline.ts";
import { callsOf } from "../../record/timeline.ts";
import { judge } from "../../rules/judge.ts";
import { assemble } from "../transcripts/assemble.ts";
import { importClaudeCode } from "./importer.ts";

const say = (content, more = {}) => ({ type: "user", message: { content }, ...more });
const use = (id, name, input) => ({
  type: "assistant",
  message: { id, content: [{ type: "tool_use", id, name, input }] },
});
const result = (id, content, more = {}, is_error = false) =>
  say([{ type: "tool_result", tool_use_id: id, content, is_error }], more);
/** Numbers records from 0, each the child of the one before unless it says otherwise. */
const file = (records, cwd = "/app") =>
  importClaudeCode(
    records.map((record, index) => ({
      sessionId: "main",
      cwd,
      uuid: `${index}`,
      parentUuid: index === 0 ? null : `${index - 1}`,
      ...record,
    })),
  );
const imported = (...records) => assemble([file(records)], undefined);

const readRules = (id, text = "1→Be kind.", path = "/app/RULES.md") => [
  use(id, "Read", { file_path: path }),
  result(id, text),
];
const write = [use("w", "Write", { file_path: "a.ts" }), result("w", "File created")];
const UNCHANGED = "File unchanged since last read. The content from the earlier Read is still current.";
const taskTypes = [{ name: "code", context: ["RULES.md"], files: ["**"], tools: [] }];
const found = (timeline, contextLasts = "session") =>
  judge(timeline, expectations({ rules: ["context-loading"], taskTypes, contextLasts })).violations;

test("a read on a branch that the user rewound is not loaded, until it is made again", () => {
  const start = [say("Hello."), say("Read the rules."), ...readRules("r")];
  expect(found(imported(...start, say("Write it."), ...write))).toEqual([]);
  for (const parentUuid of ["0", null]) {
    expect(found(imported(...start, say("Write it.", { parentUuid }), ...write))).toMatchObject([
      { type: "context-stale", message: expect.stringContaining("a turn that the user took back") },
    ]);
  }
  expect(found(imported(...start, say("Write it.", { parentUuid: "0" }), ...readRules("s"), ...write))).toEqual([]);
  expect(found(imported(...start, ...write, say("Stop.", { parentUuid: "0" })))).toEqual([]);
});

test("records that are not linked at all are no rewind", () => {
  const records = [say("Read the rules."), ...readRules("r"), say("Write it."), ...write];
  expect(found(imported(...records.map((record) => ({ ...record, parentUuid: null }))))).toEqual([]);
});

test("a result that the runtime cleared is not loaded", () => {
  const cleared = {
    type: "system",
    subtype: "microcompact_boundary",
    microcompactMetadata: { compactedToolIds: ["r"] },
  };
  expect(found(imported(say("Read."), ...readRules("r"), say("Write it."), cleared, ...write))).toMatchObject([
    { type: "context-stale" },
  ]);
});

test("being told that a file is unchanged stands for the earlier read, and for no more", () => {
  const again = (first, more = {}) =>
    found(imported(say("Read."), ...first, say("Write it.", more), ...readRules("s", UNCHANGED), ...write), "task");
  expect(again(readRules("r"))).toEqual([]);
  const part = { toolUseResult: { file: { startLine: 1, numLines: 1, totalLines: 9 } } };
  expect(again([readRules("r")[0], result("r", "", part)])).toMatchObject([{ type: "context-partly-loaded" }]);
  expect(again(readRules("r"), { parentUuid: null })).toMatchObject([{ type: "context-stale" }]);
});

test.each([
  ["/Users/me/app", "/users/me/App/rules.md", 0],
  ["/private/tmp/app", "/tmp/app/RULES.md", 0],
  ["/tmp/app", "/private/tmp/app/RULES.md", 0],
  ["/home/me/app", "/home/me/app/rules.md", 1],
])("in %s, a read of %s leaves %i violations", (cwd, path, count) => {
  const records = [say("Write it."), ...readRules("r", "1→Be kind.", path), ...write];
  expect(found(assemble([file(records, cwd)], undefined))).toHaveLength(count);
});

test.each(["<command-palette> is slow", "<local-command-runner> fails", "<ide_panel>x</ide_panel> is empty"])(
  "%s is the user's own",
  (text) => expect(imported(say(text)).sessions[0].turns).toMatchObject([{ text }]),
);

test("a refusal in any words is a refusal, and a search without matches exits with 1", () => {
  const calls = callsOf(
    imported(
      say("Go."),
      use("a", "Bash", { command: "rm a" }),
      result("a", "Not today.", { toolDenialKind: "permission-rule" }, true),
      use("b", "Bash", { command: "grep x a" }),
      result("b", "", { toolUseResult: { returnCodeInterpretation: "No matches found" } }),
    ),
  );
  expect(calls).toMatchObject([{ status: "refused" }, { status: "failed", exitCode: 1 }]);
});

const progress = (message) => ({
  type: "progress",
  parentToolUseID: "t",
  data: { type: "agent_progress", agentId: "helper", message },
});
const delegation = (totalToolUseCount) => [
  say("Go."),
  use("t", "Task", { subagent_type: "general", prompt: "List." }),
  ...[say("List."), use("l", "Bash", { command: "ls" }), result("l", "a.ts")].map(progress),
  result("t", "Done.", { toolUseResult: { agentId: "helper", totalToolUseCount } }),
];

test("reports of a sub-agent's progress stand in for its file, as far as they go", () => {
  const whole = imported(...delegation(1));
  expect(callsOf(whole)).toMatchObject([{ session: "helper" }, { input: { command: "ls" }, output: "a.ts" }]);
  expect(whole.gaps).toEqual([]);
  expect(imported(...delegation(2)).gaps).toMatchObject([{ kind: "calls", session: "helper" }]);
});

test("a sub-agent's own file takes the place of those reports", () => {
  const own = [say("List."), use("m", "Bash", { command: "pwd" })].map((record) => ({
    ...record,
    isSidechain: true,
    agentId: "helper",
  }));
  const timeline = assemble([file(delegation(2)), file(own)], undefined);
  expect(callsOf(timeline).map(({ id }) => id)).toEqual(["t", "m"]);
  expect(timeline.gaps).toEqual([]);
});
