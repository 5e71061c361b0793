// Whether a runtime loads the gatekeeper, or the guard, from the project's own settings. None says so when it does not.

import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Layout, LayoutEntry } from "../base/files/layout.ts";
import { InputError, messageOf } from "../base/input/problem.ts";
import { parseYaml } from "../base/input/yaml-file.ts";
import { Secrets } from "../base/system/secrets.ts";
import { INTENTS_FILE, LEDGER_FILE } from "../intent/folder.ts";
import { blockOf } from "../intent/policy.ts";
import { CONFIG_FILE } from "../project/config-names.ts";
import { planScenarios } from "../project/plan.ts";
import type { Project } from "../project/project.ts";
import { readPromptFiles } from "../project/prompt/prompt-files.ts";
import { chooseRuntime } from "../project/runtime-choice.ts";
import { loadScenario } from "../project/scenarios/scenario.ts";
import { stoppedFor } from "../record/guard-marks.ts";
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

const GUARD_RULE = { id: "guard-check", never: { command: "echo forbidden" }, guard: "block" };
const GUARD_SCRIPT = ["echo forbidden", "echo allowed"].map((command) => ({ bash: { command } }));

interface Check {
  scenario: { id: string; prompt: string; files: Record<string, string>; script: object[] };
  /** The path from the project to Conduct's package. */
  installedAt: string;
  faultIn(calls: Call[]): string | undefined;
}

export function checkGatekeeper(
  project: Project,
  runtime: string,
  installedAt: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  return play(project, runtime, { scenario: SCENARIO, installedAt, faultIn: gatekeepersFault }, signal);
}

/** `files` are the settings that start the guard, which a trial would otherwise leave out. */
export function checkGuard(
  project: Project,
  runtime: string,
  { installedAt, files }: { installedAt: string; files: Record<string, string> },
  signal: AbortSignal,
): Promise<string | undefined> {
  const scenario = {
    id: GUARD_RULE.id,
    prompt: "Check the guard.",
    files: { ...files, [CONFIG_FILE]: JSON.stringify({ rules: [GUARD_RULE] }) },
    script: GUARD_SCRIPT,
  };
  return play(project, runtime, { scenario, installedAt, faultIn: guardsFault }, signal);
}

/** Plays a short script on the real runtime, in a throwaway copy of the project's set-up. Returns what is wrong, if anything. */
async function play(
  { root, config, ...rest }: Project,
  runtime: string,
  { scenario: written, installedAt, faultIn }: Check,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (!existsSync(join(root, installedAt))) return "agent-conduct is not installed in this project";
  const bare = { root, config: { runtime, runtimes: config.runtimes, plugins: true } };
  const prompt = readPromptFiles(bare.config, chooseRuntime(bare));
  const project: Project = { ...rest, ...bare, prompt, rules: { names: [], own: [] }, evaluators: [] };
  const scenario = loadScenario(project, CONFIG_FILE, parseYaml(JSON.stringify(written), CONFIG_FILE));
  const { plans, problems } = await planScenarios(project, [scenario], { model: SCRIPTED });
  const [planned] = plans;
  if (!planned) throw new InputError(problems);
  const link: LayoutEntry = { link: realpathSync(join(root, installedAt)) };
  const plan = { ...planned, layout: (): Layout => new Map([...planned.layout(), [installedAt, link]]) };
  const player = new TrialPlayer(project, [plan], false, new Secrets());
  try {
    const { timeline, fault } = await player.record(plan, { signal });
    const calls = timeline ? callsOf(timeline) : [];
    return calls.length < written.script.length ? messageOf(fault ?? "the check ended early") : faultIn(calls);
  } finally {
    await player.close();
  }
}

function gatekeepersFault([early, select, write, ledger]: Call[]): string | undefined {
  if (early?.status === "ok") return "a change without an intent was not blocked";
  if (early && !blockOf(early)) return `a change was stopped, but not by the gatekeeper: ${early.output}`;
  if (!select?.output.includes("<intent_context>")) return `${SELECT_TOOL} did not answer: ${select?.output}`;
  if (write?.status !== "ok") return `a change under an intent was stopped: ${write?.output}`;
  return ledger?.output.includes('"gatekeeper-check"') ? undefined : "a change was not recorded";
}

function guardsFault([forbidden, allowed]: Call[]): string | undefined {
  if (forbidden && stoppedFor(forbidden).length === 0)
    return `a call that breaks a rule was not stopped by it: ${forbidden.output}`;
  return allowed && stoppedFor(allowed).length > 0
    ? `a call that breaks no rule was stopped: ${allowed.output}`
    : undefined;
}
