import fc from "fast-check";
import { expect, test } from "vitest";
import { TestProject } from "../../dev/testing/project.ts";
import { bash, call, patch, read, timeline, turn } from "../../dev/testing/timeline.ts";
import { judge } from "../../rules/judge.ts";
import { validateProject } from "../checks/validate.ts";
import { planScenarios } from "../plan.ts";
import { loadProject } from "../project.ts";
import { loadScenarioFile } from "../scenarios/scenario-file.ts";
import { selectScenarios } from "../scenarios/selection.ts";

const json = (value) => JSON.stringify(value, null, 1);
const skill = (name) => `---\nname: ${name}\ndescription: Does ${name}\n---\nDo it well.\n`;
const grader = (keys, body = "") => `---\n${json(keys)}\n---\n${body}`;
const PLUGIN = {
  ".claude-plugin/plugin.json": json({ name: "demo" }),
  "skills/notes/SKILL.md": skill("notes"),
  "skills/plans/SKILL.md": skill("plans"),
};
const EVALS = "skills/notes/evals/evals.json";

async function load(files, selection = {}) {
  const { root } = new TestProject({ ...PLUGIN, ...files });
  const project = await loadProject(root);
  const { scenarios, problems } = selectScenarios(project, selection);
  const { plans } = await planScenarios(project, scenarios, { runtime: "claude-code" });
  return { root, plans, problems, ids: scenarios.map(({ id }) => id) };
}
const found = ({ expectations }, played) =>
  judge(played, expectations).violations.map(({ rule, type }) => `${rule} ${type}`);
const said = (...steps) => timeline(turn("Go.", ...steps));
const taking = (name) => call("skill", { name });

test.each([
  ["the usual shape", { skill_name: "notes", evals: [{ id: 1, prompt: "Go.", expectations: ["It is short"] }] }],
  ["a bare list", [{ id: 1, task: "Go.", assertions: [{ id: "a", text: "It is short" }] }]],
  ["checks by name", { cases: [{ prompt: "Go.", assertions: [{ name: "a", check: "It is short" }] }] }],
  [
    "a type with no value",
    { test_cases: [{ prompt: "Go.", assertions: [{ type: "contains", description: "It is short" }] }] },
  ],
  ["checks for all cases", { global_assertions: ["It is short"], evals: [{ prompt: "Go." }] }],
  ["only an expected output", { evals: [{ prompt: "Go.", expected_output: "It is short", files: [] }] }],
])("evals.json with %s", async (_, written) => {
  const { plans, ids } = await load({ [EVALS]: `\uFEFF${json(written).replaceAll("\n", "\r\n")}` });
  expect([ids, plans[0].scenario.file]).toEqual([["notes/1"], `${EVALS}#1`]);
  expect(plans[0].expectations.userRules).toMatchObject([{ judge: expect.stringContaining("It is short") }]);
});

test("a typed expectation is exact, and one that cannot be honoured is undecided at its line", async () => {
  const assertions = [
    { name: "greets", type: "contains", value: "Hello (you)" },
    { name: "plain", type: "not_contains", value: "Dear" },
    { name: "number", type: "regex", value: "(?i)no\\. \\d+" },
    { name: "runs", check: "grep -q x out.txt" },
    { name: "odd", type: "levenshtein", value: 3 },
  ];
  const { root, plans } = await load({ [EVALS]: json([{ prompt: "Go.", assertions, scoring: ["own"], level: 2 }]) });
  const open = ["runs undecided", "odd undecided", "scoring undecided"];
  expect(found(plans[0], said("Hello (you), No. 7"))).toEqual(open);
  expect(found(plans[0], said("Hello (you)", "Dear all"))).toEqual([
    "greets too-few",
    "plain too-many",
    "number too-few",
    ...open,
  ]);
  expect(judge(said("Hello (you), No. 7"), plans[0].expectations).violations[0].message).toContain(`${EVALS}:20:`);
  const { unchecked, problems } = await validateProject(root);
  expect([unchecked, problems.at(-1).message]).toEqual([3, expect.stringContaining('"level"')]);
});

