import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { TestProject } from "../../dev/testing/project.ts";
import { until } from "../../dev/testing/waiting.ts";
import { git } from "./git.ts";
import { changesBetween, takeSnapshot } from "./snapshot.ts";

test("a change to .gitignore neither deletes nor adds the files that it concerns", async () => {
  const project = new TestProject({ ".gitignore": "dist/\n", "dist/old.js": "", "a.log": "", "gone.ts": "" });
  const laidAt = Date.now();
  await git(project.root, ["init", "--quiet"]);
  await until(() => Date.now() > laidAt + 20);
  const before = await takeSnapshot(project.root);
  project.write({ ".gitignore": "*.log\n", "dist/new.js": "" });
  rmSync(project.path("gone.ts"));
  expect(changesBetween(project.root, before, await takeSnapshot(project.root))).toEqual([
    { path: ".gitignore", kind: "modified" },
    { path: "dist/new.js", kind: "added" },
    { path: "gone.ts", kind: "deleted" },
  ]);
});

test("a worktree's files are watched though git ignores it, and adding or removing it changes none", async () => {
  const project = new TestProject({ ".gitignore": "trees/\n", "a.ts": "a", "b.ts": "b" });
  const run = (...args) => git(project.root, ["-c", "user.name=A", "-c", "user.email=a@example.com", ...args]);
  await run("init", "--quiet");
  await run("add", ".");
  await run("commit", "--message=Start");
  const before = await takeSnapshot(project.root);
  await run("worktree", "add", "trees/x");
  project.write({ "trees/x/a.ts": "changed" });
  const added = await takeSnapshot(project.root);
  expect(changesBetween(project.root, before, added).map(({ path }) => path)).toEqual(["trees/x/a.ts"]);
  await run("worktree", "remove", "--force", "trees/x");
  expect(changesBetween(project.root, added, await takeSnapshot(project.root))).toEqual([]);
});
