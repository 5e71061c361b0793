import { expect, test } from "vitest";
import { builtRun } from "../../dev/testing/runs.ts";
import { bash, timeline, turn } from "../../dev/testing/timeline.ts";
import { storedTrialAsJson } from "./stored.ts";

test("show --json keeps a turn's own model and the mark of a fake", () => {
  const built = timeline({ ...turn("Deploy.", bash("deploy", { faked: true })), model: "acme/other" });
  expect(storedTrialAsJson(builtRun({ one: "+" }).trials[0], built).timeline).toEqual(built);
});
