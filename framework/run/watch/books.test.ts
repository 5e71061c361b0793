import { execFileSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { textEntry } from "../../base/files/layout.ts";
import { tempFolder } from "../../dev/testing/project.ts";
import { bash, timeline, turn, write } from "../../dev/testing/timeline.ts";
import { effectsOf } from "../../record/effects.ts";
import { describeUnexplained } from "../../record/unexplained.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { Books } from "./books.ts";

/** Plays the calls, and then changes the workspace behind their backs. */
async function strayWork(calls, { recorded = calls, spans = [], slashCommand = false } = {}) {
  const workspace = new Workspace(`${tempFolder()}/w`);
  const { root } = workspace;
  await workspace.reset(new Map([["old.ts", textEntry("a")]]));
  const books = new Books(workspace, [], []);
  books.open();
  await books.startTurn(slashCommand);
  const earlier = vi.spyOn(Date, "now").mockReturnValue(Date.now() - 5000);
  for (const call of calls) {
    books.beforeCall({ session: "main", ...call }, effectsOf(call, root));
    books.afterCall(call);
  }
  earlier.mockRestore();
  writeFileSync(join(root, "new.ts"), "b");
  rmSync(join(root, "old.ts"));
  execFileSync("git", ["commit", "--quiet", "--allow-empty", "--message=late"], { cwd: root });
  return (await books.balance({ ...timeline(turn("Go.", ...recorded)), root }, spans)).map(describeUnexplained);
}

const STRAY = ["new.ts was added", "old.ts was deleted", "the git ref refs/heads/main moved"];

test("what happens outside every call is unexplained, even in a file that a call once wrote", async () => {
  expect(await strayWork([bash("make"), write("new.ts")])).toEqual(STRAY);
});

test("a call that a hook saw must be in the record", async () => {
  expect(await strayWork([bash("make")], { recorded: [] })).toContain('a hook saw a call of bash {"command":"make"}');
});

test("a job's changes become its call's", async () => {
  const job = bash("make watch", { status: "unknown" });
  expect(await strayWork([job])).toEqual([]);
  expect(job.changes.map(({ path }) => path)).toEqual(["new.ts", "old.ts"]);
});

test("a job keeps its changes when a later call has the same id", async () => {
  const job = bash("make watch", { id: "call_0", status: "unknown" });
  expect(await strayWork([job, bash("ls", { id: "call_0" })])).toEqual([]);
  expect(job.changes.map(({ path }) => path)).toEqual(["new.ts", "old.ts"]);
});

test("a hook and a slash command's own line explain what happens while they run", async () => {
  expect(await strayWork([], { spans: [{ from: 0 }] })).toEqual([]);
  expect(await strayWork([], { slashCommand: true })).toEqual([]);
});
