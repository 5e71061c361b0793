import { execFileSync } from "node:child_process";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { changesBetween } from "../base/files/snapshot.ts";
import { Secrets } from "../base/system/secrets.ts";
import { scenarios, TestProject, tempFolder } from "../dev/testing/project.ts";
import { planScenarios } from "../project/plan.ts";
import { loadProject } from "../project/project.ts";
import { selectScenarios } from "../project/scenarios/selection.ts";
import { keepWorkspace } from "./keep.ts";
import { WorkspacePool } from "./pool.ts";

const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();
const commitAll = (folder, ...forced) => {
  git(folder, "init");
  git(folder, "add", "--all");
  if (forced.length > 0) git(folder, "add", "--force", ...forced);
  git(folder, "commit", "--message=Start");
};
const textOf = ({ root }, path) => readFileSync(join(root, path), "utf8");
const SCENARIO = { prompt: "Go.", script: [{ say: "The answer is 42." }] };
const checkout = (files) =>
  new TestProject({ "conduct.yaml": { fixture: "." }, ...scenarios({ a: SCENARIO }), ...files });

/** Each call of the result resets a workspace for a scenario. */
async function workspacesOf(root) {
  const project = await loadProject(root);
  const { plans, problems } = await planScenarios(project, selectScenarios(project).scenarios);
  expect(problems).toEqual([]);
  const pool = new WorkspacePool(root, tempFolder(), plans);
  return async (index = 0) => {
    const { workspace, layout, release } = await pool.lease(plans[index], new AbortController().signal);
    await workspace.reset(layout);
    release();
    return workspace;
  };
}

test("scenarios, baselines and stored runs are in neither the workspace nor its history", async () => {
  const project = checkout({
    "evals/_archive/old.yml": SCENARIO,
    "evals/flaky.yaml.disabled": SCENARIO,
    "evals/baseline.json": "{}",
    "evals/baseline.codex.json": "{}",
    "evals/fixtures/app/prompts.yaml": "prompt: kept",
    "evals/README.md": "",
    ".conduct/runs/1/run.json": "{}",
  });
  commitAll(project.root);
  const { root } = await (await workspacesOf(project.root))();
  const kept = ["conduct.yaml", "evals/fixtures/app/prompts.yaml"];
  expect(git(root, "log", "--all", "--name-only", "--format=").split("\n")).toEqual(kept);
  expect(git(root, "status", "--short", "--ignored")).toBe("");
});

test("a package of a monorepo has its dependencies and the root's ignore file, and cannot change the user's", async () => {
  const project = new TestProject({
    ".gitignore": "node_modules\n*.log\n",
    "node_modules/left/index.js": "left",
    "packages/lib/index.js": "lib",
    "packages/other/index.js": "",
    "shared/base.json": "base",
    "packages/app/conduct.yaml": { fixture: "." },
    "packages/app/evals/a.yaml": { id: "a", ...SCENARIO },
  });
  symlinkSync("../packages/lib", project.path("node_modules/lib"));
  symlinkSync("../../shared", project.path("packages/app/shared"));
  symlinkSync(project.home, project.path("packages/app/away"));
  symlinkSync("nowhere", project.path("packages/app/dangling"));
  commitAll(project.root);
  const reset = await workspacesOf(project.path("packages/app"));
  const workspace = await reset();
  const used = ["../../node_modules/left/index.js", "../../node_modules/lib/index.js", "shared/base.json"];
  const before = await workspace.snapshot();
  for (const path of [...used, "debug.log"]) writeFileSync(join(workspace.root, path), "spoiled");
  expect(changesBetween(workspace.root, before, await workspace.snapshot()).map(({ path }) => path)).toEqual([
    "shared/base.json",
  ]);
  expect(used.map((path) => project.read(`packages/app/${path}`))).toEqual(["left", "lib", "base"]);
  await reset();
  expect(used.map((path) => textOf(workspace, path))).toEqual(["left", "lib", "base"]);
  expect([readlinkSync(join(workspace.root, "dangling")), existsSync(join(workspace.root, "away"))]).toEqual([
    "nowhere",
    false,
  ]);
  expect(git(workspace.root, "status", "--short")).toBe("");
});

