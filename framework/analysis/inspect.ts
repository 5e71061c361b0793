// What the model would receive, taken from a real request to the scripted model.

import { type Layout, textAt } from "../base/files/layout.ts";
import { didYouMean } from "../base/input/nearest.ts";
import { hasErrors, InputError, type Problem } from "../base/input/problem.ts";
import { parseYaml } from "../base/input/yaml-file.ts";
import { Secrets } from "../base/system/secrets.ts";
import { reviewSetup } from "../project/checks/setup-review.ts";
import { CONFIG_FILE } from "../project/config-names.ts";
import { type Overrides, type Plan, planScenarios } from "../project/plan.ts";
import type { Project } from "../project/project.ts";
import { promptFilesOf } from "../project/prompt/prompt-kinds.ts";
import { loadScenario, type Scenario } from "../project/scenarios/scenario.ts";
import { selectScenarios } from "../project/scenarios/selection.ts";
import { TrialPlayer } from "../run/trial/trial-player.ts";
import { SCRIPTED } from "../runtimes/models.ts";
import { descriptionOf, type Ignored, type Offered, type SentRequest } from "../runtimes/setup-contents.ts";

/** Runtimes cut long descriptions short, so only so much of one is looked for. */
const TELLING_LENGTH = 20;

/** Something that the model can receive, with its size in characters. */
export interface Part {
  kind: string;
  name: string;
  size: number;
}

export interface Inspection {
  plan: Plan;
  /** The agent that the runtime started. */
  agent?: string;
  system: string;
  /** What `system` is made of. */
  always: Part[];
  tools: Part[];
  onDemand: Part[];
  skills: string[];
  commands: string[];
  files: string[];
  ignored: Ignored[];
  problems: Problem[];
}

/** Inspects the set-up of the scenario that `name` means, or that of a scenario which sets nothing. */
export async function inspect(
  project: Project,
  name: string | undefined,
  { from, signal, ...overrides }: Overrides & { from?: string; signal: AbortSignal },
): Promise<Inspection> {
  const scenario = name === undefined ? bareScenario(project) : scenarioNamed(project, name, from);
  const plan = await planFirstRequest(project, scenario, overrides);
  const { ignored, problems } = reviewSetup(project.config, [plan]);
  if (hasErrors(problems)) throw new InputError(problems);
  const { agent, request } = await firstRequest(project, plan, signal);

  const { setup, project: settings, title, leftOutOfHome } = plan.runtime;
  const layout = plan.layout();
  const fileOf = (path: string): string => layout.get(path)?.origin ?? path;
  const contents = setup.contents(layout, settings);
  const skills = contents.skills.filter((skill) => isOffered(skill, layout, request));
  const withheld = contents.skills
    .filter((skill) => !skills.some(({ name: offered }) => offered === skill.name))
    .map(({ name: skill, path = skill }) => ({ file: fileOf(path), why: `${title} does not offer it to this agent` }))
    .filter(({ file }) => !ignored.some((each) => each.file === file));
  const unread = new Set([...ignored, ...withheld].map(({ file }) => file));

  const part = (kind: string, path: string): Part => ({
    kind,
    name: fileOf(path),
    size: textAt(layout, path)?.length ?? 0,
  });
  const always = setup.instructionFiles(layout, settings).map((path) => part("instructions", path));
  const agentFile = plan.agents.find((each) => each.name === (plan.agent?.name ?? agent))?.path;
  if (agentFile) always.unshift(part("agent", agentFile));
  const known = [
    ...contents.nested.map((path) => part("nested", path)),
    ...skills.flatMap(({ path }) => (path ? part("skill", path) : [])),
    ...contents.commands.flatMap(({ path }) => (path ? part("command", path) : [])),
    ...promptFilesOf(project, [plan]).flatMap(({ kind, file, entry }) =>
      unread.has(file) ? [] : { kind, name: file, size: "content" in entry ? String(entry.content).length : 0 },
    ),
  ];
  const sent = new Set(always.map(({ name: file }) => file));
  const onDemand = [...new Map(known.map((each) => [each.name, each])).values()].filter((each) => !sent.has(each.name));
  const names = (offered: Offered[]): string[] => [...new Set(offered.map((each) => each.name))].sort();
  return {
    plan,
    agent: plan.agent?.name ?? agent,
    always,
    onDemand,
    problems,
    system: request.system,
    tools: request.tools.map((tool) => ({ kind: "tool", name: tool.name, size: tool.definition.length })),
    skills: names(skills),
    commands: names(contents.commands),
    files: [...always, ...onDemand].map((each) => each.name).sort(),
    ignored: [...ignored, ...withheld, ...(leftOutOfHome?.() ?? [])],
  };
}

function bareScenario(project: Project): Scenario {
  return loadScenario(project, CONFIG_FILE, parseYaml("{ id: inspect, prompt: Hello. }", CONFIG_FILE));
}

function scenarioNamed(project: Project, name: string, from?: string): Scenario {
  const { scenarios } = selectScenarios(project);
  const byId = scenarios.filter(({ id }) => id === name);
  const byPattern = selectScenarios(project, { patterns: [name], from });
  const [scenario, ...others] = byId.length > 0 ? byId : byPattern.scenarios;
  const ids = scenarios.map(({ id }) => id);
  const broken = byPattern.problems.filter(({ line }) => line > 0);
  if (!scenario)
    throw new InputError(broken.length > 0 ? broken : `There is no scenario "${name}".${didYouMean(name, ids)}`);
  if (others.length > 0)
    throw new InputError(`Several scenarios fit "${name}". Name one by its file, such as ${scenario.file}.`);
  return scenario;
}

/** The scenario, cut down to its first prompt and an answer that does nothing. */
async function planFirstRequest(project: Project, scenario: Scenario, overrides: Overrides): Promise<Plan> {
  const prompts = scenario.prompts.slice(0, 1).map((first) => ({ ...first, script: [{ say: "Done.", calls: [] }] }));
  const { plans, problems } = await planScenarios(project, [{ ...scenario, prompts }], {
    ...overrides,
    model: SCRIPTED,
  });
  const [plan] = plans;
  if (!plan) throw new InputError(problems);
  if (plan.agentProblem) throw new InputError([plan.agentProblem]);
  plan.runtime.version(plan.runtime.project);
  return { ...plan, expectations: { ...plan.expectations, verify: undefined } };
}

async function firstRequest(
  project: Project,
  plan: Plan,
  signal: AbortSignal,
): Promise<{ agent?: string; request: SentRequest }> {
  const secrets = new Secrets();
  const player = new TrialPlayer(project, [plan], false, secrets);
  try {
    const { firstRequest: request, timeline, fault } = await player.record(plan, { signal });
    if (!request) throw fault ?? new Error(`${plan.runtime.title} sent the model nothing`);
    return { agent: timeline?.sessions[0]?.agent, request: secrets.redact(request) };
  } finally {
    await player.close();
  }
}

function isOffered({ name, path = "" }: Offered, layout: Layout, { system, tools, skills }: SentRequest): boolean {
  if (skills) return skills.includes(name);
  const description = descriptionOf(textAt(layout, path) ?? "") ?? "";
  const opening = description.trim().slice(0, TELLING_LENGTH).split(/[\n"]/)[0] ?? "";
  const sent = [system, ...tools.map(({ definition }) => definition)];
  return sent.some((text) => text.includes(name) && text.includes(opening));
}
