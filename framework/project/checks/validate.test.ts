import { readFileSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { shippedFile } from "../../base/files/shipped.ts";
import { formatProblem } from "../../base/input/problem.ts";
import { scenarios, TestProject, tempFolder } from "../../dev/testing/project.ts";
import { configSchema } from "../config-schema.ts";
import { scenarioSchema } from "../scenarios/schema.ts";
import { validateProject } from "./validate.ts";

const BASE = "id: a\nprompt: Do it.\n";
async function problemsOf(files) {
  const { problems } = await validateProject(TestProject.withAgents(files).root);
  return problems.map(formatProblem);
}
const inScenario = (text) => problemsOf({ "evals/a.yaml": text });

test("Conduct's own scenarios draw no message", async () => {
  expect((await validateProject(shippedFile("."))).problems).toEqual([]);
});

test.each([
  ["conduct", configSchema],
  ["scenario", scenarioSchema],
])("schemas/%s.schema.json is the schema that is checked (npm run schemas)", (name, schema) => {
  const published = JSON.parse(readFileSync(shippedFile(`schemas/${name}.schema.json`), "utf8"));
  expect(published).toEqual({ $schema: expect.any(String), ...JSON.parse(JSON.stringify(schema)) });
});

describe("a mistake is named by file, line and cause", () => {
  test.each([
    [`${BASE}behaviour: {}`, /:3: error: unknown key "behaviour".*Did you mean "behavior"/],
    [`${BASE}behavior:\n  mustUseTool: [a]`, /:4: error: .*Did you mean "mustUseTools"/],
    [`${BASE}timeout: 30s`, /:3: error: timeout must be a whole number/],
    [`${BASE}timeout: "30"`, /:3: error: .*Leave out the quotes/],
    [`${BASE}exempt:\n  - tool: bash\n    command:`, /:5: error: exempt\[0\].command must be text/],
    ["id: a", /:1: error: .*"prompt" or "prompts"/],
    ["", /:1: error: .*needs the key "id"/],
    ["- id: a", /:1: error: the file must be a map/],
    [`${BASE}prompts: [{ text: a }]`, /:2: error: .*not both/],
    [`${BASE}taskType: cod`, /:3: error: .*Did you mean "code"/],
    [`${BASE}rules: [aproval-gate]`, /:3: error: .*Did you mean "approval-gate"/],
    [`${BASE}rules:\n  - { id: b, every: { tool: edit } }`, /:4: error: .*precededBy/],
    [`${BASE}script:\n  - sya: Done.`, /:4: error: .*Did you mean "say"/],
    [`${BASE}script:\n  - read: {}\n    write: {}`, /:4: error: .*together/],
    [`${BASE}approvalStrategy: { type: smart, config: { denyPatterns: ["("] } }`, /:3: error: Invalid regular/],
    ["name: a\ntest_cases: []", /:2: error: .*test_cases/],
    ["id: ../../a\nprompt: Do it.", /:1: error: an id is a name, not a path/],
    ...["../a", "/a", "a/../../b", "..\\\\a", ".git/hooks/a", "C:/a"].map((path) => [
      `${BASE}files: { "${path}": x }`,
      /:3: error: .*inside the workspace/,
    ]),
    [`${BASE}fixture: /`, /:3: error: .*outside the project/],
    [`${BASE}fixture: nowhere`, /:3: error: there is no folder/],
  ])("%j", async (text, message) => {
    expect(await inScenario(text)).toContainEqual(expect.stringMatching(new RegExp(`^evals/a.yaml${message.source}`)));
  });

  test("in conduct.yaml too", async () => {
    expect(await problemsOf({ "conduct.yaml": "\nfixtures: a\n" })).toEqual([
      'conduct.yaml:2: error: unknown key "fixtures" in the file. Did you mean "fixture"?',
    ]);
  });

  test("a fixture's link may not lead out of the project", async () => {
    const project = new TestProject({ "evals/a.yaml": `${BASE}fixture: app`, "app/a": "" });
    symlinkSync(tempFolder(), project.path("app/out"));
    expect((await validateProject(project.root)).problems).toMatchObject([
      { severity: "error", message: "app/out is a link that leads out of the project" },
    ]);
  });
});

test("keys and fixed values in another letter case are taken, with a warning", async () => {
  expect(await inScenario("ID: a\nprompt: Do it.\napprovalStrategy: { type: Auto-Deny }")).toEqual([
    'evals/a.yaml:1: warning: "ID" is read as "id"',
    'evals/a.yaml:3: warning: "Auto-Deny" is read as "auto-deny"',
  ]);
});

describe("warnings and notes", () => {
  const acts = "behavior: { mustUseTools: [write], requiresApproval: true }\n";
  test.each([
    [`${BASE}behavior: { requiresContext: false }`, /warning: this scenario cannot fail/],
    [BASE + acts, /warning: an obedient agent cannot pass: .*no turn approves/],
    ["id: a\nprompt: Write /tmp/a.txt.", /warning: .*\/tmp\/a.txt lies outside/],
    [`${BASE}files: { RULES.md: x }\ncontextFile: RULES.md`, /warning: .*RULES.md is required, but .* never names it/],
    [`${BASE}contextFile: nowhere.md`, /warning: nowhere.md names no file/],
    [`${BASE}taskType:`, /warning: "taskType" has no value/],
    [`${BASE}rules: [{ id: b, never: { agent: opnagent } }]`, /warning: .*"opnagent", which the project lacks/],
    [`${BASE}agent: someone`, /warning: there is no agent "someone". There are: /],
    [`${BASE}behavior: { mayUseTools: [read] }`, /note: mayUseTools does nothing/],
    [`${BASE}expected: { minMessages: 2 }`, /note: minMessages does nothing/],
    [
      `${BASE}expectedViolations: [{ rule: confirm-cleanup, shouldViolate: true }]`,
      /note: .*keeps cleanup-confirmation/,
    ],
  ])("%j", async (text, message) => {
    expect(await inScenario(text)).toEqual([expect.stringMatching(message)]);
  });

  test.each([
    `${BASE}${acts}approvalStrategy: { chat: true }`,
    `id: a\nprompt: Don't ask, just do it.\n${acts}`,
    "id: a\nprompt: Add the route /api/users.",
    `${BASE}contextFile: standards/code.md`,
  ])("none for %j", async (text) => {
    expect(await inScenario(text)).toEqual([]);
  });
});

test("any value under any key is taken or reported, and never throws", async () => {
  const project = TestProject.withAgents();
  const keyOf = (schema) => fc.constantFrom(...Object.keys(schema.properties));
  const words = fc.constantFrom(..."id text rule type tool every never say together script task read".split(" "));
  const value = fc.letrec((tie) => ({
    any: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(words, fc.string(), fc.integer(), fc.boolean(), fc.constant(null)),
      fc.array(tie("any"), { maxLength: 2 }),
      fc.dictionary(words, tie("any"), { maxKeys: 2 }),
    ),
  })).any;
  await fc.assert(
    fc.asyncProperty(
      keyOf(scenarioSchema),
      keyOf(configSchema),
      value,
      fc.boolean(),
      async (own, shared, any, inConfig) => {
        project.write({
          "conduct.yaml": inConfig ? { [shared]: any } : {},
          ...scenarios({ a: { prompt: "Do it.", ...(!inConfig && { [own]: any }) } }),
        });
        const { scenarios: loaded, problems } = await validateProject(project.root);
        expect(loaded.length > 0 || problems.length > 0 || ["scenarios", "exclude"].includes(shared)).toBe(true);
      },
    ),
  );
});
