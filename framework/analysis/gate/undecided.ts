// An undecided trial may hide a failure, and proves none. So the gate tests twice: a fall must show without such
// trials, and a scenario holds only if it also does with them counted as failures, in the baseline and now.
import { endedUndecided, isClearPass, showsAgent } from "../../store/rates.ts";
import type { Trial } from "../../store/run.ts";
import { type GateCounts, withoutUndecided } from "../../store/statistics.ts";
import { isCounted } from "./counting.ts";
import type { Design } from "./design.ts";
import { assess, type RateStatus, type RateTest } from "./sequential.ts";

export interface Played {
  before: GateCounts;
  trials: Trial[];
  closed: boolean;
}

export function assessBothWays(all: Played[], design: Design): RateTest {
  const asFailures = assess(
    all.map(({ before, trials, closed }) => ({ before, closed, passed: trials.filter(showsAgent).map(isClearPass) })),
    design,
  );
  if (!all.some(({ before, trials }) => before.undecided || trials.some(endedUndecided))) return asFailures;
  const leftOut = assess(
    all.map(({ before, trials, closed }, index) => {
      // It can no longer hold, and nothing suggests that more trials would prove a fall.
      const futile = asFailures.series[index]?.finding === "fell" && !trials.some(({ outcome }) => outcome === "fail");
      return {
        before: withoutUndecided(before),
        passed: trials.filter(isCounted).map(isClearPass),
        closed: closed || futile || trials.filter(endedUndecided).length >= design.cap,
      };
    }),
    design,
  );
  const series = leftOut.series.map(({ finding, more }, index) => {
    const other = asFailures.series[index] ?? { finding, more };
    return { finding: together(finding, other.finding), more: finding === "fell" ? 0 : Math.max(more, other.more) };
  });
  const finding = together(leftOut.suite.finding, asFailures.suite.finding);
  return { series, suite: { ...(finding === "fell" ? leftOut : asFailures).suite, finding } };
}

function together(leftOut: RateStatus, asFailures: RateStatus): RateStatus {
  return leftOut === "held" && asFailures !== "held" ? "unclear" : leftOut;
}
