import { differences, entryAt, type Layout, type LayoutEntry, layered, textEntry } from "../base/files/layout.ts";
import { foldersOfAll } from "../base/files/paths.ts";
import { InputError, type Problem, problemsOf } from "../base/input/problem.ts";
import { Reporter } from "../base/input/reporter.ts";
import { listOf } from "../base/text/lists.ts";
import type { Expectations } from "../rules/expectations.ts";
import type { Matchers, Regex } from "../rules/language/schema.ts";
import { type Agent, agentsNamed, resolveAgent } from "../runtimes/agents.ts";
import { PINNED, SCRIPTED, traitsOf } from "../runtimes/models.ts";
import { matchersWithAgentNames } from "./agent-names.ts";
import { type ApprovalStrategy, DEFAULT_TIMEOUT } from "./config-schema.ts";
import { scenarioExpectations } from "./expectations.ts";
import { readFixture } from "./fixture.ts";
import { type ChosenGrader, graderOf } from "./grader-choice.ts";
import { withOfferedNames } from "./plugins/skill-names.ts";
import type { Project, ProjectFolders, ProjectSettings } from "./project.ts";
import { readPromptFiles } from "./prompt/prompt-files.ts";

import { type Revision, revised } from "./prompt/revision.ts";
import { filesNeededBy } from "./prompt/taken-in.ts";
import { type Reach, reachOf } from "./reach.ts";
import { agentsIn, type ChosenRuntime, chooseRuntime, modelProblem } from "./runtime-choice.ts";
import { agentOfFolder } from "./scenarios/agent-folders.ts";
import { sourceFileOf } from "./scenarios/cases.ts";
import type { Scenario } from "./scenarios/scenario.ts";

/** What a command's flags put in place of conduct.yaml's and the scenarios' own choices. */
export interface Overrides {
  runtime?: string;
  model?: string;
  agent?: string;
  timeout?: number;
  /** As `[RUNTIME:]MODEL`, or `none`. */
  grader?: string;
  /** Puts `.opencode/prompts/<group>/<agent>/NAME.md` in place of the agent's prompt, in the workspace only. */
  promptVariant?: string;
  /** Whether commands are confined. */
  sandbox?: boolean;
}

type PlannedProject = Pick<Project, "root" | "scenarioFolder" | "config" | "rules" | "prompt">;

/** A scenario with every choice settled, ready to play. */
export interface Plan {
  scenario: Scenario;
  runtime: ChosenRuntime;
  /** The project's prompt files on that runtime. */
  prompt: Layout;
  /** `scripted`, or the runtime's name for a real model. */
  model: string;
  /** Absent for the runtime's default. */
  agent?: Agent;
  /** Every agent of the workspace. */
  agents: Agent[];
  timeout: number;
  strategy: ApprovalStrategy;
  /** Shell commands to run before the first turn. */
  setup: string[];
  reach: Reach;
  /** Patterns on the commands of the hooks that its trials leave out. */
  withoutHooks: (string | Regex)[];
  stopWhen?: Matchers;
  grader?: ChosenGrader;
  expectations: Expectations;
  /** The files of its fixture. Scenarios with one fixture share one map. */
  fixture: Layout;
  /** Built on demand, since many scenarios share one large fixture. */
  layout(): Layout;
  /** Why it cannot be played under this model. */
  skip?: string;
  /** What the workspace lacks for it: each trial would be an error. */
  lacks: Problem[];
  /** Why its agent cannot be started, which stops a run. */
  agentProblem?: Problem;
}

export function modelOf(project: ProjectSettings, overrides: Overrides): string {
  const model = overrides.model ?? project.config.model ?? SCRIPTED;
  const problem = modelProblem(model, chooseRuntime(project, overrides.runtime));
  if (problem) throw new InputError(`The model "${model}" ${problem}.`);
  return [SCRIPTED, PINNED].find((name) => name === model.toLowerCase()) ?? model;
}

/** Plans each scenario. One whose workspace cannot be laid out is left out, with its problems. */
export async function planScenarios(
  project: PlannedProject,
  scenarios: Scenario[],
  overrides: Overrides = {},
  revision?: Revision,
): Promise<{ plans: Plan[]; problems: Problem[] }> {
  const model = modelOf(project, overrides);
  graderOf(project, overrides.grader);
  const fixtures = new Map<string, Promise<Layout>>();
  const prompts = new Map(revision?.prompts ?? [[chooseRuntime(project).name, revised(project.prompt, revision)]]);
  const played = scenarios.map(({ file }) => sourceFileOf(file));
  const plans: Plan[] = [];
  const problems: Problem[] = [];
  for (const scenario of scenarios) {
    const { fixture } = scenario;
    if (fixture !== undefined && !fixtures.has(fixture))
      fixtures.set(
        fixture,
        readFixture(project, fixture, played).then((files) => revised(files, revision, fixture)),
      );
    try {
      const runtime = chooseRuntime(project, overrides.runtime ?? scenario.written.runtime);
      const own = scenario.extras?.pluginDirs;
      const key = [runtime.name, ...(own ?? [])].join("\n");
      const config = own ? { ...project.config, pluginDirs: own } : project.config;
      const prompt = prompts.get(key) ?? revised(readPromptFiles(config, runtime), revision);
      prompts.set(key, prompt);
      const files = (await fixtures.get(fixture ?? "")) ?? new Map();
      plans.push(
        planScenario(project, scenario, runtime, { prompt, fixture: files }, { ...overrides, model, revision }),
      );
    } catch (error) {
      problems.push(...problemsOf(error, scenario.file));
    }
  }
  return { plans, problems };
}

