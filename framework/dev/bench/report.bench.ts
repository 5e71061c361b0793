import { createHash } from "node:crypto";
import { cpSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "playwright-core";
import { shippedFile } from "../../base/files/shipped.ts";
import { MEGABYTE } from "../../base/input/text-file.ts";
import { callsOf } from "../../record/timeline.ts";
import type { Run } from "../../store/run.ts";
import { createRun, findRun, readTimeline, saveRunInfo, saveTrial, trialFolder } from "../../store/run-folder.ts";
import { findChromium, launchChromium, openFile } from "../testing/browser.ts";
import { timeConduct } from "./command.ts";
import { atMost, type Benchmark, figure, type Measurement, median, secondsOf } from "./measurement.ts";

const [FEW, MANY] = [100, 1000];
const ROUNDS = 5;

export default {
  title: "The HTML report, of copies of a real scripted run",
  async run(folder: string): Promise<Measurement[]> {
    for (const name of ["agents", "context", "evals", "conduct.yaml"])
      cpSync(shippedFile(name), join(folder, name), { recursive: true });
    await timeConduct(["run", "developer"], folder);
    const played = findRun(folder);
    const few = await writePage(folder, played, FEW);
    const many = await writePage(folder, played, MANY);
    const written = [
      figure("Write the page of 1,000 trials", many.seconds, " s"),
      atMost("  against that of 100", many.seconds / few.seconds, MANY / FEW, "×"),
      figure("  peak memory", many.peakMegabytes, " MB"),
      figure("  size", statSync(many.file).size / MEGABYTE, " MB"),
    ];
    if (!findChromium()) return [...written, { name: "In Chromium", value: "not installed" }];
    const browser = await launchChromium();
    try {
      const [small, large] = [await usePage(browser, few.file), await usePage(browser, many.file)];
      return [
        ...written,
        figure("Open the page of 1,000 trials in Chromium", large.open * 1000, " ms"),
        atMost("  against that of 100", large.open / small.open, 3, "×"),
        figure("Open a trial in it", large.trial * 1000, " ms"),
        figure("Filter its trials", large.filter * 1000, " ms"),
      ];
    } finally {
      await browser.close();
    }
  },
} satisfies Benchmark;

interface Written {
  file: string;
  seconds: number;
  peakMegabytes: number;
}

async function writePage(folder: string, played: Run, trials: number): Promise<Written> {
  const file = join(folder, `${trials}.html`);
  const written = await timeConduct(["report", copyOf(folder, played, trials).dir, "--html", file], folder);
  if (written.code !== 0) throw new Error(`conduct report exited with ${written.code}.`);
  return { file, ...written };
}

/** Every call gets 2 KB of output of its own, or the copies would compress far better than real trials do. */
function copyOf(folder: string, played: Run, size: number): Run {
  const run = createRun(folder, played);
  for (let index = 0; index < size; index++) {
    const original = played.trials[index % played.trials.length];
    const timeline = original && readTimeline(played, original);
    if (!timeline) throw new Error("The scripted run has a trial with no timeline.");
    for (const call of callsOf(timeline))
      call.output += createHash("shake256", { outputLength: 1024 }).update(`${index} ${call.id}`).digest("hex");
    const trial = { ...original, attempt: Math.floor(index / played.trials.length) + 1 };
    saveTrial(run, { ...trial, folder: trialFolder(trial) }, timeline);
  }
  saveRunInfo(run);
  return run;
}

/** Medians, in seconds. They include the time that driving the browser takes. */
async function usePage(browser: Browser, file: string): Promise<Record<"open" | "trial" | "filter", number>> {
  const times = { open: [] as number[], trial: [] as number[], filter: [] as number[] };
  for (let round = 0; round < ROUNDS; round++) {
    const { page } = await openFile(browser, file);
    const time = async (name: keyof typeof times, act: () => Promise<unknown>, shows: string): Promise<number> =>
      times[name].push(await secondsOf(() => act().then(() => page.locator(shows).first().waitFor())));
    await time("open", () => page.reload(), "h1");
    await time("trial", () => page.keyboard.press("j"), ".map");
    await time("filter", () => page.locator("#search").fill("delegation"), "text=Clear filters");
    await page.close();
  }
  return { open: median(times.open), trial: median(times.trial), filter: median(times.filter) };
}
