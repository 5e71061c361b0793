import { readdirSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { processesOf } from "../../base/system/processes.ts";
import { latestRun } from "../../store/run-folder.ts";
import { megabytesOf, timeConduct } from "./command.ts";
import { atLeast, atMost, type Benchmark, figure, type Measurement, median } from "./measurement.ts";
import { seeded } from "./seeded.ts";
import { type Death, lost, misjudged, repeated } from "./soak/accounts.ts";
import { drawCases, laySoak } from "./soak/cases.ts";
import { SoakProvider } from "./soak/provider.ts";

const CONCURRENCY = 4;
const CLEAN_UP_DEADLINE = 10_000;
const SAMPLE_INTERVAL = 2000;
const MOST_NAMED = 10;

interface Sample {
  at: number;
  harness: number;
  all: number;
}

const soak: Benchmark = {
  title:
    "One confined run over the runtimes, with provider faults, hanging commands, killed runtimes and a killed harness",
  async run(folder, { trials = 10_000, seed = 1, runtime }): Promise<Measurement[]> {
    const cases = drawCases(trials, seed, runtime);
    const provider = new SoakProvider(cases, folder);
    const server = await provider.serve();
    laySoak(folder, cases, server.url);
    const deaths: Death[] = [];
    const left: string[] = [];
    let samples: Sample[] = [];
    let seconds = 0;

    /** Kills the harness once `killAt` trials have begun. Only the last life's memory is kept. */
    const play = async (flags: string[], killAt: number = Number.POSITIVE_INFINITY): Promise<void> => {
      let killedAt: number | undefined;
      samples = [];
      const timed = await timeConduct(["run", "--json", ...flags], folder, (pid) => {
        if (Date.now() - (samples.at(-1)?.at ?? 0) >= SAMPLE_INTERVAL) samples.push(sampleOf(pid, folder));
        if (killedAt !== undefined || provider.starts.size < killAt) return;
        killedAt = Date.now();
        process.kill(pid, "SIGKILL");
      });
      seconds += timed.seconds;
      left.push(...(await leftIn(folder)));
      const stored = new Set(latestRun(folder)?.trials.map(({ scenario }) => scenario));
      if (killedAt !== undefined) deaths.push({ at: killedAt, stored });
    };
    try {
      // Both kills come early, so that the last life is long enough to show whether memory grows.
      const random = seeded(seed);
      await play(["--model=pinned", "--sandbox", `--concurrency=${CONCURRENCY}`], trials * (0.1 + random() / 20));
      await play(["--resume"], trials * (0.2 + random() / 20));
      await play(["--resume"]);
    } finally {
      await server.close();
    }

    const run = latestRun(folder);
    if (!run) throw new Error("No run was stored");
    return [
      ...[...new Set(cases.map((each) => each.runtime))].map((name) =>
        figure(`Trials on ${name}`, cases.filter((each) => each.runtime === name).length),
      ),
      figure("Trials that met a provider's fault", provider.faulted.size),
      figure("Hanging commands", cases.filter(({ fault }) => fault === "hangs").length),
      atLeast("Runtimes killed", provider.kills.length, 1),
      atLeast("Kills of the harness, each followed by --resume", deaths.length, 2),
      figure("The whole run", seconds, " s"),
      ...none("Trials lost", lost(cases, run)),
      ...none("Trials repeated", repeated(cases, run, provider, deaths)),
      ...none("Trials misjudged", misjudged(cases, run)),
      ...none("Processes and folders left", left),
      ...memory(
        "The harness's memory",
        samples.map(({ harness }) => harness),
      ),
      ...memory(
        "With the runtimes",
        samples.map(({ all }) => all),
      ),
    ];
  },
};

function sampleOf(harness: number, folder: string): Sample {
  const sizes = [...new Set([harness, ...processesOf(folder)])].map((pid) => megabytesOf(pid, "VmRSS"));
  return { at: Date.now(), harness: sizes[0] ?? 0, all: sizes.reduce((sum, size) => sum + size) };
}

/** What a run has left once its clean-up has had time. Nothing announces the end of that, so it is polled. */
async function leftIn(folder: string): Promise<string[]> {
  for (const deadline = Date.now() + CLEAN_UP_DEADLINE; ; await pause(100)) {
    const left = [
      ...processesOf(folder).map((pid) => `process ${pid}`),
      ...readdirSync(folder).filter((name) => name.startsWith("conduct-")),
    ];
    if (left.length === 0 || Date.now() > deadline) return left;
  }
}

function none(name: string, found: string[]): Measurement[] {
  return [
    atMost(name, found.length, 0),
    ...found.slice(0, MOST_NAMED).map((each) => ({ name: `  ${each}`, value: "" })),
  ];
}

/** The first fifth is left out, since runtimes are still starting then. */
function memory(name: string, sizes: number[]): Measurement[] {
  const fifth = (number: number): number =>
    median(sizes.slice(Math.floor((sizes.length * (number - 1)) / 5), Math.ceil((sizes.length * number) / 5)));
  return [
    figure(`${name}, at its peak after the last resume`, Math.max(...sizes), " MB"),
    atMost("  The median of the last fifth, over the second fifth's", fifth(5) / fifth(2), 1.2),
  ];
}

export default soak;
