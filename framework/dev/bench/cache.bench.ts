import { join } from "node:path";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { git } from "../../base/files/git.ts";
import { serveLoopback } from "../../base/system/loopback.ts";
import { streamStep } from "../../runtimes/chat-protocol.ts";
import { RUNTIMES } from "../../runtimes/index.ts";
import { streamMessage } from "../../runtimes/messages-protocol.ts";
import { streamResponse } from "../../runtimes/responses-protocol.ts";
import { whyMissing } from "../installed.ts";
import { timeConduct } from "./command.ts";
import { atLeast, type Benchmark, figure, type Measurement } from "./measurement.ts";
import { layPrompt, requirePasses } from "./workload.ts";

const PROMPTS = ["Explain the cart.", "List the open questions."];
const REPEAT = 6;
const MODEL = "stand-in/model";
const KEY = "sk-stand-in-0123456789";
const MESSAGE_ID = /"id":"msg_[\w-]+",/g;
const WORKSPACE = /\/w\d+(?=\/workspace)/;

/** The parts of a request that a provider caches, whichever protocol it is in. */
interface CachedParts {
  tools?: unknown;
  system?: unknown;
  instructions?: unknown;
  messages?: unknown;
  input?: unknown;
}

const cache: Benchmark = {
  title: `The share of a first request that repeats an earlier one's prefix, over ${PROMPTS.length * REPEAT} trials`,
  async run(folder: string): Promise<Measurement[]> {
    const requests: string[] = [];
    const standIn = await serveLoopback<CachedParts>(
      ({ tools, system, instructions, messages, input }, response, { url }) => {
        // In the order in which providers read them.
        requests.push(JSON.stringify([tools, system, instructions, messages, input]));
        const [step, tokens] = [
          { say: "Done.", calls: [] },
          { input: 1, output: 1 },
        ];
        if (url?.endsWith("/responses")) streamResponse(response, step, tokens);
        else if (url?.includes("/messages")) streamMessage(response, MODEL, step, tokens);
        else streamStep(response, step, tokens);
      },
    );
    const measurements: Measurement[] = [];
    try {
      const project = join(folder, "project");
      await layCheckout(project, standIn.url);
      for (const { name, title } of RUNTIMES) {
        const missing = whyMissing(name);
        if (missing) {
          measurements.push({ name: `${title} is not measured.`, value: missing });
          continue;
        }
        const args = [
          "run",
          "--json",
          `--runtime=${name}`,
          `--model=${MODEL}`,
          `--repeat=${REPEAT}`,
          "--concurrency=2",
        ];
        const env = { HOME: folder, TMPDIR: folder, ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY };
        requirePasses(await timeConduct(args, project, undefined, env), PROMPTS.length * REPEAT);
        measurements.push(...sharesOf(title, requests.splice(0)));
      }
      return measurements;
    } finally {
      await standIn.close();
    }
  },
};

/** A repository with instructions and a skill, played under `fixture: .`, so that requests hold its paths and history. */
async function layCheckout(root: string, baseURL: string): Promise<void> {
  const provider = { npm: "@ai-sdk/openai-compatible", options: { baseURL }, models: { model: {} } };
  const runtimes = Object.fromEntries(RUNTIMES.slice(1).map(({ name }) => [name, { baseURL }]));
  const skill = "---\nname: carts\ndescription: How carts add up\n---\nAdd with care.\n";
  const files = {
    "conduct.yaml": JSON.stringify({ fixture: ".", opencode: { provider: { "stand-in": provider } }, runtimes }),
    "AGENTS.md": "Be brief.\n",
    "CLAUDE.md": "Be brief.\n",
    ".claude/skills/carts/SKILL.md": skill,
    ".agents/skills/carts/SKILL.md": skill,
    ...Object.fromEntries(PROMPTS.map((prompt, id) => [`evals/${id}.yaml`, JSON.stringify({ id: `s${id}`, prompt })])),
  };
  layPrompt(root);
  for (const [path, text] of Object.entries(files)) writeFileAtomically(join(root, path), text);
  for (const args of [
    ["init", "--quiet"],
    ["add", "--all"],
  ])
    await git(root, args);
}

function sharesOf(title: string, requests: string[]): Measurement[] {
  const workspaces = requests.map((request) => WORKSPACE.exec(request)?.[0]);
  const isFirst = (index: number): boolean => workspaces.indexOf(workspaces[index]) === index;
  const leastLater = (percents: number[]): number => {
    const later = percents.filter((_, index) => !isFirst(index));
    return later.length > 0 ? Math.min(...later) : 0;
  };
  const sent = percentsRepeated(requests);
  const withoutIds = percentsRepeated(requests.map((request) => request.replace(MESSAGE_ID, "")));
  return [
    atLeast(`${title}, the least after a workspace's first trial`, leastLater(sent), 90, "%"),
    figure("  Without the ids that the runtime gives its messages", leastLater(withoutIds), "%"),
    figure("  In a second workspace's first trial", Math.max(...sent.filter((_, index) => isFirst(index))), "%"),
  ];
}

function percentsRepeated(requests: string[]): number[] {
  return requests.map((request, index) => {
    const common = requests.slice(0, index).map((earlier) => commonLength(request, earlier));
    return (100 * Math.max(0, ...common)) / request.length;
  });
}

function commonLength(text: string, other: string): number {
  let length = 0;
  while (length < text.length && text[length] === other[length]) length++;
  return length;
}

export default cache;
