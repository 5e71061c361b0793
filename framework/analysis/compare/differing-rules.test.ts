import { expect, test } from "vitest";
import { builtRun } from "../../dev/testing/runs.ts";
import { differingRules } from "./differing-rules.ts";

// Each scenario has a text for each side: + passed, - broke the rule, e ended in an error.
test.each([
  ["one more break", [["--++", "-+++"]], [2, 1]],
  ["a real difference beside lost trials", [["----", "++ee"]], [4, 0]],
  ["two later sides", [["eeee", "----", "++++"]], [0, 4, 0]],
  ["as many breaks in fewer trials", [["--++++", "--eeee"]], undefined],
  ["the same share", [["----", "--ee"]], undefined],
  ["a gap of less than a trial", [["---+", "--+e"]], undefined],
  [
    "trials lost in the scenario that always breaks it",
    [
      ["------", "-eeeee"],
      ["++++++", "++++++"],
    ],
    undefined,
  ],
])("%s", (_, scenarios, broken) => {
  const trials = scenarios.map((sides) => sides.map((marks) => builtRun({ a: marks }).trials));
  expect(differingRules(trials)[0]?.broken).toEqual(broken);
});
