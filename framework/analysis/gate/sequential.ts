// When a scenario has been played enough.
import { type Counts, fallPValue, type Pair, sumCounts } from "../../store/statistics.ts";
import { type Design, FIRST_LOOK, looksOf, oddsOfFall, type Rules, scenarioRules, suiteRules } from "./design.ts";

/** A baseline is large enough when it could show a fall from always passing to this rate. */
const GROSS_FALL_TO = 0.25;

export interface Series {
  before: Counts;
  /** Whether each judged trial passed, in the order in which they were started. */
  passed: readonly boolean[];
  /** No more trials can be had. */
  closed?: boolean;
}

export type RateStatus = "held" | "fell" | "unclear";

export interface RateTest {
  /** For each series: what its trials show so far, and how many more to play before asking again. */
  series: { finding: RateStatus; more: number }[];
  /** The series that did not fall alone, taken together. */
  suite: { finding: RateStatus; before: Counts; after: Counts };
}

/** Pure: the same trials give the same answer, however they were batched. The comparison is over when no series wants more. */
export function assess(all: readonly Series[], design: Design): RateTest {
  const own = all.map((series) => test([series], scenarioRules(design, series.before)));
  const pooled = all.filter(
    ({ closed, passed }, index) => own[index]?.finding !== "fell" && (!closed || passed.length >= FIRST_LOOK),
  );
  const baselines = pooled.map((each) => each.before);
  const together = pooled.length > 1 ? test(pooled, suiteRules(design, baselines)) : undefined;
  const inPool = new Set(pooled);
  const series = all.map((each, index) => {
    const { finding = "unclear", target = 0 } = own[index] ?? {};
    const wanted = Math.max(target, inPool.has(each) ? (together?.target ?? 0) : 0);
    return { finding, more: each.closed ? 0 : Math.max(0, wanted - each.passed.length) };
  });
  const before = sumCounts(baselines);
  const after = sumCounts(pooled.map(({ passed }) => passCountsOf(passed)));
  return { series, suite: { finding: together?.finding ?? "held", before, after } };
}

/** Whether failing every trial would count as a fall. */
export function canShowFall(before: Counts, design: Design): boolean {
  return wouldFall(before, 0, design);
}

/** Whether a baseline of this many trials can show a gross fall, within the cap. */
export function isLargeEnough(trials: number, design: Design): boolean {
  return wouldFall({ passes: trials, trials }, GROSS_FALL_TO, design);
}

function wouldFall(before: Counts, rate: number, design: Design): boolean {
  return looksOf(scenarioRules(design, before)).some(
    ({ trials, level }) => fallPValue([{ before, after: { passes: Math.floor(rate * trials), trials } }]) <= level,
  );
}

/** Tests some series as one, on as many trials of each as the shortest has. `target` is how many each should have next. */
function test(group: readonly Series[], rules: Rules): { finding: RateStatus; target: number } {
  const played = group.reduce((least, { passed }) => Math.min(least, passed.length), rules.cap);
  const pairsAt = (trials: number): Pair[] =>
    group.map(({ before, passed }) => ({ before, after: passCountsOf(passed.slice(0, trials)) }));
  const looks = looksOf(rules);
  if (looks.some(({ trials, level }) => trials <= played && fallPValue(pairsAt(trials)) <= level))
    return { finding: "fell", target: 0 };

  const ratio = oddsOfFall(pairsAt(played), rules);
  if (ratio <= rules.ratio) return { finding: "held", target: 0 };
  const next = looks.find(({ trials }) => trials > played);
  if (!next) return { finding: ratio >= rules.leaning ** played ? "unclear" : "held", target: 0 };
  // Nothing can be decided before the next look, or before a streak of passes could clear it.
  const streak = Math.ceil(Math.log(rules.ratio / ratio) / (group.length * Math.log(1 - rules.fall)));
  const stuck = group.some(({ closed, passed }) => closed && passed.length === played);
  return { finding: "unclear", target: stuck ? 0 : Math.min(next.trials, played + Math.max(1, streak)) };
}

export function passCountsOf(passed: readonly boolean[]): Counts {
  return { passes: passed.filter(Boolean).length, trials: passed.length };
}
