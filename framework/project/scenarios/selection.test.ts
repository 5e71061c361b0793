import { expect, test } from "vitest";
import { TestProject } from "../../dev/testing/project.ts";
import { loadProject } from "../project.ts";
import { selectScenarios } from "./selection.ts";

const scenario = (id, tags = []) => ({ id, prompt: "Do it.", tags });
const project = await loadProject(
  new TestProject({
    "evals/dev/a.yaml": scenario("a", ["Fast"]),
    "evals/dev/b [1].YML": scenario("b"),
    "evals/dev/_archive/old.yaml": scenario("old"),
    "evals/fixtures/app/ci.yaml": "not: a scenario",
    "evals/agents/core/lead/tests/deep/c.yaml": scenario("c"),
    "evals/agents/core/lead/tests/d.yaml": scenario("d"),
    "evals/agents/core/lead/config/quick.json": JSON.stringify({ tests: [{ path: "deep/c.yaml" }] }),
    "evals/agents/core/other/tests/e.yaml": scenario("e"),
    "evals/agents/shared/tests/s.yaml": scenario("s"),
  }).root,
);

test.each([
  [{}, "d c e s a b"],
  [{ patterns: ["dev/*.yaml"] }, "a"],
  [{ patterns: ["evals/dev"] }, "a b"],
  [{ patterns: ["dev\\a.yaml", "a.yaml", "dev/b [1].YML"] }, "a b"],
  [{ patterns: ["*.yaml"], from: "evals/dev" }, "a"],
  [{ patterns: ["dev/_archive/*"] }, "old"],
  [{ tags: ["fast"] }, "a"],
  [{ agent: "lead" }, "d c s"],
  [{ agent: "core/lead", patterns: ["deep/*.yaml"] }, "c"],
  [{ agent: "lead", suite: "quick" }, "c"],
])("%j selects %s", (selection, ids) => {
  const { scenarios, problems } = selectScenarios(project, selection);
  expect([scenarios.map(({ id }) => id).sort(), problems]).toEqual([ids.split(" ").sort(), []]);
});

test("shards share out every scenario once", () => {
  const ids = (shard) => selectScenarios(project, { shard }).scenarios.map(({ id }) => id);
  expect([1, 2, 3, 4].flatMap((index) => ids({ index, total: 4 })).sort()).toEqual(ids().sort());
});

test("a pattern that matches nothing is an error, even beside one that does", () => {
  expect(selectScenarios(project, { patterns: ["dev", "nothing*"] }).problems).toMatchObject([
    { file: "nothing*", severity: "error" },
  ]);
});

test("an unknown suite names the nearest", () => {
  expect(() => selectScenarios(project, { suite: "quikc" })).toThrow('Did you mean "quick"');
});
