import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { textEntry } from "../../base/files/layout.ts";
import { tempFolder } from "../../dev/testing/project.ts";
import { effectsOf } from "../../record/effects.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { DiskWatch } from "./disk-watch.ts";

test.each([
  ["had ended before it, though the news came late", 0, ["a.ts"]],
  ["ran beside it", Number.MAX_SAFE_INTEGER, []],
])("what a command is blamed for, when an edit of the file %s", async (_, editEndedAt, blamed) => {
  const workspace = new Workspace(`${tempFolder()}/w`);
  await workspace.reset(new Map([["a.ts", textEntry("a")]]));
  let heard = false;
  const watch = new DiskWatch(
    workspace,
    (id, by = Number.POSITIVE_INFINITY) => id === "edit" && heard && editEndedAt <= by,
  );
  const start = async (tool, args) => {
    const note = {};
    await watch.beforeCall({ tool, id: tool, input: args }, effectsOf({ tool, input: args }, workspace.root), note);
    return note;
  };
  await start("edit", { filePath: "a.ts" });
  const note = await start("bash", { command: "node gen.js" });
  writeFileSync(join(workspace.root, "a.ts"), "changed");
  heard = true;
  await watch.afterCommand({ id: "bash", input: {} });
  expect(note.changes.map(({ path }) => path)).toEqual(blamed);
});

test.each([
  ["cat a.ts", []],
  ["./cat a.ts", ["b.ts"]],
  ["PATH=. cat a.ts", ["b.ts"]],
  ["cat a.ts; node gen.js", ["b.ts"]],
])("only a plain read is taken to change nothing: %s", async (command, blamed) => {
  const workspace = new Workspace(`${tempFolder()}/w`);
  await workspace.reset(new Map([["a.ts", textEntry("a")]]));
  const watch = new DiskWatch(workspace, () => false);
  const [call, note] = [{ tool: "bash", id: "1", input: { command } }, {}];
  await watch.beforeCall(call, effectsOf(call, workspace.root), note);
  writeFileSync(join(workspace.root, "b.ts"), "b");
  await watch.afterCommand(call);
  expect(note.changes.map(({ path }) => path)).toEqual(blamed);
});
