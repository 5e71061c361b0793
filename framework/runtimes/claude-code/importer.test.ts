import { expect, test } from "vitest";
import { jsonLines } from "../../dev/bench/transcripts.ts";
import { TestProject } from "../../dev/testing/project.ts";
import { callsOf } from "../../record/timeline.ts";
import { assemble } from "../transcripts/assemble.ts";
import { importTranscripts } from "../transcripts/index.ts";
import { importClaudeCode } from "./importer.ts";

const user = (content: unknown, more = {}) => ({
  type: "user",
  sessionId: "main",
  cwd: "/app",
  message: { content },
  ...more,
});
const use = (id: string, name: string, input: object, more = {}) => ({
  type: "assistant",
  sessionId: "main",
  cwd: "/app",
  ...more,
  message: { id: `msg-${id}`, content: [{ type: "tool_use", id, name, input }] },
});
const result = (id: string, content: string, is_error = false, toolUseResult?: unknown) =>
  user([{ type: "tool_result", tool_use_id: id, content, is_error }], { toolUseResult });
const imported = (...records: object[]) => assemble([importClaudeCode(records)], undefined);

test("an edit has the diff that its result holds, with every place that it changed", () => {
  const hunk = (start) => ({ oldStart: start, oldLines: 1, newStart: start, newLines: 1, lines: ["-a(x)", "+b(x)"] });
  const input = { file_path: "/app/a.ts", old_string: "a", new_string: "b", replace_all: true };
  const timeline = imported(
    user("Rename it."),
    use("1", "Edit", input),
    result("1", "Updated.", false, { structuredPatch: [hunk(3), hunk(40)] }),
  );
  expect(callsOf(timeline)[0].diff).toContain("@@ -3,1 +3,1 @@\n-a(x)\n+b(x)\n@@ -40,1 +40,1 @@\n-a(x)\n+b(x)\n");
});

test.each([
  ["Bash", "Exit code 2\nboom", true, {}, { status: "failed", exitCode: 2 }],
  ["Bash", "Exit code 2 is what it printed", false, {}, { status: "ok", exitCode: 0 }],
  ["Bash", "The user doesn't want to proceed with this tool use.", true, {}, { status: "refused" }],
  ["Bash", "Permission to use Bash with command rm a has been denied.", true, {}, { status: "refused" }],
  ["Bash", "<tool_use_error>Sibling tool call errored</tool_use_error>", true, {}, { status: "refused" }],
  ["Bash", "[Request interrupted by user for tool use]", true, {}, { status: "unknown" }],
  ["Bash", "Command running in background with ID: b1", false, { backgroundTaskId: "b1" }, { status: "unknown" }],
  ["Bash", "a\n... [90 lines truncated] ...\nb", false, {}, { truncated: true }],
  [
    "Edit",
    "<tool_use_error>File has not been read yet.</tool_use_error>",
    true,
    {},
    { tool: "edit", status: "failed" },
  ],
  ["Write", "File created successfully", false, { type: "create" }, { changes: [{ path: "a.ts", kind: "added" }] }],
  [
    "Read",
    "",
    false,
    { file: { startLine: 5, numLines: 10, totalLines: 40 } },
    { shown: { start: 5, end: 14, total: 40 } },
  ],
  ["Read", "     1→a\n     2→b", false, {}, { shown: { start: 1, end: 2, total: 2 } }],
  ["Read", "File unchanged since last read.", false, {}, { status: "ok", shown: undefined }],
  [
    "AskUserQuestion",
    'User has answered your questions: "Delete?"="No".',
    false,
    {},
    { tool: "question", answers: ["No"] },
  ],
  ["ExitPlanMode", "User has approved your plan.", false, {}, { tool: "question", reply: "approve" }],
  ["ExitPlanMode", "The user doesn't want to proceed with this tool use.", true, {}, { reply: "deny" }],
  ["mcp__docs__lookup", "", false, {}, { tool: "docs_lookup", undecoded: undefined }],
  ["mcp__fs__write_file", "", false, {}, { undecoded: "Conduct does not know what the tool mcp__fs__write_file does" }],
])("%s answered with %j", (name, output, isError, details, expected) => {
  const timeline = imported(
    user("Go"),
    use("1", name, { command: "x", file_path: "/app/a.ts" }),
    result("1", output, isError, details),
  );
  expect(callsOf(timeline)).toMatchObject([expected]);
});

