import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { git } from "../../base/files/git.ts";
import { TestProject } from "../../dev/testing/project.ts";
import { initProject } from "./init.ts";
import { proposeTaskTypes } from "./task-types.ts";

test("it overwrites nothing", async () => {
  const files = {
    "AGENTS.md": "Be kind.\n",
    "conduct.yaml": "# Ours.\nscenarios: checks\n",
    "checks/first-scenario.yaml": "id: ours\nprompt: Hello.\n",
    "package.json": '{ "scripts": { "eval:sdk": "old-runner" } }',
    ".gitignore": "/.conduct\n**/node_modules/\n",
    ".github/workflows/conduct-gate.yml": "name: Ours\n",
  };
  const project = new TestProject(files);
  const { additions, hasScript } = await initProject(project.root, { workflow: true });
  expect([hasScript, ...new Set(additions.map(({ action }) => action))]).toEqual([false, "kept"]);
  for (const [file, text] of Object.entries(files)) expect(project.read(file)).toBe(text);
});

test("the workflow is written on request, at the repository's top, for the project's folder", async () => {
  const project = new TestProject({ "apps/web/AGENTS.md": "Read STYLE.md.", "apps/web/STYLE.md": "Tabs." });
  await git(project.root, ["init", "--quiet"]);
  await initProject(project.path("apps/web"));
  expect(existsSync(project.path(".github"))).toBe(false);
  await initProject(project.path("apps/web"), { workflow: true });
  const { defaults } = parse(project.read(".github/workflows/conduct-gate.yml"));
  expect(defaults.run["working-directory"]).toBe("apps/web");
});

test.each([
  ["code-review.md", "review"],
  ["unit-tests.md", "tests"],
  ["latest.md", "latest"],
  ["docker.md", "docker"],
  ["documentation.md", "docs"],
  ["coding-standards.md", "code"],
])("%s is proposed for %s", (file, type) => {
  expect(Object.keys(proposeTaskTypes([`guides/${file}`]))).toEqual([type]);
});

test("a repository that had no Node ignores node_modules too", async () => {
  const project = new TestProject({ ".gitignore": "target\r\n" });
  await initProject(project.root, {});
  expect(project.read(".gitignore")).toBe("target\r\n.conduct/\r\nnode_modules/\r\n");
});
