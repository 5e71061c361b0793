import { readFileSync } from "node:fs";

/** One line of a benchmark's result. */
export interface Measurement {
  name: string;
  /** With its unit. */
  value: string;
  target?: { text: string; met: boolean };
}

/** The command line's flags. Each benchmark takes those that it has a use for, and has defaults of its own. */
export interface BenchOptions {
  trials?: number;
  rounds?: number;
  seed?: number;
  /** Measure this runtime alone. */
  runtime?: string;
  /** A folder of transcripts to audit, in place of generated ones. */
  transcripts?: string;
  /** A conduct.yaml to audit them by. */
  config?: string;
}

/** A `*.bench.ts` file in this folder exports one of these by default. */
export interface Benchmark {
  title: string;
  /** `folder` is empty, and is removed afterwards. */
  run(folder: string, options: BenchOptions): Promise<Measurement[]>;
}

export function atMost(name: string, value: number, limit: number, unit: string = ""): Measurement {
  return { ...figure(name, value, unit), target: { text: `at most ${limit}${unit}`, met: value <= limit } };
}

export function atLeast(name: string, value: number, limit: number, unit: string = ""): Measurement {
  return { ...figure(name, value, unit), target: { text: `at least ${limit}${unit}`, met: value >= limit } };
}

export function figure(name: string, value: number, unit: string = ""): Measurement {
  return { name, value: `${value >= 100 ? Math.round(value) : Number(value.toPrecision(3))}${unit}` };
}

/** How many seconds some work takes. */
export async function secondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export interface Cost {
  seconds: number;
  /** Of the processes that the work started and waited for, so not of a runtime that is killed within a sandbox. */
  cpuSeconds: number;
}

export async function costOf(work: () => Promise<unknown>): Promise<Cost> {
  const before = childrensCpuSeconds();
  return { seconds: await secondsOf(work), cpuSeconds: childrensCpuSeconds() - before };
}

/** Two ways to do the same work, with the median cost of each. Their ratio is taken round by round, since speed drifts. */
export async function inTurns(
  rounds: number,
  first: () => Promise<Cost>,
  second: () => Promise<Cost>,
): Promise<{ first: Cost; second: Cost; ratio: number; spread: Measurement }> {
  const pairs: [Cost, Cost][] = [];
  for (let round = 0; round < rounds; round++) pairs.push([await first(), await second()]);
  const ratios = pairs.map(([one, other]) => other.seconds / one.seconds);
  const usual = (side: 0 | 1): Cost => ({
    seconds: median(pairs.map((pair) => pair[side].seconds)),
    cpuSeconds: median(pairs.map((pair) => pair[side].cpuSeconds)),
  });
  const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
  return { first: usual(0), second: usual(1), ratio: median(ratios), spread: { name: "    by round", value: range } };
}

export function timeAndCpu(name: string, { seconds, cpuSeconds }: Cost): Measurement {
  return { name, value: `${seconds.toFixed(1)} s (${cpuSeconds.toFixed(1)} s of CPU)` };
}

function childrensCpuSeconds(): number {
  const fields = readFileSync("/proc/self/stat", "latin1").split(") ").at(-1)?.split(" ") ?? [];
  const [user, system] = fields.slice(13, 15);
  return (Number(user) + Number(system)) / 100;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
