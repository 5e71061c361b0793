// Whether a runtime loads the gatekeeper from the project's own settings. None says so when it does not.
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Layout, LayoutEntry } from "../base/files/layout.ts";
import { InputError, messageOf } from "../base/input/problem.ts";
import { parseYaml } from "../base/input/yaml-file.ts";
import { Secrets } from "../base/system/secrets.ts";
import { INTENTS_FILE, LEDGER_FILE } from "../intent/folder.ts";
import { blockOf } from "../intent/policy.ts";
import { planScenarios } from "../project/plan.ts";
import { CONFIG_FILE, type Project } from "../project/project.ts";
import { readPromptFiles } from "../project/prompt/prompt-files.ts";
import { chooseRuntime } from "../project/runtime-choice.ts";
import { loadScenario } from "../project/scenarios/scenario.ts";
import { type Call, callsOf } from "../record/timeline.ts";
import { SELECT_TOOL } from "../record/tools.ts";
import { TrialPlayer } from "../run/trial/trial-player.ts";
import { SCRIPTED } from "../runtimes/models.ts";

const WRITE = { bash: { command: "echo checked > gatekeeper-check" } };
const SCENARIO = {
  id: "gatekeeper-check",
  prompt: "Check the gatekeeper.",
  files: { [INTENTS_FILE]: "[{ id: CHECK, owned_scope: [gatekeeper-check] }]" },
  script: [WRITE, { [SELECT_TOOL]: { intent_id: "CHECK" } }, WRITE, { bash: { command: `cat ${LEDGER_FILE}` } }],
};

/**
 * Plays a short script on the real runtime, in a throwaway copy of the project's set-up. Returns what is wrong, if
 * anything. `installedAt` is the path from the project to Conduct's package.
 */
export async function checkGatekeeper(
  { root, config, ...rest }: Project,
  runtime: string,
  installedAt: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (!existsSync(join(root, installedAt))) return "agent-conduct is not installed in this project";
  const bare = { root, config: { runtime, runtimes: config.runtimes, plugins: true } };
  const prompt = readPromptFiles(bare.config, chooseRuntime(bare));
  const project: Project = { ...rest, ...bare, prompt, rules: { names: [], own: [] }, evaluators: [] };
  const scenario = loadScenario(project, CONFIG_FILE, parseYaml(JSON.stringify(SCENARIO), CONFIG_FILE));
  const { plans, problems } = await planScenarios(project, [scenario], { model: SCRIPTED });
  const [planned] = plans;
  if (!planned) throw new InputError(problems);
  const link: LayoutEntry = { link: realpathSync(join(root, installedAt)) };
  const plan = { ...planned, layout: (): Layout => new Map([...planned.layout(), [installedAt, link]]) };
  const player = new TrialPlayer(project, [plan], false, new Secrets());
  try {
    const { timeline, fault } = await player.record(plan, { signal });
    const calls = timeline ? callsOf(timeline) : [];
    return calls.length < SCENARIO.script.length ? messageOf(fault ?? "the check ended early") : faultIn(calls);
  } finally {
    await player.close();
  }
}

function faultIn([early, select, write, ledger]: Call[]): string | undefined {
  if (early?.status === "ok") return "a change without an intent was not blocked";
  if (early && !blockOf(early)) return `a change was stopped, but not by the gatekeeper: ${early.output}`;
  if (!select?.output.includes("<intent_context>")) return `${SELECT_TOOL} did not answer: ${select?.output}`;
  if (write?.status !== "ok") return `a change under an intent was stopped: ${write?.output}`;
  return ledger?.output.includes('"gatekeeper-check"') ? undefined : "a change was not recorded";
}