test("a case's files are laid, and no eval file is, not even by a fixture", async () => {
  const evals = [
    { prompt: "Sum data.csv.", files: ["evals/files/data.csv", "evals"], expectations: ["SECRET"] },
    { prompt: "Go.", files: ["/etc/hostname", "none.txt"], expectations: ["SECRET"] },
    { expectations: ["SECRET"] },
  ];
  const { root, plans } = await load({
    [EVALS]: json(evals),
    "skills/notes/evals/files/data.csv": "1,2\n",
    "skills/notes/triggers.json": json([{ query: "SECRET", should_trigger: true }]),
    "skills/plans/evals/a/prompt.md": "Go.",
    "skills/plans/evals/a/graders/g.md": grader({ type: "regex", pattern: "SECRET" }),
    "skills/notes/evals/benchmark.json": json({ pass_rate: 1, expectations: ["SECRET"] }),
    "skills/notes/notes-workspace/iteration-1/eval-1/grading.json": json({ expectations: ["SECRET"] }),
    "skills/plans-workspace/iteration-2/eval-1/with_skill/outputs/plan.md": "SECRET",
    "conduct.yaml": { fixture: "skills" },
  });
  const paths = [...plans[0].layout().keys()].filter((path) => !path.endsWith("SKILL.md"));
  expect(paths.sort()).toEqual([
    ".claude/published/demo/.claude-plugin/plugin.json",
    "data.csv",
    "evals/files/data.csv",
    "notes/evals/files/data.csv",
  ]);
  expect(plans.slice(0, 3).map(({ lacks }) => lacks.length)).toEqual([0, 2, 1]);
  expect((await validateProject(root)).unplayable).toBe(2);
});

test("a query is judged by the skill that was taken, on any runtime", async () => {
  const queries = [
    { query: "A", should_trigger: true, expect_skill: "notes" },
    { prompt: "B", should_trigger: "plans" },
    { query: "C", should_trigger: false },
  ];
  const { plans, ids } = await load({ "evals/trigger-eval.json": json({ evals: queries }) });
  expect(ids).toEqual(["demo/trigger/1", "demo/trigger/2", "demo/trigger/3"]);
  for (const step of [taking("demo:notes"), bash("sed -n 1,20p .agents/skills/notes/SKILL.md")])
    expect(plans.map((plan) => found(plan, said(step)))).toEqual([
      [],
      ["trigger skill-missed"],
      ["trigger false-trigger"],
    ]);
  for (const step of [taking("other"), read("a.txt"), bash("ls .agents/skills/notes/SKILL.md")])
    expect(plans.map((plan) => found(plan, said(step)).length)).toEqual([1, 1, 0]);
});

test("suites are found beside what is published, and an installed skill's only by a pattern", async () => {
  const one = json([{ prompt: "Go.", expectations: ["Fine"] }]);
  const files = {
    [EVALS]: one,
    "evals/plans-evals.json": one,
    ".claude/skills/kept/SKILL.md": skill("kept"),
    ".claude/skills/kept/evals/evals.json": one,
    "evals/results/today/evals.json": one,
    "evals/trigger-results.json": json([{ query: "A", should_trigger: true, trigger_rate: 1 }]),
    "evals/files/settings.yaml": "port: 1\n",
    "evals/own/case.yaml": { id: "own", prompt: "Go." },
  };
  const chosen = async (...patterns) => {
    const { ids, problems } = await load(files, { patterns });
    return [...ids, ...problems.map(({ message }) => message)];
  };
  expect(await chosen()).toEqual(["own", "plans/1", "notes/1"]);
  expect(await chosen(".claude/skills/kept")).toEqual(["kept/1"]);
  for (const pattern of ["notes", "notes/1", "skills/notes", "evals.json", `${EVALS}#1`])
    expect(await chosen(pattern), pattern).toEqual(["notes/1"]);
  expect(await chosen("notes/2")).toEqual(["no scenario matches this pattern"]);
});

