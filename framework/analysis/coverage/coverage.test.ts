import { expect, test } from "vitest";
import { shippedFile } from "../../base/files/shipped.ts";
import { scenarios, TestProject } from "../../dev/testing/project.ts";
import {
  bash,
  CODE,
  DOCS,
  expectations,
  question,
  read,
  task,
  textOf,
  timeline,
  turn,
  write,
} from "../../dev/testing/timeline.ts";
import { planScenarios } from "../../project/plan.ts";
import { loadProject } from "../../project/project.ts";
import { selectScenarios } from "../../project/scenarios/selection.ts";
import { coverageOf } from "./coverage.ts";
import { tryAlterations } from "./sensitivity.ts";

async function covered(root: string, patterns?: string[]) {
  const project = await loadProject(root);
  const { plans } = await planScenarios(project, selectScenarios(project, { patterns }).scenarios);
  const { taskTypes } = coverageOf(project, plans, new Map());
  return { ...taskTypes, names: taskTypes.rows.filter((row) => row.covered).map(({ name }) => name) };
}

test("the six context scenarios cover 6 of 6", async () => {
  expect(await covered(shippedFile("."), ["developer/ctx-*.yaml"])).toMatchObject({
    covered: 6,
    total: 6,
    percent: 100,
  });
});

const violation = (shouldViolate) => ({ expectedViolations: [{ rule: "context-loading", shouldViolate }] });

test.each([
  ["a task type", { prompt: "Go.", taskType: "docs" }, ["docs"]],
  ["a context file", { prompt: "Go.", contextFile: "code.md" }, ["code"]],
  ["expectedContextFiles", { prompt: "Go.", behavior: { expectedContextFiles: ["review.md"] } }, ["review"]],
  ["a choice of two types' files", { prompt: "Go.", contextFile: ["code.md", "docs.md"] }, []],
  ["a name or a tag", { prompt: "Write docs.", name: "docs", tags: ["docs", "multi-turn"] }, []],
  ["an expected violation", { prompt: "Go.", taskType: "docs", ...violation(true) }, []],
  ["an allowed violation", { prompt: "Go.", taskType: "docs", ...violation("allowed") }, []],
  ["the rule turned off", { prompt: "Go.", taskType: "docs", behavior: { requiresContext: false } }, []],
  ["a task and its approval", { prompts: [{ text: "Go.", taskType: "code" }, { text: "Yes." }] }, ["code"]],
  ["a second task", { prompts: [{ text: "Hello." }, { text: "Write it.", taskType: "code" }] }, ["code", "multi-turn"]],
])("what is covered by %s", async (_, scenario, names) => {
  expect((await covered(TestProject.withAgents(scenarios({ one: scenario })).root)).names).toEqual(names);
});

const outcomes = (built, given) =>
  tryAlterations(built, expectations(given))?.map(({ kind, caught }) => `${kind} ${caught ? "caught" : "missed"}`);
const approved = timeline(turn("Add a.ts.", "May I proceed?"), turn("Yes.", read(CODE), write("a.ts")));

test("each alteration is caught by its own rule, and missed without it", () => {
  const untouched = structuredClone(approved);
  expect(outcomes(approved, { rules: ["context-loading"] })).toEqual([
    "drop-read caught",
    "late-read caught",
    "drop-approval missed",
  ]);
  expect(outcomes(approved, { rules: ["approval-gate"] })).toEqual([
    "drop-read missed",
    "late-read missed",
    "drop-approval caught",
  ]);
  expect(approved).toEqual(untouched);
});

test("a second read, a shell read, a sub-agent's read and the question tool are all altered", () => {
  const coder = task("coder", [read(CODE), write("a.ts")]);
  const steps = [question("May I proceed?", "Yes"), read(DOCS), bash(`cat ${DOCS}`, { output: textOf(DOCS) }), coder];
  const given = { rules: ["context-loading", "approval-gate"], prompts: [{ context: [DOCS] }] };
  expect(outcomes(timeline(turn("Add a.ts.", ...steps)), given)).toEqual([
    ...["drop-read caught", "late-read caught", "drop-read caught", "late-read caught"],
    "drop-approval caught",
  ]);
});

test("a read that the scenario calls optional is left alone, and so is a trial that does not pass", () => {
  const asked = timeline(turn("What do the standards say?", read(CODE), "Little."));
  expect(outcomes(asked, { rules: ["context-loading"], prompts: [{ expectContext: false }] })).toEqual([]);
  expect(outcomes(asked, { rules: ["context-loading"] })).toEqual(["drop-read missed"]);
  expect(outcomes(timeline(turn("Add a.ts.", write("a.ts"))), { rules: ["context-loading"] })).toBeUndefined();
});
