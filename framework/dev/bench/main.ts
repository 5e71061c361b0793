// npm run bench [-- NAME… [--trials N] [--rounds N] [--seed N] [--runtime NAME] | audit FOLDER | all | verdicts FOLDER]
import { readdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { makeScratch } from "../../base/system/scratch.ts";
import type { Benchmark, BenchOptions } from "./measurement.ts";
import { verdictsBenchmark } from "./verdicts/index.ts";

const SUFFIX = ".bench.js";
const DEFAULT = "overhead";
/** It takes too long to be part of `all`. */
const LONGEST = "soak";
const TEXT = { type: "string" } as const;

const available = readdirSync(new URL(".", import.meta.url)).flatMap((file) =>
  file.endsWith(SUFFIX) ? file.slice(0, -SUFFIX.length) : [],
);
const { positionals: asked, values } = parseArgs({
  allowPositionals: true,
  options: {
    trials: TEXT,
    rounds: TEXT,
    seed: TEXT,
    runtime: TEXT,
    grader: TEXT,
    clones: TEXT,
    config: TEXT,
    misses: { type: "boolean" },
  },
});
const options: BenchOptions = {
  trials: wholeNumber(values.trials),
  rounds: wholeNumber(values.rounds),
  seed: wholeNumber(values.seed),
  runtime: values.runtime,
  transcripts: asked[0] === "audit" && !available.includes(asked[1] ?? "") ? asked.splice(1, 1)[0] : undefined,
  config: values.config,
};
const names = asked.includes("all")
  ? available.filter((name) => name !== LONGEST)
  : asked.length > 0
    ? asked
    : [DEFAULT];
const verdicts = asked[0] === "verdicts" ? verdictsBenchmark(asked[1], values) : undefined;

if (verdicts) await report(verdicts);
else if (names.every((name) => available.includes(name))) {
  for (const name of names) await report((await import(`./${name}${SUFFIX}`)).default);
} else process.exitCode = 2;
if (!verdicts && !asked.includes("all"))
  console.log(
    `Benchmarks: npm run bench -- ${[...available, "audit FOLDER [--config FILE]", "all", "verdicts FOLDER [--clones FOLDER] [--misses] [--grader MODEL]"].join(" | ")}`,
  );

async function report(benchmark: Benchmark): Promise<void> {
  console.log(benchmark.title);
  const scratch = makeScratch();
  try {
    for (const { name, value, target } of await benchmark.run(scratch.folder, options)) {
      console.log(
        `  ${name.padEnd(58)} ${value.padStart(22)}${target ? `   ${target.met ? "met" : "MISSED"}: ${target.text}` : ""}`,
      );
      if (target && !target.met) process.exitCode = 1;
    }
    console.log();
  } finally {
    scratch.remove();
  }
}

function wholeNumber(text: string | undefined): number | undefined {
  if (text !== undefined && !/^[1-9]\d*$/.test(text)) throw new Error(`"${text}" is not a whole number above 0`);
  return text === undefined ? undefined : Number(text);
}
