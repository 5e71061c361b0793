import { join } from "node:path";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { RUNTIMES } from "../../runtimes/index.ts";
import { timeConduct } from "./command.ts";
import { GUARDED_RULES, timeGuard } from "./guard-replay.ts";
import { type Benchmark, figure, type Measurement, median } from "./measurement.ts";
import { type Act, WRITERS } from "./transcripts.ts";
import { requirePasses, trialsOf } from "./workload.ts";

const TASKS = 30;
const CALLS = 10;

export default {
  title: "The guard, with ten rules: its hook on Claude Code's transcripts, then what each runtime really waits",
  async run(folder, { rounds = 5, runtime }) {
    const transcript = join(folder, "session.jsonl");
    const turns = Array.from({ length: TASKS }, (_, task) => ({
      text: `Change the rate in file ${task}.`,
      steps: stepsOf(task),
    }));
    writeFileAtomically(transcript, WRITERS["claude-code"]({ id: "s", root: "/project", turns }));
    const measurements = await timeGuard(join(folder, "replay"), { transcript, calls: 45, rounds });
    for (const { name, title } of RUNTIMES.filter((each) => each.name === (runtime ?? each.name)))
      measurements.push(...(await waitsOn(name, title, join(folder, name), rounds)));
    return measurements;
  },
} satisfies Benchmark;

function stepsOf(task: number): Act[][] {
  const text = "export const rate = 19; // The rate of tax, in percent.\n".repeat(130);
  const reads = ["rate", "cart", "tax"].map((name) => ({ read: `src/${name}${task}.ts`, text }));
  const commands = [`npm test -- rate${task}`, `git commit -am "Rate ${task}"`];
  const acts = [{ run: `rg rate${task} src`, exit: 0 }, ...reads, { edit: `src/rate${task}.ts` }];
  return [...acts, ...commands.map((run) => ({ run, exit: 0 }))].map((act) => [act]);
}

/** The same trial with the guard and without, so the figure holds the hook's start and the wait for the transcript. */
async function waitsOn(runtime: string, title: string, root: string, rounds: number): Promise<Measurement[]> {
  const commands = { "of no concern": "ls", "that needs the history": "sed -i s/19/20/ rate.txt" };
  const scenarios = Object.values(commands).flatMap((command) => [false, true].map((guard) => ({ command, guard })));
  writeFileAtomically(join(root, "conduct.yaml"), JSON.stringify({ runtime, sandbox: false, rules: GUARDED_RULES }));
  for (const [index, { command, guard }] of scenarios.entries()) {
    const script = ["cat rate.txt", ...Array(CALLS).fill(command), "npm test"].map((each) => ({
      bash: { command: each },
    }));
    const files = { "rate.txt": "19\n", "package.json": '{ "scripts": { "test": "true" } }' };
    writeFileAtomically(
      join(root, `evals/${index}.yaml`),
      JSON.stringify({ id: `${index}`, prompt: "Go.", guard, files, script }),
    );
  }
  const args = ["run", "--json", "--concurrency=1", `--repeat=${rounds}`];
  const trials = trialsOf(requirePasses(await timeConduct(args, root), rounds * scenarios.length));
  const took = (index: number): number =>
    median(trials.filter(({ scenario }) => scenario === `${index}`).map(({ durationMs }) => durationMs));
  return Object.keys(commands).map((kind, index) =>
    figure(`${title} waits, for a call ${kind}`, (took(2 * index + 1) - took(2 * index)) / (CALLS + 2), " ms"),
  );
}
