import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { TestProject } from "../dev/testing/project.ts";
import { builtRun } from "../dev/testing/runs.ts";
import { exitCodeOf } from "./exit-code.ts";
import { mergeRuns } from "./merge.ts";
import { ratesOf } from "./rates.ts";
import { createRun, readRun, runToResume, saveRunInfo, saveTrial } from "./run-folder.ts";
import { describeSpending } from "./spending.ts";

test("errors stay out of the rates", () => {
  expect(ratesOf(builtRun({ a: "++e+-", b: "e" }))).toMatchObject([
    {
      passes: 3,
      trials: 4,
      errors: 1,
      rate: 0.75,
      passK: { k: 3, value: expect.closeTo(0.25) },
      broken: [{ trials: 1 }],
    },
    { outcome: "error", trials: 0, rate: undefined, interval: undefined, passK: undefined },
  ]);
});

test.each([
  ["++++-", undefined, undefined, 1],
  ["++++-", 0.8, undefined, 0],
  ["+++--", 0.8, undefined, 1],
  ["++++-e", 0.8, undefined, 3],
  ["eee", 0, undefined, 3],
  ["-", 0.8, "Interrupted", 3],
  ["-", undefined, "Interrupted", 1],
])("%s with a minPassRate of %s, stopped %s, exits %i", (marks, minPassRate, stopped, code) => {
  const run = builtRun({ a: marks }, { stopped });
  run.scenarios[0].minPassRate = minPassRate;
  expect(exitCodeOf(run)).toBe(code);
});

test("tokens at no cost make the cost unknown, not lower", () => {
  const { trials } = builtRun({ a: "++" });
  expect(describeSpending(trials)).toBe("2,000 tokens in, 200 out, cost $0.0200");
  trials[0].usage.cost = 0;
  expect(describeSpending(trials)).toBe("2,000 tokens in, 200 out, cost unknown");
});

test("cached tokens are shown as a part of the input", () => {
  const { trials } = builtRun({ a: "++" });
  trials[1].usage.cachedTokens = 900;
  expect(describeSpending(trials)).toBe("2,000 tokens in (900 cached), 200 out, cost $0.0200");
});

const shard = (index, total, marks, more = {}) =>
  builtRun(marks, { dir: `/runs/${index}`, selection: { shard: { index, total } }, ...more });

test("shards are joined in order, and a missing or killed one makes the run incomplete", () => {
  const merged = mergeRuns([shard(3, 3, { b: "+" }, { finishedAt: undefined }), shard(1, 3, { a: "+", c: "+" })]);
  expect(merged.trials.map(({ folder }) => folder)).toEqual(["trials/a-1", "../3/trials/b-1", "trials/c-1"]);
  expect(merged).toMatchObject({
    missingShards: ["2/3"],
    stopped: expect.stringMatching(/2\/3 is missing.*did not finish/),
  });
  expect(exitCodeOf(merged)).toBe(3);
});

test("repeats of a run add up", () => {
  const { trials } = mergeRuns([builtRun({ a: "++" }), builtRun({ a: "-" }, { dir: "/runs/two" })]);
  expect(trials.map(({ attempt }) => attempt)).toEqual([1, 2, 3]);
});

test.each([
  [shard(1, 2, { a: "+" }), "shard 1/2 is given twice"],
  [shard(2, 3, { b: "+" }), "not shards of one selection"],
  [builtRun({ b: "+" }), "not shards of one selection"],
  [shard(2, 2, { a: "+" }), "overlap"],
  [shard(2, 2, { b: "+" }, { model: "acme/other" }), "ran on acme/other"],
  [shard(2, 2, { b: "+" }, { runtime: "codex" }), "ran on codex"],
  [shard(2, 2, { b: "+" }, { runtimeVersions: { opencode: "2" } }), /version of opencode \(2, now 1\)/],
  [shard(2, 2, { b: "+" }, { settings: { promptVariant: "terse" } }), "another agent or prompt variant"],
  [shard(2, 2, { b: "+" }, { fingerprints: { "agents/a.md": "2" } }), "agents/a.md changed"],
])("runs of different things are not joined: %#", (other, message) => {
  expect(() => mergeRuns([shard(1, 2, { a: "+" }, { runtimeVersions: { opencode: "1" } }), other])).toThrow(message);
});

function store(root, marks, more = {}) {
  const { trials, dir: _, ...info } = builtRun(marks, more);
  const run = { ...createRun(root, info), startedAt: info.startedAt };
  for (const trial of trials) saveTrial(run, { version: 1, ...trial }, { version: 1, sessions: [] });
  saveRunInfo(run);
  return run;
}

test.each([
  ["trial.json", ""],
  ["trial.json", "\0\0\0\0"],
  ["trial.json", '{ "version": 1, "scen'],
  ["timeline.json", ""],
])("a trial whose %s holds %j did not finish, and the run is no pass", (file, content) => {
  const { dir } = store(new TestProject().root, { a: "+-" });
  writeFileSync(join(dir, "trials/a-2", file), content);
  const run = readRun(dir);
  expect([run.trials.length, run.stopped, exitCodeOf(run)]).toEqual([1, "Its folder lacks 1 trial", 3]);
});

test.each([
  [{}, { kind: "gate" }, false],
  [{}, { kind: "audit" }, true],
  [{ stopped: "Interrupted" }, { kind: "gate" }, true],
  [{ stopped: "Interrupted" }, { kind: "baseline", stopped: "Interrupted" }, false],
])("a run with %j, then %j: it is the one to resume: %s", (first, later, resumes) => {
  const { root } = new TestProject();
  vi.setSystemTime(0);
  const { dir } = store(root, { a: "+" }, first);
  vi.useRealTimers();
  store(root, { a: "+" }, later);
  if (resumes) expect(runToResume(root).dir).toBe(dir);
  else expect(() => runToResume(root)).toThrow(`The latest is of \`conduct ${later.kind}\``);
});
