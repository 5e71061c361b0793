// formats/N is a small project with what the release of format N stored in it. Add to these; never edit one.
import { cpSync, readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { shippedFile } from "../base/files/shipped.ts";
import { TestProject } from "../dev/testing/project.ts";
import { loadProject } from "../project/project.ts";
import { VERSIONS } from "../record/formats.ts";
import { readBaseline } from "./baseline.ts";

const FORMATS = shippedFile("framework/store/formats");

describe.each(readdirSync(FORMATS))("format %s", (version) => {
  const project = new TestProject();
  cpSync(`${FORMATS}/${version}`, project.root, { recursive: true });

  test("its run is judged again, shown and reported", async () => {
    const { json } = await project.conduct("grade", "run", "--json");
    expect(json.trials).toMatchObject([
      { scenario: "late", outcome: "fail", toolCalls: 3, violations: [{ type: "context-loaded-after-execution" }] },
    ]);
    expect((await project.conduct("show", "late", "--run", "run")).stdout).toContain("write src/a.ts");
    expect((await project.conduct("report", "run", "--html", "page.html")).code).toBe(0);
  });

  test("its baseline is read, and still fits the files that it was taken of", async () => {
    const baseline = readBaseline(await loadProject(project.root));
    expect(baseline.scenarios).toMatchObject([{ id: "late", passes: 0, trials: 1 }]);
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
