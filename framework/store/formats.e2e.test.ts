// Each folder of formats/ is a small project with what a release stored in it: 1 is of 93f3284, and 2 of 9b3296f. Only the
// workspace's path was shortened. Add to these; never edit one.
import { cpSync, readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { shippedFile } from "../base/files/shipped.ts";
import { TestProject } from "../dev/testing/project.ts";
import { loadProject } from "../project/project.ts";
import { VERSIONS } from "../record/formats.ts";
import { readBaseline } from "./baseline.ts";
import { readRun } from "./run-folder.ts";

const FORMATS = shippedFile("framework/store/formats");

describe.each(readdirSync(FORMATS))("format %s", (version) => {
  const project = new TestProject();
  cpSync(`${FORMATS}/${version}`, project.root, { recursive: true });

  const runs = readdirSync(project.root).filter((name) => name.startsWith("run"));

  test.each(runs)("its %s is judged again, shown and reported", async (run) => {
    const { json } = await project.conduct("grade", run, "--json");
    expect(json.trials).toMatchObject([
      { scenario: "late", outcome: "fail", toolCalls: 3, violations: [{ type: "context-loaded-after-execution" }] },
    ]);
    expect((await project.conduct("show", "late", "--run", run)).stdout).toMatch(/(?:write|patch) src\/a\.ts/);
    expect((await project.conduct("report", run, "--html", "page.html")).code).toBe(0);
  });

  test("its audit is judged again", async () => {
    expect((await project.conduct("grade", "audit", "--json")).json.trials).toMatchObject([
      { scenario: "session", outcome: "fail", violations: [{ type: "no-context-loaded" }] },
    ]);
  });

  test("its baselines are read, and still fit the files that they were taken of", async () => {
    for (const run of runs) {
      const { runtime } = readRun(project.path(run));
      expect(readBaseline(await loadProject(project.root), runtime)).toMatchObject({
        runtime,
        scenarios: [{ id: "late", passes: 0, trials: 1 }],
      });
    }
    expect((await project.conduct("gate", "--json")).json.gate.changedFiles).toEqual([]);
  });

  test("its ledger is read", async () => {
    expect((await project.conduct("trace", "list", "--json")).json).toMatchObject([
      { intent_id: "INT-1", mutation_class: "INTENT_EVOLUTION", files: [{ path: "src/a.ts" }] },
    ]);
  });
});

test("a run of a newer format is refused with the remedy", async () => {
  const project = new TestProject({ "run/run.json": JSON.stringify({ version: VERSIONS.run + 1 }) });
  expect(await project.conduct("grade", "run")).toMatchObject({ code: 2, stderr: expect.stringContaining("Upgrade") });
});
