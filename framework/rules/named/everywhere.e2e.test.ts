import { expect, test } from "vitest";
import "../../api/vitest/index.ts";
import { TestProject } from "../../dev/testing/project.ts";
import { evaluate, loadProject, loadRun, loadTimeline } from "../../index.ts";

test("named rules judge a live run, and then serve coverage, grade, the library and vitest", async () => {
  const script = [
    { bash: { command: "echo 1 > a.js" } },
    { bash: { command: "git add a.js && git commit -m 'fix: a'" } },
  ];
  const rules = [{ use: "protected-paths", paths: ["gen/**"] }, "commit-when-asked"];
  const project = new TestProject({
    "conduct.yaml": { runtime: "opencode", rules },
    "evals/fix.yaml": { id: "fix", prompt: "Add a.js and commit it.", rules: ["conventional-commits"], script },
  });
  expect((await project.conduct("run")).code).toBe(0);
  expect((await project.conduct("coverage")).stdout).toMatch(
    /protected-paths +✅ fix +1 pass.*commit-when-asked +✅ fix +1 pass.*conventional-commits +✅ fix +1 pass/s,
  );

  const loaded = await loadProject(project.root);
  const run = loadRun(loaded);
  const timeline = loadTimeline(loaded, run, run.trials[0]);
  expect(timeline).toKeepRule("protected-paths");
  expect(timeline).not.toKeepRule({ use: "protected-paths", paths: ["*.js"] });
  expect(evaluate(timeline, { rules: ["tests-before-commit"] }).violations).toMatchObject([{ call: 2, cause: 1 }]);

  project.write({
    "conduct.yaml": { runtime: "opencode", rules: [{ use: "conventional-commits", id: "feats", types: ["feat"] }] },
  });
  const { code, json } = await project.conduct("grade", "--json");
  expect([code, json.trials[0].violations]).toMatchObject([1, [{ rule: "feats" }]]);
});