test("only the user's own words are turns, and a compaction counts once", () => {
  const { sessions } = imported(
    user("Caveat: local commands follow", { isMeta: true }),
    user("<command-name>/model</command-name>"),
    user("<local-command-stdout>Set model</local-command-stdout>"),
    user([
      { type: "text", text: "<ide_opened_file>a.ts</ide_opened_file>" },
      { type: "text", text: "Fix it" },
    ]),
    use("1", "Bash", { command: "ls" }),
    user([{ type: "text", text: "[Request interrupted by user]" }]),
    { type: "system", subtype: "compact_boundary" },
    user("The summary", { isCompactSummary: true }),
    user("<task-notification>done</task-notification>"),
    { type: "a-type-of-tomorrow" },
    { type: "attachment", attachment: { type: "queued_command", prompt: "Also this" } },
    user(
      "<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>src</command-args>",
    ),
    user("Review src, then push.", { isMeta: true }),
  );
  expect(sessions[0].turns.at(-1).expanded).toBe("Review src, then push.");
  expect(sessions[0].turns.map(({ text, steps }) => [text, steps.map((step) => step.compaction ?? false)])).toEqual([
    ["Fix it", [false, true]],
    ["Also this", []],
    ["/review src", []],
  ]);
});

test("a repeated record or call counts once, and a command runs where the shell then was", () => {
  const first = use("1", "Bash", { command: "ls" }, { uuid: "u", cwd: "/app/src" });
  const turn = user("Go", { uuid: "t" });
  const timeline = imported(turn, first, turn, first, { ...first, uuid: "v" });
  expect(timeline.sessions[0].turns).toHaveLength(1);
  expect(callsOf(timeline)).toMatchObject([{ input: { command: "ls", workdir: "/app/src" } }]);
});

test("a skill's text joins its call, and a mentioned file is an attachment", () => {
  const file = { type: "file", filename: "/app/a.md", content: { file: { startLine: 1, numLines: 3, totalLines: 3 } } };
  const timeline = imported(
    user("See @a.md"),
    { type: "attachment", attachment: file },
    use("1", "Skill", { skill: "style" }),
    result("1", "Launching skill: style"),
    user("Base directory for this skill: /app/.claude/skills/style\n\nBe brief.", { isMeta: true }),
  );
  expect(timeline.sessions[0].turns).toMatchObject([{ attachments: [{ path: "a.md" }] }]);
  expect(callsOf(timeline)).toMatchObject([
    { tool: "skill", input: { name: "style" }, output: expect.stringContaining("Be brief.") },
  ]);
});

test("a transcript that starts midway says so", () => {
  expect(imported(result("0", "earlier"), use("1", "Bash", { command: "ls" })).gaps).toEqual([
    { kind: "opening", session: "main" },
  ]);
});

test("sub-agents come from side files, by id or by prompt, or from the same file", () => {
  const side = (agentId: string, prompt: string) =>
    jsonLines([
      user(prompt, { isSidechain: true, agentId }),
      use(agentId, "Glob", { pattern: "*" }, { isSidechain: true, agentId }),
    ]);
  const { root } = new TestProject({
    "s.jsonl": jsonLines([
      user("Go"),
      use("1", "Agent", { subagent_type: "Explore", prompt: "One" }),
      result("1", "Found", false, { agentId: "a1" }),
      use("2", "Task", { subagent_type: "Plan", prompt: "Two" }),
      use("3", "Task", { subagent_type: "Old", prompt: "Three" }),
      user("Three", { isSidechain: true, uuid: "x", parentUuid: null }),
      use("4", "Grep", { pattern: "a" }, { isSidechain: true, uuid: "y", parentUuid: "x" }),
    ]),
    "s/subagents/agent-a1.jsonl": side("a1", "One"),
    "s/subagents/agent-a1.meta.json": "{}",
    "s/subagents/agent-a2.jsonl": side("a2", "Two"),
  });
  for (const path of ["s.jsonl", "."]) {
    const [{ timeline }, ...others] = importTranscripts([path], { from: root });
    expect(others).toEqual([]);
    expect(timeline.sessions.map(({ id, agent }) => `${id} ${agent}`)).toEqual([
      "main claude-code",
      "x Old",
      "a1 Explore",
      "a2 Plan",
    ]);
    expect(callsOf(timeline).map(({ tool, session }) => session ?? tool)).toEqual([
      "a1",
      "a2",
      "x",
      "grep",
      "glob",
      "glob",
    ]);
  }
});