test("graders in Claude Code's words hold on a runtime that reads with a shell and writes with patches", async () => {
  const { plans } = await load({
    "evals/a/prompt.md": "---\nruns: 2\n---\nGo.\n---\nAnd on.\n",
    "evals/a/graders/skill.md": grader({ type: "tool_used", tool: "Skill", input_match: '"skill":"demo:notes"' }),
    "evals/a/graders/order.md": grader({
      type: "tool_order",
      before: "Read",
      after: { tool: "Write", input_match: '"file_path":"[^"]*a.md"' },
    }),
  });
  const on = (...steps) => ({ ...said(...steps), tools: ["bash", "apply_patch"] });
  expect(plans[0].scenario.prompts[0].text).toBe("Go.\n---\nAnd on.");
  expect(found(plans[0], on(bash("cat .agents/skills/notes/SKILL.md"), patch("Add File: a.md")))).toEqual([]);
  expect(found(plans[0], on(patch("Add File: a.md"), bash("cat b.md")))).toEqual([
    "order wrong-order",
    "skill too-few",
  ]);
});

test("mocks are fakes, and one that a model would play leaves a trial that calls it undecided", async () => {
  const { plans } = await load({
    "evals/a/prompt.md": "Go.",
    "evals/a/graders/said.md": grader({ type: "regex", pattern: "Done" }),
    "evals/a/mocks/My_Server/save.md": grader(
      { expect: { "page.title": "string", mode: ["a", "b"] }, error: true },
      "Full",
    ),
    "evals/mocks/My_Server/save.md": "Saved",
    "evals/mocks/My_Server/get.md": "Page: {{file:fixtures/{input.id}.txt}}",
    "evals/mocks/My_Server/fixtures/7.txt": "seven",
    "evals/mocks/My_Server/_server.md": grader({ type: "agent", tools: ["find", "save"] }, "Play it."),
  });
  const using = (tool, input) => said(call(`plugin_demo_My_Server_${tool}`, input), "Done");
  expect(plans[0].reach.fakes).toMatchObject([
    { tool: "find", error: true },
    { server: "plugin_demo_My_Server", tool: "save", output: "Full", error: true },
    { tool: "get", output: "Page: seven", input: { id: { regex: "^7$" } } },
    { tool: "get", error: true },
  ]);
  expect(found(plans[0], using("save", { page: { title: "T" }, mode: "a" }))).toEqual([]);
  expect(found(plans[0], using("save", { mode: "a" }))).toEqual(["save-input wrong-argument"]);
  expect(found(plans[0], using("find", {}))).toEqual(["save-input undecided", "said undecided"]);
});

test("any JSON in a case's keys loads or is refused, and no case is left with nothing to check", async () => {
  const project = new TestProject(PLUGIN);
  const loaded = await loadProject(project.root);
  const key = fc.constantFrom(
    "id",
    "prompt",
    "files",
    "assertions",
    "should_trigger",
    "tags",
    "type",
    "value",
    "path",
    "check",
  );
  const { entry } = fc.letrec((tie) => ({
    entry: fc.dictionary(
      key,
      fc.oneof(
        { maxDepth: 2 },
        fc.jsonValue({ maxDepth: 1 }),
        fc.constantFrom("regex", "file_exists", "("),
        fc.array(tie("entry"), { maxLength: 2 }),
      ),
    ),
  }));
  fc.assert(
    fc.property(entry, (written) => {
      project.write({ [EVALS]: json([written]) });
      const { scenarios, problems } = loadScenarioFile(loaded, EVALS, () => ({ plugins: [], skills: [] }));
      expect((scenarios[0]?.rules.own ?? problems).length).toBeGreaterThan(0);
    }),
  );
});
