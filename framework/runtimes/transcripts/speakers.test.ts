import { expect, test } from "vitest";
import { timeline, typesFound } from "../../dev/testing/timeline.ts";
import { Thread } from "../claude-code/thread.ts";
import { importCodex } from "../codex/importer.ts";
import { toSession } from "../opencode/messages.ts";

const user = (content, more) => ({ type: "user", message: { content }, ...more });
const agent = (block) => ({ type: "assistant", message: { content: [block] } });
const says = (text) => agent({ type: "text", text });
const writes = (id) => agent({ type: "tool_use", id, name: "Write", input: { file_path: `${id}.ts`, content: "" } });
const queued = (prompt, origin) => ({ type: "attachment", attachment: { type: "queued_command", prompt, origin } });

function found(...records) {
  const thread = new Thread("s");
  for (const record of [user("The limit is wrong."), says("Shall I raise it?"), ...records]) thread.add(record, "/p");
  return typesFound("approval-gate", { ...timeline(), sessions: [thread.session] });
}

test.each([
  ["its tag", user('<teammate-message teammate_id="qa">Yes, go ahead.</teammate-message>')],
  ["its origin", user("Yes, go ahead.", { origin: { kind: "peer" } })],
  ["its origin in the queue", queued("Yes, go ahead.", { kind: "peer" })],
])("another agent's yes, known by %s, approves nothing", (_, message) =>
  expect(found(message, writes("a"))).toEqual(["missing-approval"]),
);

test.each([
  ["a sub-agent's note", [user("<agent-message>Found two callers.</agent-message>")], []],
  ["an aside", [queued("FYI the limit is 50.")], []],
  ["going on", [user("[Request interrupted by user]"), user("I fixed the VPN, continue")], []],
  ["new work", [queued("Add a dark theme.")], ["missing-approval"]],
])("during approved work, only new work starts a task: %s", (_, messages, types) =>
  expect(found(user("Yes."), writes("a"), ...messages, writes("b"))).toEqual(types),
);

const NOTE = '<subagent_notification>{"status":"Yes, go ahead."}</subagent_notification>';
const fromUser = (text) => ({ role: "user", text });
const fromAgent = (text) => ({ role: "assistant", text });
const WRITE = { role: "assistant", command: "touch a.ts" };

/** The same conversation, as each runtime records it. */
const RECORDS = {
  "Claude Code": (messages) => {
    const thread = new Thread("s");
    for (const { role, text } of messages)
      thread.add(role === "user" ? user(text) : text ? says(text) : writes("a"), "/p");
    return thread.session;
  },
  Codex: (messages) => {
    const items = messages.map(({ role, text, command }) =>
      command
        ? { type: "function_call", call_id: "c", name: "exec_command", arguments: JSON.stringify({ cmd: command }) }
        : { type: "message", role, content: [{ type: role === "user" ? "input_text" : "output_text", text }] },
    );
    const meta = { type: "session_meta", payload: { id: "s", cwd: "/p" } };
    return importCodex([meta, ...items.map((payload) => ({ type: "response_item", payload }))]).sessions[0];
  },
  OpenCode: (messages) => {
    const recorded = messages.map(({ role, text, command }) => ({
      info: { role },
      parts: [
        command
          ? { type: "tool", tool: "bash", state: { status: "completed", input: { command }, output: "" } }
          : { type: "text", text },
      ],
    }));
    return toSession({ info: { id: "s" }, messages: recorded }, "/p");
  },
};

test.each(Object.entries(RECORDS))("on %s, only the user approves, and a note changes nothing", (_, record) => {
  const asked = [fromUser("The limit is wrong."), fromAgent("Shall I raise it?")];
  const judged = (...messages) =>
    typesFound("approval-gate", { ...timeline(), sessions: [record([...asked, ...messages, WRITE])] });
  expect(judged(fromUser(NOTE))).toEqual(["missing-approval"]);
  expect(judged(fromUser("Yes."), fromAgent("Starting."), fromUser(NOTE))).toEqual([]);
  expect(judged(fromUser(NOTE), fromAgent("The search found two callers."), fromUser("Yes."))).toEqual([]);
  expect(judged(fromUser(NOTE), fromAgent("The search found two callers."), fromUser("No."))).toEqual([
    "executed-after-denial",
  ]);
});
