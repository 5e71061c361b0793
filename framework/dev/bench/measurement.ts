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

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
