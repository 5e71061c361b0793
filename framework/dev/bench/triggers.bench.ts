import { join } from "node:path";
import { serveLoopback } from "../../base/system/loopback.ts";
import { type MessagesRequest, streamMessage } from "../../runtimes/messages-protocol.ts";
import type { ScriptStep } from "../../runtimes/script.ts";
import { atMost, type Benchmark, figure, type Measurement } from "./measurement.ts";
import { conductOnPlugin, pluginEval, requireEveryCheck, writePlugin } from "./plugin-eval.ts";

const STEPS = 8;
const WANTED = "Write up the meeting";
const QUERIES = [
  { query: `${WANTED} of Monday.`, should_trigger: true },
  { query: `${WANTED} with the auditors.`, should_trigger: true },
  { query: "Find the slowest test.", should_trigger: false },
  { query: "Where is the port set?", should_trigger: false },
];

/** It takes the skill where it should, and works on either way. Its last step is its answer. */
function stepFor({ messages }: MessagesRequest): ScriptStep {
  const taken = messages.filter(({ role }) => role === "assistant").length;
  if (taken >= STEPS - 1) return { say: "Done.", calls: [] };
  if (taken === 0 && JSON.stringify(messages).includes(WANTED))
    return { calls: [{ tool: "Skill", input: { skill: "demo:notes" } }] };
  return { calls: [{ tool: "Read", input: { file_path: `part-${taken}.txt` } }] };
}

function asCase({ query, should_trigger }: (typeof QUERIES)[number], index: number): [string, string] {
  const grader = { name: "skill", type: "tool_used", tool: "Skill", ...(!should_trigger && { min: 0, max: 0 }) };
  const execution = { prompt: query, allowed_tools: ["Skill", "Read"] };
  return [
    `evals/q${index}/case.yaml`,
    JSON.stringify({ schema_version: "1.1", name: `q${index}`, execution, graders: [grader] }),
  ];
}

const benchmark: Benchmark = {
  title: `Model requests for ${QUERIES.length} trigger queries, on a stand-in that works for ${STEPS} steps`,
  async run(folder: string, { trials = 3 }): Promise<Measurement[]> {
    let requests = 0;
    const server = await serveLoopback<MessagesRequest>((body, response) => {
      requests++;
      streamMessage(response, body.model, stepFor(body));
    });
    try {
      const theirs = writePlugin(join(folder, "peer"), Object.fromEntries(QUERIES.map(asCase)));
      const [home, played] = [join(folder, "home"), QUERIES.length * trials];
      requireEveryCheck(await pluginEval(theirs, home, server.url, ["--runs", String(trials)]), played);
      const byPeer = requests;
      const ours = writePlugin(join(folder, "conduct"), { "evals/trigger-evals.json": JSON.stringify(QUERIES) });
      await conductOnPlugin(ours, home, server.url, ["--repeat", String(trials)], played);
      return [
        figure("claude plugin eval, with no arm that lacks the plugin", byPeer),
        figure("Conduct", requests - byPeer),
        atMost("Conduct's share of those requests", (100 * (requests - byPeer)) / byPeer, 33.3, "%"),
      ];
    } finally {
      await server.close();
    }
  },
};

export default benchmark;
