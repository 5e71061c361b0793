// The manual's examples, run on the built package.
import { execFileSync } from "node:child_process";
import { beforeAll, describe, expect, test } from "vitest";
import { blocks, filesOf, intentBlocks, modules, scenarioBlocks, yaml } from "./dev/testing/manual.ts";
import { TestProject } from "./dev/testing/project.ts";
import { validateProject } from "./project/checks/validate.ts";

test.each(yaml.filter(({ file }) => file === "conduct.yaml"))("$page: conduct.yaml loads", async ({ page, code }) => {
  // The first, since a page may go on to change it.
  const instructions = blocks
    .filter((block) => block.page === page && /^(AGENTS|CLAUDE)\.md$/.test(block.file))
    .slice(0, 1);
  const project = TestProject.withAgents({
    ...filesOf([...modules, ...instructions]),
    "conduct.yaml": code,
  }).linkPackage();
  const { problems } = await validateProject(project.root);
  expect(
    problems.filter(
      ({ message }) =>
        !/the project has no such file|matches no file of the repository|which the project lacks/.test(message),
    ),
  ).toEqual([]);
});

async function expectToPass(project, examples) {
  const { json } = await project.write(filesOf(examples)).conduct("run", "--json");
  expect(json.problems).toEqual([]);
  const outcomes = examples.map(({ file, code }) => [file, code.includes("script:") ? "pass" : "skip"]);
  expect(json.trials.map(({ file, outcome }) => [file, outcome]).sort()).toEqual(outcomes.sort());
}

/** These are for any project, so their scripts read no standards. */
const isRecipe = ({ page }) => page === "docs/recipes.md";

test("the example scenarios pass on real OpenCode, with the example evaluator", async () => {
  const project = TestProject.withAgents({
    "conduct.yaml": { agent: "openagent", evaluators: "evals/evaluators.ts", fixture: "app" },
    "app/README.md": "",
    ...Object.fromEntries(intentBlocks.map(({ file, code }) => [`app/${file}`, code])),
    ...filesOf(modules),
  }).linkPackage();
  await expectToPass(
    project,
    scenarioBlocks.filter((block) => !isRecipe(block)),
  );
});

test("the recipes' scenarios pass in a project with no set-up", () =>
  expectToPass(new TestProject(), scenarioBlocks.filter(isRecipe)));

test("the library's and vitest's examples run after `conduct init`", async () => {
  const project = new TestProject(filesOf([...modules, ...intentBlocks])).linkPackage();
  await project.conduct("init");
  const node = (...args) =>
    execFileSync(process.execPath, args, {
      cwd: project.root,
      encoding: "utf8",
      env: { PATH: process.env.PATH, HOME: project.home, TMPDIR: project.temp, NO_COLOR: "1" },
    });
  expect(node("node_modules/vitest/vitest.mjs", "run")).toMatch(/Tests\s+1 passed/);
  expect(node("nightly.mjs")).toBe("first-scenario pass pass\n".repeat(2));
  expect(node("gatekeeping.mjs")).toContain("TICKET-7");
});

describe("commands", () => {
  const helps = new Map();
  async function readHelp(words) {
    const { stdout } = await new TestProject().conduct(...words, "--help");
    helps.set(words.join(" "), stdout);
    const listed = /^Commands:\n(.*?)(?:\n\n|$(?!\n))/ms.exec(stdout)?.[1] ?? "";
    for (const [, name] of listed.matchAll(/^ {2}(?!help)(\w+)/gm)) await readHelp([...words, name]);
  }
  beforeAll(() => readHelp([]));

  test("each one's --help has an example", () => {
    expect(helps.size).toBeGreaterThan(13);
    for (const [command, help] of helps) expect(help).toMatch(new RegExp(`Example:\n.*\\$ .*conduct ${command}`));
  });

  test("examples use only commands and flags that exist", () => {
    const text = [...blocks.filter(({ language }) => language === "sh").map(({ code }) => code), ...helps.values()];
    const lines = text.join("\n").replaceAll("npm run eval:sdk --", "npx --no conduct run");
    const examples = [...lines.matchAll(/(?:\$|--no) conduct (.+)/g)].map(([, rest]) => rest.split(" "));
    expect(examples.length).toBeGreaterThan(30);
    for (const words of examples) {
      const help = helps.get(words.slice(0, 2).join(" ")) ?? helps.get(words[0]);
      expect(help, words.join(" ")).toBeDefined();
      for (const [flag] of words.join(" ").matchAll(/(?<= )--[\w-]+/g))
        expect(help).toMatch(new RegExp(`^ +${flag} `, "m"));
    }
  });
});
