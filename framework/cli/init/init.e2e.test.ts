import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { TestProject } from "../../dev/testing/project.ts";
import { validateProject } from "../../project/checks/validate.ts";
import { initProject } from "./init.ts";

const configOf = (project) => parse(project.read("conduct.yaml"));
const theirs = {
  "package.json": '\ufeff{\r\n\t"name": "shop",\r\n\t"scripts": {\r\n\t\t"test": "jest"\r\n\t}\r\n}\r\n',
  ".gitignore": "node_modules\r\ndist",
  "CONTRIBUTING.md": "Keep functions short.\n",
  "agents/crawler.py": "",
  "context/ThemeContext.tsx": "",
  "evals/promptfooconfig.yaml": "providers: []\n",
  ".opencode/agents/helper.md": "---\nmode: subagent\n---\nRead CONTRIBUTING.md, testing.md and security.md.\n",
  ".opencode/agents/planner.md":
    "---\ndescription: Plans: all\nmode: primary\npermission:\n  edit: deny\n---\nRead CONTRIBUTING.md.\n",
  ".opencode/agents/team/dev.md":
    "---\r\nname: Dev\r\ndescription: Does: things\r\n---\r\nRead [the guide](CONTRIBUTING.md), `testing.md` and @.opencode/context/security.md. See README.md.\r\n",
  ".opencode/context/guides/testing.md": "Test behaviour.\n",
  ".opencode/context/security.md": "Trust nothing.\n",
  ".opencode/context/unnamed.md": "Nobody reads this.\n",
};

test("in an empty repository it lays the starter, and the first scenario passes at once", async () => {
  const project = new TestProject();
  const { code, stdout } = await project.conduct("init");
  expect([code, stdout]).toEqual([0, expect.stringMatching(/created \.opencode\/agent\/openagent\.md.*Next:/s)]);
  expect(Object.keys(configOf(project).taskTypes)).toEqual(["tests", "docs", "code", "review", "delegation"]);
  expect(JSON.parse(project.read("package.json")).scripts).toEqual({ "eval:sdk": "conduct run" });
  expect((await validateProject(project.root)).problems).toEqual([]);
  expect(await project.trials()).toMatchObject({ "first-scenario": { outcome: "pass", agent: "openagent" } });
});

test("in someone's repository it finds their agent and the files that it names", async () => {
  const project = new TestProject(theirs);
  await initProject(project.root);
  expect(configOf(project)).toEqual({
    scenarios: "evals/conduct",
    agents: ".opencode/agents",
    context: ".opencode/context",
    agent: "Dev",
    taskTypes: {
      tests: { context: ".opencode/context/guides/testing.md", files: expect.any(Array) },
      code: { context: "CONTRIBUTING.md", files: ["**"] },
      security: { context: ".opencode/context/security.md" },
    },
  });
  expect(project.read("package.json")).toBe(
    theirs["package.json"].replace('"jest"', '"jest",\r\n\t\t"eval:sdk": "conduct run"'),
  );
  expect(project.read(".gitignore")).toBe("node_modules\r\ndist\r\n.conduct/\r\n");
  const { "first-scenario": trial } = await project.trials();
  expect(trial).toMatchObject({ outcome: "pass", agent: "Dev" });
  expect(trial.rules[0].notes).toContain("Loaded: CONTRIBUTING.md");
});

test("an agent that may not write gets a scenario that only reads", async () => {
  const project = new TestProject({ ".opencode/agent/planner.md": theirs[".opencode/agents/planner.md"] });
  await initProject(project.root);
  expect(await project.trials()).toMatchObject({ "first-scenario": { outcome: "pass", agent: "planner" } });
});

test("a broken package.json is named by line, before anything is written", async () => {
  const project = new TestProject({ "package.json": '{\n  "name": shop\n}' });
  expect(await project.conduct("init")).toMatchObject({ code: 2, stderr: expect.stringContaining("package.json:2") });
  expect(existsSync(project.path("conduct.yaml"))).toBe(false);
});

test("a second time changes nothing", async () => {
  const fresh = new TestProject(theirs);
  await initProject(fresh.root);
  expect(new Set((await initProject(fresh.root)).additions.map(({ action }) => action))).toEqual(new Set(["kept"]));
});
