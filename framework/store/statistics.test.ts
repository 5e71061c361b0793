import fc from "fast-check";
import { expect, test } from "vitest";
import { fallPValue, likelihoodRatio, passPowerK, wilsonInterval } from "./statistics.ts";

const of = (passes, trials) => ({ passes, trials });
const anyCounts = fc.tuple(fc.nat(40), fc.nat(40)).map(([passes, failures]) => of(passes, passes + failures));

// Newcombe, "Two-sided confidence intervals for the single proportion", 1998: the score method.
test.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])("Wilson's interval for %i of %i", (passes, trials, low, high) => {
  expect(wilsonInterval(of(passes, trials))).toEqual({ low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
});

test("an interval holds its rate, and there is none without trials", () => {
  fc.assert(
    fc.property(anyCounts, (counts) => {
      const interval = wilsonInterval(counts);
      if (counts.trials === 0) return interval === undefined;
      const rate = counts.passes / counts.trials;
      return interval.low >= 0 && interval.low <= rate && rate <= interval.high && interval.high <= 1;
    }),
  );
});

test("pass^k is C(passes, k) / C(trials, k)", () => {
  expect(passPowerK(of(8, 10), 1)).toBeCloseTo(0.8);
  expect(passPowerK(of(8, 10), 3)).toBeCloseTo(56 / 120);
  expect(passPowerK(of(2, 10), 3)).toBe(0);
  expect(passPowerK(of(2, 2), 3)).toBeUndefined();
});

test("Fisher's lady tasting tea", () => {
  expect(fallPValue([{ before: of(4, 4), after: of(0, 4) }])).toBeCloseTo(1 / 70, 10);
  expect(fallPValue([{ before: of(3, 4), after: of(1, 4) }])).toBeCloseTo(17 / 70, 10);
});

// Mantel's rabbits, from R's help for mantelhaen.test: how many were cured with a prompt dose, and with a late one.
test("the stratified test on the penicillin data", () => {
  const cured = [
    [0, 6, 0, 5],
    [3, 6, 0, 6],
    [6, 6, 2, 6],
    [5, 6, 6, 6],
    [2, 2, 5, 5],
  ];
  expect(fallPValue(cured.map(([a, b, c, d]) => ({ before: of(a, b), after: of(c, d) })))).toBeCloseTo(0.02, 3);
});

test("one more failure never raises the p-value", () => {
  fc.assert(
    fc.property(anyCounts, anyCounts, (before, after) => {
      const [p, worse] = [after, of(after.passes, after.trials + 1)].map((each) =>
        fallPValue([{ before, after: each }]),
      );
      return p > 0 && p <= 1 && worse <= p + 1e-12;
    }),
  );
});

test("the likelihood ratio", () => {
  expect(likelihoodRatio(of(2, 3), 0.5, 0.9)).toBeCloseTo(0.125 / 0.081);
});
