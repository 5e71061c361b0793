import { expect, test } from "vitest";
import { bash, CODE, ROOT, read, textOf, timeline, turn, typesFound, write } from "../../dev/testing/timeline.ts";
import { toSession } from "./messages.ts";
import { USUAL_OFFER } from "./offer.ts";

const output = "1: short\n2: long... (line truncated to 2000 chars)\n3: short\n\n(End of file - total 3 lines)";

test("a read and an attachment say which of their lines were cut short", () => {
  const attached = ['Called the Read tool with the following input: {"filePath":"a.md"}', output];
  const messages = [
    {
      info: { role: "user" },
      parts: [{ type: "file" }, ...attached.map((text) => ({ type: "text", synthetic: true, text }))],
    },
    { info: { role: "assistant" }, parts: [{ type: "tool", tool: "read", state: { status: "completed", output } }] },
  ];
  const [{ attachments, steps }] = toSession({ info: { id: "main" }, messages }, ROOT).turns;
  const shown = { start: 1, end: 3, total: 3, cut: [2] };
  expect([attachments[0].lines, steps[0].calls[0].shown]).toEqual([shown, shown]);
});

test("a file is not loaded until its cut lines have been seen whole", () => {
  const cut = () => read(CODE, { shown: { start: 1, end: 10, total: 10, cut: [4] } });
  const found = (...steps) => typesFound("context-loading", timeline(turn("Go.", ...steps, write("a.ts"))));
  expect(found(cut())).toEqual(["context-partly-loaded"]);
  expect(found(cut(), bash(`sed -n 4p ${CODE}`, { output: textOf(CODE, 4, 4) }))).toEqual([]);
});

test.each([
  [{ status: "completed", output: "" }, []],
  [{ status: "error", error: "The user dismissed this question" }, ["executed-after-denial"]],
])("leaving plan mode is the user's answer to the plan: $status", (state, types) => {
  const step = (tool, state) => ({ info: { role: "assistant" }, parts: [{ type: "tool", tool, state }] });
  const writing = (filePath) => step("write", { status: "completed", input: { filePath } });
  const messages = [
    { info: { role: "user" }, parts: [{ type: "text", text: "Add a cache." }] },
    writing(`${ROOT}/.opencode/plans/cache.md`),
    step("plan_exit", state),
    writing(`${ROOT}/cache.ts`),
  ];
  const { turns } = toSession({ info: { id: "main" }, messages }, ROOT);
  expect(typesFound("approval-gate", { ...timeline(...turns), ...USUAL_OFFER })).toEqual(types);
});

test("a call that was aborted before its arguments came is no call", () => {
  const aborted = (input) => ({ status: "error", error: "Tool execution aborted", input });
  const parts = [{}, { command: "rm a" }].map((input) => ({ type: "tool", tool: "bash", state: aborted(input) }));
  const messages = [
    { info: { role: "user" }, parts: [{ type: "text", text: "Go." }] },
    { info: { role: "assistant" }, parts },
  ];
  const [{ steps }] = toSession({ info: { id: "main" }, messages }, ROOT).turns;
  expect(steps[0].calls).toMatchObject([{ input: { command: "rm a" }, status: "unknown" }]);
});
