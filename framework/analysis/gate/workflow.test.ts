import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { shippedFile } from "../../base/files/shipped.ts";
import { gateWorkflow, WORKFLOW_FILE } from "./workflow.ts";

test("the shipped workflow is the one for this project, which runs its own build", () => {
  expect(readFileSync(shippedFile(WORKFLOW_FILE), "utf8")).toBe(gateWorkflow({ command: "node dist/cli/main.js" }));
});

test("it runs on every pull request, in the project's folder, and only the installed copy", () => {
  const { on, defaults, jobs } = parse(gateWorkflow({ folder: "tools/bot/" }));
  expect([on, defaults.run["working-directory"]]).toEqual(["pull_request", "tools/bot"]);
  expect(jobs.gate.steps.map(({ run }) => run)).toContainEqual(
    expect.stringMatching(/^npx --no -- conduct gate --changed .*--baseline-ref "origin\/\$BASE"/),
  );
});

test.each([1, 3])("of %i shards, a job sets up the sandbox just when it plays trials, and before them", (shards) => {
  for (const { steps } of Object.values(parse(gateWorkflow({ shards })).jobs)) {
    const setsUp = steps.findIndex(({ run = "" }) => /bubblewrap.*unprivileged_userns=0/s.test(run));
    const plays = steps.findIndex(({ env = {} }) => "CLAUDE_CODE_OAUTH_TOKEN" in env);
    expect(setsUp).toBe(plays < 0 ? -1 : plays - 1);
  }
});
