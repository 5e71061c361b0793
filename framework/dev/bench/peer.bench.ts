import { join } from "node:path";
import { serveLoopback } from "../../base/system/loopback.ts";
import { type MessagesRequest, streamMessage } from "../../runtimes/messages-protocol.ts";
import type { ScriptStep } from "../../runtimes/script.ts";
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
import { conductOnPlugin, pluginEval, requireEveryCheck, writePlugin } from "./plugin-eval.ts";

/** By concurrency. */
const TARGETS = new Map([
  [1, 0.8],
  [4, 1.1],
]);
const STEPS: ScriptStep[] = [
  { calls: [{ tool: "Skill", input: { skill: "demo:notes" } }] },
  { calls: [{ tool: "Write", input: { file_path: "notes.md", content: "Short.\n" } }] },
  { say: "Done.", calls: [] },
];
const GRADERS = [
  { name: "order", type: "tool_order", before: "Skill", after: "Write" },
  { name: "notes", type: "file_exists", path: "notes.md" },
];

function caseFile(index: number): [string, string] {
  const execution = { prompt: `Write up meeting ${index}.`, allowed_tools: ["Skill", "Write"] };
  const text = JSON.stringify({ schema_version: "1.1", name: `m${index}`, runs: 1, execution, graders: GRADERS });
  return [`evals/m${index}/case.yaml`, text];
}

const benchmark: Benchmark = {
  title: "The same three-step cases on Claude Code and a stand-in: claude plugin eval, and Conduct confined",
  async run(folder: string, { trials = 24, rounds = 3 }): Promise<Measurement[]> {
    let requests = 0;
    const server = await serveLoopback<MessagesRequest>(({ model, messages }, response) => {
      requests++;
      const taken = messages.filter(({ role }) => role === "assistant").length;
      streamMessage(response, model, STEPS[taken] ?? { say: "Done.", calls: [] });
    });
    const playing = async (play: () => Promise<unknown>): Promise<Cost> => {
      requests = 0;
      const cost = await costOf(play);
      if (requests !== trials * STEPS.length) throw new Error(`${trials} trials made ${requests} requests`);
      return cost;
    };
    const cases = Object.fromEntries(Array.from({ length: trials }, (_, index) => caseFile(index)));
    const [theirs, ours] = [writePlugin(join(folder, "peer"), cases), writePlugin(join(folder, "conduct"), cases)];
    const home = join(folder, "home");
    const measurements = [figure("Trials in a round", trials), figure("Rounds, of which the median is given", rounds)];
    try {
      for (const [concurrency, target] of TARGETS) {
        const flag = `--concurrency=${concurrency}`;
        const byPeer = async (): Promise<void> =>
          requireEveryCheck(
            await pluginEval(theirs, home, server.url, [flag, "--allow-tools", "Write"]),
            trials * GRADERS.length,
          );
        const byConduct = (): Promise<void> => conductOnPlugin(ours, home, server.url, [flag, "--sandbox"], trials);
        const { first, second, ratio, spread } = await inTurns(
          rounds,
          () => playing(byPeer),
          () => playing(byConduct),
        );
        measurements.push(
          timeAndCpu(`${concurrency} at a time: claude plugin eval`, first),
          timeAndCpu("  conduct run", second),
          atMost("  Ratio", ratio, target),
          spread,
        );
      }
    } finally {
      await server.close();
    }
    return measurements;
  },
};

export default benchmark;
