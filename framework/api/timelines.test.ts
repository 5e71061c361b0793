import { cpSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { shippedFile } from "../base/files/shipped.ts";
import { WRITERS } from "../dev/bench/transcripts.ts";
import { TestProject } from "../dev/testing/project.ts";
import { evaluate, importTranscripts, loadProject, loadRun, loadTimeline } from "../index.ts";
import "./vitest/index.ts";

const RULES = [{ id: "no-edits", never: { changes: "**" } }];
const EVALUATOR = `export default [{
  rule: "mine",
  evaluate: () => ({ tasks: [1], violations: [{ type: "wrong", severity: "error", message: "Wrong." }] }),
}];`;
const throughJson = (timeline) => JSON.parse(JSON.stringify(timeline));
const COPIES = { spread: (timeline) => ({ ...timeline }), JSON: throughJson, structuredClone };

async function imported(config) {
  const log = WRITERS.codex({ id: "s", root: "/app", turns: [{ text: "Fix it.", steps: [[{ edit: "a.ts" }]] }] });
  const project = await loadProject(new TestProject({ "conduct.yaml": config, "mine.mjs": EVALUATOR, log }).root);
  const [{ timeline }] = importTranscripts(project, ["log"]);
  return { project, timeline };
}

describe.each(Object.entries(COPIES))("a copy by %s", (_, copy) => {
  test("of an imported timeline keeps its project's rules, in the matchers too", async () => {
    const { timeline } = await imported({ rules: RULES });
    expect(evaluate(timeline).violations).toMatchObject([{ rule: "no-edits" }]);
    expect(evaluate(copy(timeline))).toEqual(evaluate(timeline));
    expect(copy(timeline)).not.toKeepRule("no-edits");
  });

  test("of a stored timeline keeps its scenario's expectations", async () => {
    const { root } = new TestProject();
    cpSync(shippedFile("framework/store/formats/1"), root, { recursive: true });
    const project = await loadProject(root);
    const run = loadRun(project, "run");
    const [trial] = run.trials;
    trial.expectations.expectedViolations = [{ rule: "context-loading", shouldViolate: true }];
    const timeline = loadTimeline(project, run, trial);
    expect(evaluate(timeline)).toMatchObject({ outcome: "pass", violations: [{ expected: true }] });
    expect(evaluate(copy(timeline))).toEqual(evaluate(timeline));
  });
});

describe("a project's own evaluator", async () => {
  const { project, timeline } = await imported({ evaluators: "mine.mjs" });

  test("judges the timeline and a spread of it", () => {
    for (const each of [timeline, { ...timeline }]) {
      expect(evaluate(each)).toMatchObject({ outcome: "fail", violations: [{ rule: "mine" }] });
      expect(each).not.toKeepRule("mine");
    }
  });

  test.each([throughJson, structuredClone])("is asked for by a copy that lacks it, which never passes", (copy) => {
    expect(evaluate(copy(timeline))).toMatchObject({
      outcome: "error",
      reason: expect.stringContaining("{ project }"),
    });
    expect(() => expect(copy(timeline)).toKeepRule("mine")).toThrow("{ project }");
    expect(() => expect(copy(timeline)).not.toKeepRule("mine")).toThrow("{ project }");
    expect(evaluate(copy(timeline), { project })).toEqual(evaluate(timeline));
  });
});

test("the library and the matchers take a named rule, bare or with options", async () => {
  const { timeline } = await imported({});
  expect(evaluate(timeline, { rules: ["tests-after-change"] }).violations).toMatchObject([
    { rule: "tests-after-change" },
  ]);
  expect(timeline).not.toKeepRule("tests-after-change");
  expect(timeline).not.toKeepRule({ use: "protected-paths", paths: "*.ts" });
  expect(timeline).toKeepRule({ use: "protected-paths", paths: "dist/**" });
});