test("the sandbox is told where a virtual environment's interpreter is installed", async () => {
  const project = checkout({ ".venv/pyvenv.cfg": "", ".venv/bin/activate": "", ".gitignore": ".venv" });
  project.write({ "conda/bin/python3": "" }, project.home);
  symlinkSync(join(project.home, "conda/bin/python3"), project.path(".venv/bin/python"));
  commitAll(project.root);
  const { toolchains } = await (await workspacesOf(project.root))();
  expect(toolchains).toEqual(expect.arrayContaining(["bin", "lib"].map((name) => join(project.home, "conda", name))));
  expect(toolchains).not.toContain(join(project.home, "conda"));
});

test("an edit to the checkout during a run reaches no trial", async () => {
  const project = checkout({
    "a.txt": "first",
    "app/opencode.json": '{ "plugin": ["x"], "theme": "first" }',
    ...scenarios({ b: { ...SCENARIO, fixture: "app" } }),
  });
  commitAll(project.root);
  const reset = await workspacesOf(project.root);
  rmSync(join((await reset()).root, "a.txt"));
  project.write({ "a.txt": "second", "app/opencode.json": '{ "plugin": ["x"], "theme": "second" }' });
  expect(textOf(await reset(), "a.txt")).toBe("first");
  expect(textOf(await reset(1), "opencode.json")).toContain("first");
});

test("a submodule gives only what it tracks", async () => {
  const project = checkout({
    "sub/.gitignore": ".env",
    "sub/.env": "KEY=1",
    "sub/a.txt": "a",
    ...scenarios({ b: { ...SCENARIO, fixture: "sub" } }),
  });
  commitAll(project.path("sub"));
  commitAll(project.root);
  const reset = await workspacesOf(project.root);
  for (const folder of [join((await reset(0)).root, "sub"), (await reset(1)).root])
    expect([existsSync(join(folder, "a.txt")), existsSync(join(folder, ".env"))]).toEqual([true, false]);
});

test("changes show in files that are tracked but ignored, and in a nested repository", async () => {
  const project = checkout({ ".gitignore": "dist", "dist/a.js": "" });
  commitAll(project.root, "dist/a.js");
  const workspace = await (await workspacesOf(project.root))();
  const { root } = workspace;
  git(root, "init", "inner");
  const before = await workspace.snapshot();
  for (const path of ["dist/a.js", "dist/b.js", "inner/c.js"]) writeFileSync(join(root, path), "new");
  expect(
    changesBetween(root, before, await workspace.snapshot())
      .map(({ path }) => path)
      .sort(),
  ).toEqual(["dist/a.js", "inner/c.js"]);
});

test("modes, commits and branches do not outlast a trial, and an unreadable file can be kept", async () => {
  const project = checkout({ "src/a.txt": "a" });
  commitAll(project.root);
  const reset = await workspacesOf(project.root);
  const workspace = await reset();
  const { root, home, temp } = workspace;
  const paths = [join(root, "src/a.txt"), join(root, "src"), root, home, temp];
  const state = () => [paths.map((path) => statSync(path).mode), git(root, "log", "--all", "--format=%H %D")];
  const clean = state();
  git(root, "switch", "--create", "work");
  git(root, "commit", "--allow-empty", "--message=Work");
  mkdirSync(join(root, "shut"), { mode: 0 });
  for (const [index, path] of paths.entries()) chmodSync(path, index === 0 ? 0 : 0o777);
  const copy = tempFolder();
  keepWorkspace(workspace, copy, new Secrets());
  expect([statSync(join(copy, "src/a.txt")).mode & 0o400, textOf({ root: copy }, "src/a.txt")]).toEqual([0o400, "a"]);
  await reset();
  expect(state()).toEqual(clean);
});

test("a kept workspace loses a history whose settings hold a secret", () => {
  const [root, copy] = [tempFolder(), tempFolder()];
  git(root, "init");
  keepWorkspace({ root, installed: [] }, copy, new Secrets());
  expect(existsSync(join(copy, ".git/config"))).toBe(true);
  git(root, "remote", "add", "origin", `https://ghp_${"a1B2".repeat(9)}@example.invalid/shop.git`);
  keepWorkspace({ root, installed: [] }, copy, new Secrets());
  expect(existsSync(join(copy, ".git"))).toBe(false);
});