function planScenario(
  project: Omit<PlannedProject, "prompt">,
  scenario: Scenario,
  runtime: ChosenRuntime,
  { prompt, fixture }: Pick<Plan, "prompt" | "fixture">,
  overrides: Overrides & { model: string; revision?: Revision },
): Plan {
  const { config } = project;
  const { written } = scenario;
  const overlay = layered(
    scenario.extras?.inputs ?? [],
    Object.entries(scenario.files).map(([path, text]) => [path, textEntry(text)] as const),
  );
  const attached = revised(filesNeededBy(config, scenario.prompts, prompt, runtime), overrides.revision);
  const unadapted = (): Map<string, LayoutEntry> => layered(attached, fixture, prompt);
  // Adapting reads files, so it is done once: a later edit to them must reach no trial.
  const adapted = unadapted();
  runtime.setup.adapt(adapted, runtime.project, Boolean(written.intent));
  const adaptations = differences(unadapted(), adapted).map((path) => [path, adapted.get(path)] as const);
  const layout = (): Map<string, LayoutEntry> => {
    const base = unadapted();
    for (const [path, entry] of [...adaptations, ...overlay]) {
      if (entry) base.set(path, entry);
      else base.delete(path);
    }
    return withoutShadowed(base);
  };
  const laid = layout();
  const { agent, agents, agentProblem } = chooseAgent(project, scenario, runtime, laid, overrides);
  // A prompt variant takes the agent's place in every trial.
  if (overrides.promptVariant && agent?.path) overlay.set(agent.path, laid.get(agent.path) as LayoutEntry);
  const report = new Reporter(scenario.source);
  const expectations = scenarioExpectations(project, scenario, { layout: laid, agents }, report);
  for (const { attach = [], path } of scenario.prompts) {
    for (const file of attach)
      if (!entryAt(laid, file)) report.error([...path, "attach"], `the workspace has no file ${file}`);
  }
  const model =
    overrides.model === PINNED
      ? (written.model ?? (config.model === PINNED ? undefined : config.model) ?? SCRIPTED)
      : overrides.model;
  return {
    scenario: withOfferedNames(scenario, laid, runtime),
    runtime,
    prompt,
    fixture,
    model,
    agent,
    agents,
    agentProblem,
    expectations,
    layout,
    timeout: overrides.timeout ?? written.timeout ?? config.timeout ?? DEFAULT_TIMEOUT,
    strategy: written.approvalStrategy ?? config.approvalStrategy ?? {},
    setup: [...listOf(config.setup), ...listOf(written.setup)],
    withoutHooks: [...listOf(config.withoutHooks), ...listOf(written.withoutHooks)],
    reach: reachOf(config, written, { model, sandbox: overrides.sandbox }, runtime, laid),
    stopWhen: written.stopWhen && matchersWithAgentNames(written.stopWhen, agents),
    grader: graderOf(project, overrides.grader),
    skip:
      overrides.model === PINNED && traitsOf(model).followsScript
        ? "It names no model for --model=pinned to use."
        : skipReason(scenario, model, runtime, expectations),
    lacks: [...(scenario.extras?.lacks ?? []), ...report.problems],
  };
}

/** A file or link gives way where a later layer needs a folder in its place. */
function withoutShadowed(layout: Map<string, LayoutEntry>): Map<string, LayoutEntry> {
  for (const folder of foldersOfAll(layout.keys())) layout.delete(folder);
  return layout;
}

/** With a prompt variant, that is put in the agent's place in `layout`. */
function chooseAgent(
  project: ProjectFolders & ProjectSettings,
  scenario: Scenario,
  runtime: ChosenRuntime,
  layout: Map<string, LayoutEntry>,
  { agent: forced, promptVariant }: Overrides,
): Pick<Plan, "agent" | "agents" | "agentProblem"> {
  let agents = agentsIn(layout, runtime);
  const owner = agentOfFolder(project, scenario.file);
  const ownerExists = owner !== undefined && agentsNamed(agents, owner).length > 0;
  const name = forced ?? scenario.written.agent ?? (ownerExists ? owner : (project.config.agent ?? owner));
  try {
    if (name === undefined && promptVariant)
      throw new InputError("--prompt-variant needs an agent. Name one with --agent.");
    if (name === undefined) return { agents };
    const agent = resolveAgent(agents, name);
    if (!promptVariant) return { agents, agent };
    const variant = `.opencode/prompts/${agent.id}/${promptVariant}.md`;
    const entry = entryAt(layout, variant);
    if (!entry || !agent.path) throw new InputError(`there is no prompt variant ${variant}`);
    layout.set(agent.path, entry);
    // The variant's front matter may give the agent another name.
    agents = agentsIn(layout, runtime);
    return { agents, agent: agents.find(({ path }) => path === agent.path) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return {
      agents,
      agentProblem: {
        file: scenario.file,
        line: scenario.source.lineOf(["agent"]),
        severity: "error",
        message: error.message,
      },
    };
  }
}

function skipReason(
  { prompts, written }: Scenario,
  model: string,
  runtime: ChosenRuntime,
  expectations: Expectations,
): string | undefined {
  if (!traitsOf(model).followsScript)
    return written.scriptedOnly ? "It is scriptedOnly: its point is what its script does." : undefined;
  const unscripted = prompts.findIndex(({ script }) => !script);
  if (unscripted < 0)
    return runtime.cannotPlay?.(
      prompts.flatMap(({ script = [] }) => script),
      expectations,
    );
  const which = prompts.some(({ script }) => script) ? `Prompt ${unscripted + 1} has` : "It has";
  return `${which} no script, so it needs a real model: pass --model ${runtime.exampleModel}.`;
}
