// What a baseline of some size lets the gate find, and at what cost. It is calculated exactly, for one scenario alone.
import { count } from "../../base/text/phrases.ts";
import { fallPValue } from "../../store/statistics.ts";
import {
  capFor,
  DEFAULT_BASELINE_TRIALS,
  DEFAULT_DETECT,
  type Design,
  looksOf,
  oddsOfFall,
  scenarioRules,
} from "./design.ts";

/** The pass rate from which falls are reckoned, in percent. */
const USUAL_RATE = 95;
export const DETECT_RANGE = { least: 10, most: 90 };
/** The share of the chosen falls that a baseline is sized to catch. It leaves a margin over the 90% that is promised. */
const WANTED_POWER = 0.92;
/** Baselines rarer than this are not followed, nor gates rarer than its square. */
const NEGLIGIBLE = 1e-4;

/** The baseline trials of each scenario that it takes to find a fall of `detect` points. */
export function trialsToDetect(scenarios: number, detect: number = DEFAULT_DETECT): number {
  let trials = DEFAULT_BASELINE_TRIALS;
  if (detect >= DEFAULT_DETECT) return trials;
  while (forecast(trials, { cap: capFor(trials, detect), scenarios, detect, shards: 1 }, detect).caught < WANTED_POWER)
    trials += 10 * Math.ceil(trials / 100);
  return trials;
}

/** What a baseline of this size costs, and what it lets the gate find. */
export function describeChoice(scenarios: number, trials: number, detect: number = DEFAULT_DETECT): string[] {
  const design = { cap: capFor(trials, detect), scenarios, detect, shards: 1 };
  const caught = Math.floor(100 * forecast(trials, design, detect).caught);
  const unchanged = Math.ceil(forecast(trials, design, 0).trials);
  const needed = caught < 90 ? trialsToDetect(scenarios, detect) : trials;
  return [
    `This baseline takes ${count(trials * scenarios, "trial")}: ${trials} of each of ${count(scenarios, "scenario")}.`,
    `With it, the gate can detect a fall of ${detect} points in one scenario, from ${USUAL_RATE}% to ${USUAL_RATE - detect}%, about ${caught}% of the time.`,
    ...(needed > trials ? [`That is too seldom to rely on. It takes ${needed} trials of each (--repeat).`] : []),
    `A gate will take about ${count(unchanged, "trial")} a scenario when nothing has changed, and ${design.cap} at most.`,
  ];
}

/** The chance that the gate catches a fall of so many points from the usual rate, and its mean number of trials. */
export function forecast(baselineTrials: number, design: Design, points: number): { caught: number; trials: number } {
  let baselines = [1];
  for (let trial = 0; trial < baselineTrials; trial++) baselines = afterTrial(baselines, USUAL_RATE / 100);
  const sums = { caught: 0, trials: 0 };
  for (const [failed, chance] of baselines.entries()) {
    if (chance < NEGLIGIBLE) continue;
    const before = { passes: baselineTrials - failed, trials: baselineTrials };
    const rules = scenarioRules(design, before);
    const levels = new Map(looksOf(rules).map(({ trials, level }) => [trials, level]));
    let playing = [chance];
    for (let trials = 1; trials <= design.cap && playing.some(Boolean); trials++) {
      const level = levels.get(trials);
      playing = afterTrial(playing, (USUAL_RATE - points) / 100).map((share, failures) => {
        if (share < NEGLIGIBLE ** 2) return 0;
        sums.trials += share;
        const pairs = [{ before, after: { passes: trials - failures, trials } }];
        const fell = level !== undefined && fallPValue(pairs) <= level;
        if (fell) sums.caught += share;
        return fell || oddsOfFall(pairs, rules) <= rules.ratio ? 0 : share;
      });
    }
  }
  return sums;
}

/** From the chances of 0, 1, 2… failures, those after one more trial. */
function afterTrial(chances: number[], rate: number): number[] {
  return [...chances, 0].map((chance, failures) => chance * rate + (chances[failures - 1] ?? 0) * (1 - rate));
}
