import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { textEntry } from "../../base/files/layout.ts";
import { TestProject } from "../../dev/testing/project.ts";
import { splitDiff } from "../../record/diffs.ts";
import { effectsOf } from "../../record/effects.ts";
import { DiffWatch } from "./diff-watch.ts";

test("a command's diff leaves out what lies behind a link, and a file that is too large", () => {
  const [project, outside] = [new TestProject({ "a.txt": "a\n" }), new TestProject({ "key.txt": "private\n" })];
  const watch = new DiffWatch(project.root, new Map([["a.txt", textEntry("a\n")]]));
  const call = { id: "1", session: "s", tool: "bash", input: { command: "make" } };
  const note = {};
  watch.beforeCall(call, effectsOf(call, project.root), note);
  project.write({ "a.txt": "b\n", "large.txt": "x\n".repeat(600_000) });
  symlinkSync(outside.path("key.txt"), project.path("link.txt"));
  symlinkSync(outside.root, project.path("folder"));
  const added = ["large.txt", "link.txt", "folder/key.txt"].map((path) => ({ path, kind: "added" }));
  note.changes = [{ path: "a.txt", kind: "modified" }, ...added];
  watch.afterCommand(call);
  expect(splitDiff(note.diff)).toEqual([{ path: "a.txt", lines: "@@ -1,1 +1,1 @@\n-a\n+b\n" }]);
});
