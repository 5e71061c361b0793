// Coin flips in place of a model, fed to the gate's own decision code.
import { capFor } from "../../analysis/gate/design.ts";
import { trialsToDetect } from "../../analysis/gate/power.ts";
import { assess, canShowFall, passCountsOf, type RateTest, type Series } from "../../analysis/gate/sequential.ts";
import { type Block, blocksAsMarkdown } from "../../report/blocks.ts";
import { fallAcrossShards } from "../../store/shared-fall.ts";
import { seeded } from "./seeded.ts";

const GATES = 2000;
const SEED = 1;

export interface Situation {
  name: string;
  /** Each scenario's true pass rate, when the baseline was taken and now. */
  before: number[];
  after: number[];
  detect?: number;
  shards?: number;
}

/** Shares of the simulated gates, and the mean number of trials a scenario. */
export interface Simulated {
  regression: number;
  inconclusive: number;
  trials: number;
}

interface Simulating extends Series {
  passed: boolean[];
  rate: number;
}

const all = (rate: number, scenarios: number = 6): number[] => Array.from({ length: scenarios }, () => rate);

function situation(name: string, before: number[], after: number[] = before): Situation {
  return { name, before, after };
}

const oneFalls = (from: number, to: number): Situation =>
  situation(`One falls from ${from}% to ${to}%`, all(from / 100), [to / 100, ...all(from / 100, 5)]);

const unchanged = (rate: number): Situation => situation(`Unchanged at ${rate}%`, all(rate / 100));
const allFall = (to: number): Situation => situation(`All fall from 95% to ${to}%`, all(0.95), all(to / 100));
const sharper = (each: Situation): Situation => ({ ...each, name: `--detect 25: ${each.name}`, detect: 25 });
const sharded = (each: Situation): Situation => ({ ...each, name: `3 shards: ${each.name}`, shards: 3 });

export const UNCHANGED = [100, 95, 90, 80, 70].map(unchanged);
export const HALVED = oneFalls(95, 50);
export const SHARPER_UNCHANGED = [100, 95, 90, 80].map(unchanged).map(sharper);
export const SHARPER_FALL = sharper(oneFalls(95, 70));
export const SITUATIONS = [
  ...UNCHANGED,
  situation("Unchanged, from 70% to 100%", [0.7, 0.8, 0.85, 0.9, 0.95, 1]),
  oneFalls(95, 0),
  HALVED,
  oneFalls(95, 70),
  oneFalls(80, 40),
  allFall(80),
  allFall(85),
  situation("20 scenarios, unchanged at 95%", all(0.95, 20)),
  situation("20 scenarios, all fall from 95% to 85%", all(0.95, 20), all(0.85, 20)),
  ...SHARPER_UNCHANGED,
  SHARPER_FALL,
  sharper(oneFalls(80, 55)),
  ...[unchanged(95), unchanged(80), allFall(80), allFall(85)].map(sharded),
];

/** Takes a fresh baseline and runs a gate against it, many times over. */
export function simulate({ before, after, detect, shards = 1 }: Situation, gates: number = GATES): Simulated {
  const random = seeded(SEED);
  const flips = (trials: number, rate: number): boolean[] => Array.from({ length: trials }, () => random() < rate);
  const trials = trialsToDetect(before.length, detect);
  const design = { cap: capFor(trials, detect), scenarios: before.length, shards, detect };
  const play = (series: Simulating[]): RateTest => {
    let state = assess(series, design);
    for (; state.series.some(({ more }) => more > 0); state = assess(series, design))
      for (const [index, { passed, rate }] of series.entries())
        passed.push(...flips(state.series[index]?.more ?? 0, rate));
    return state;
  };
  const sums = { regression: 0, inconclusive: 0, trials: 0 };
  for (let gate = 0; gate < gates; gate++) {
    const series = before
      .map((rate, index) => ({ before: passCountsOf(flips(trials, rate)), passed: [], rate: after[index] ?? rate }))
      .filter((each) => canShowFall(each.before, design));
    const findings = Array.from({ length: shards }, (_, shard) => series.filter((_, at) => at % shards === shard))
      .map(play)
      .flatMap((state) => [...state.series, state.suite].map(({ finding }) => finding));
    const pairs = series.map((each) => ({ before: each.before, after: passCountsOf(each.passed) }));
    if (findings.includes("fell") || (shards > 1 && fallAcrossShards(pairs))) sums.regression++;
    else if (findings.includes("unclear")) sums.inconclusive++;
    sums.trials += series.reduce((sum, { passed }) => sum + passed.length, 0) / before.length;
  }
  return { regression: sums.regression / gates, inconclusive: sums.inconclusive / gates, trials: sums.trials / gates };
}

/** The table of docs/gate.md. */
export function simulationTable(results: Map<Situation, Simulated>): string {
  const share = (value: number): string => `${(100 * value).toFixed(1)}%`;
  const block: Block = {
    columns: ["True pass rates", "Regression (exit 1)", "Cannot tell (exit 3)", "Trials a scenario"],
    rows: [...results].map(([{ name }, each]) => [
      name,
      share(each.regression),
      share(each.inconclusive),
      each.trials.toFixed(1),
    ]),
  };
  return blocksAsMarkdown([block]);
}
