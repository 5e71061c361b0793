import { join } from "node:path";
import { shippedFile } from "../../base/files/shipped.ts";
import { RUNTIMES } from "../../runtimes/index.ts";
import type { BareWorkload } from "../../runtimes/script.ts";
import { whyMissing } from "../installed.ts";
import { timeConduct, timeNode } from "./command.ts";
import {
  atMost,
  type Benchmark,
  type Cost,
  costOf,
  figure,
  inTurns,
  type Measurement,
  timeAndCpu,
} from "./measurement.ts";
import {
  AGENT,
  layProject,
  layPrompt,
  PROMPT,
  READS_FIRST,
  RUNS_A_COMMAND,
  requirePasses,
  serveReadsFirst,
} from "./workload.ts";

const TARGETS: Record<string, number> = { opencode: 1.15 };
const OTHERS_TARGET = 1.25;
const CONFINED_TARGETS: Record<string, number> = { opencode: 1.25 };
const OTHERS_CONFINED_TARGET = 1.1;

/** One way to play the trials, with and without Conduct. */
interface Setting {
  runtime: string;
  title: string;
  workload: BareWorkload;
}

const overhead: Benchmark = {
  title: "Three-step trials from start to exit, with Conduct and without it in turn",
  async run(folder, { trials = 48, rounds = 5, runtime: only }): Promise<Measurement[]> {
    const { model, provider, close } = await serveReadsFirst();
    layProject(folder, Array(trials).fill(READS_FIRST), { opencode: { provider } });
    const withCommands = join(folder, "commands");
    layProject(withCommands, Array(trials).fill(RUNS_A_COMMAND));
    const files = join(folder, "bare");
    layPrompt(files);
    const workload = { files, trials, agent: AGENT, prompt: PROMPT, script: READS_FIRST, writes: "src/math.ts" };
    const settings: Setting[] = [
      { runtime: "opencode", title: "OpenCode on a stand-in", workload: { ...workload, standIn: { model, provider } } },
      ...RUNTIMES.map(({ name, title }) => ({ runtime: name, title, workload })),
    ];
    const measurements = [figure("Trials in a round", trials), figure("Rounds, of which the median is given", rounds)];
    try {
      for (const setting of settings.filter(({ runtime }) => !only || runtime === only)) {
        const missing = whyMissing(setting.runtime);
        if (missing) measurements.push({ name: `${setting.title} is not measured.`, value: missing });
        else measurements.push(...(await measure(setting, rounds, folder)));
        if (!missing && !setting.workload.standIn)
          measurements.push(...(await measureConfinement(setting, rounds, withCommands)));
      }
    } finally {
      await close();
    }
    return measurements;
  },
};

async function measure({ runtime, title, workload }: Setting, rounds: number, folder: string): Promise<Measurement[]> {
  const bare = [shippedFile(`dist/runtimes/${runtime}/alone.bench.js`), JSON.stringify(workload)];
  // One at a time, as the other side plays them.
  const flags = [
    "--runtime",
    runtime,
    "--concurrency=1",
    "--no-sandbox",
    ...(workload.standIn ? ["--model", workload.standIn.model] : []),
  ];
  let peakMegabytes = 0;
  const alone = async (): Promise<void> => {
    if ((await timeNode(bare, folder)).code !== 0) throw new Error(`${title} alone did not play the steps`);
  };
  const conduct = async (): Promise<void> => {
    const timed = requirePasses(await timeConduct(["run", "--json", ...flags], folder), workload.trials);
    peakMegabytes = Math.max(peakMegabytes, timed.peakMegabytes);
  };
  const { first, second, ratio, spread } = await inTurns(
    rounds,
    () => costOf(alone),
    () => costOf(conduct),
  );
  return [
    timeAndCpu(`${title} alone, in one warm folder`, first),
    timeAndCpu("  conduct run", second),
    atMost("  Ratio", ratio, TARGETS[runtime] ?? OTHERS_TARGET),
    spread,
    atMost("  The harness's own peak memory", peakMegabytes, 200, " MB"),
  ];
}

async function measureConfinement(
  { runtime, workload }: Setting,
  rounds: number,
  folder: string,
): Promise<Measurement[]> {
  const args = ["run", "--json", "--runtime", runtime, "--concurrency=4"];
  const play = (flag: string): Promise<Cost> =>
    costOf(async () => requirePasses(await timeConduct([...args, flag], folder), workload.trials));
  const { first, second, ratio, spread } = await inTurns(
    rounds,
    () => play("--no-sandbox"),
    () => play("--sandbox"),
  );
  return [
    figure("  With a command in each trial, four at once: plain", first.seconds, " s"),
    figure("    confined", second.seconds, " s"),
    atMost("    Confined to plain", ratio, CONFINED_TARGETS[runtime] ?? OTHERS_CONFINED_TARGET),
    spread,
  ];
}

export default overhead;
