import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { git } from "../base/files/git.ts";
import { TestProject } from "../dev/testing/project.ts";
import { folderIn } from "../runtimes/setup-files.ts";
import { readFixture } from "./fixture.ts";

async function repository(ignored, files) {
  const project = new TestProject({ ".gitignore": ignored, ...Object.fromEntries(files.map((file) => [file, "x"])) });
  await git(project.root, ["init", "--quiet"]);
  return project;
}

const laid = async ({ root }, folder) => [...(await readFixture({ root, scenarioFolder: "evals" }, folder, [])).keys()];

test("a fixture lacks what git ignores, and keeps tracked files and installed dependencies", async () => {
  const kept = [".venv/lib/dist/a.py", ".venv/pyvenv.cfg", "a.ts", "dist/tracked.js", "node_modules/p/dist/a.js"];
  const ignored = [".env", "config/.env", "dist/built.js", "clone/local.json"];
  const project = await repository(".env\ndist\nnode_modules\n.venv\n", [
    ...[...kept, ...ignored].map((file) => `app/${file}`),
    ".env",
    "shared/.env",
    "shared/b.ts",
  ]);
  await git(project.root, ["add", "--force", "app/dist/tracked.js"]);
  await git(project.path("app/clone"), ["init", "--quiet"]);
  project.write({ "app/clone/.git/info/exclude": "local.json\n" });
  symlinkSync("../.env", project.path("app/settings"));
  symlinkSync("../shared", project.path("app/shared"));
  expect(await laid(project, "app")).toEqual([...kept, "shared/b.ts"]);
});

test.each(["made", "made/deep/app"])(
  "the fixture %s, which is ignored whole, is laid without its .env",
  async (app) => {
    const project = await repository("/made\n.env\n", [`${app}/src/a.ts`, `${app}/.env`, `${app}/src/.env`]);
    expect(await laid(project, app)).toEqual(["src/a.ts"]);
  },
);

test.each(["", ".claude\n", ".claude/skills/pay\n", ".claude/*\n"])(
  "a skill lacks its .env, under %j",
  async (more) => {
    const files = ["SKILL.md", "run.sh", ".env", "scripts/.env"].map((file) => `.claude/skills/pay/${file}`);
    const { root } = await repository(`.env\n${more}`, files);
    expect([...folderIn(root, ".claude/skills", ".").keys()]).toEqual(["pay/SKILL.md", "pay/run.sh"]);
  },
);

test("the checkout lacks the pages that lie among scenarios and eval files, unless a scenario names one", async () => {
  const kept = ["README.md", "evals/check.sh", "evals/inputs/plan.md", "evals/spec.md", "skills/a/SKILL.md"];
  const project = await repository("", [...kept, "evals/README.md", "evals/tax/NOTES.MD", "skills/a/evals/README.md"]);
  project.write({
    "evals/tax/a.yaml": "id: a\nprompt: Follow evals/spec.md and README.md.\n",
    "skills/a/evals/evals.json": '{ "evals": [] }',
  });
  await git(project.root, ["add", "."]);
  expect(await laid(project, ".")).toEqual([".gitignore", ...kept]);
});
