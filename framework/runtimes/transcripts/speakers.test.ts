import { expect, test } from "vitest";
import { timeline, typesFound } from "../../dev/testing/timeline.ts";
import { Thread } from "../claude-code/thread.ts";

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
