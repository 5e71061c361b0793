import { fingerprint } from "../base/files/hash.ts";
import type { Layout } from "../base/files/layout.ts";
import { normalizePath } from "../base/files/paths.ts";
import type { Reporter } from "../base/input/reporter.ts";
import type { KeyPath } from "../base/input/yaml-file.ts";
import { listOf } from "../base/text/lists.ts";
import type { PromptNotes } from "../record/outline.ts";
import type { TaughtProgram } from "../record/shell/commands.ts";
import { CONTEXT_FOLDER, type Expectations, type TaskType } from "../rules/expectations.ts";
import { sameName } from "../rules/matching/matcher.ts";
import type { Agent } from "../runtimes/agents.ts";
import { withAgentNames } from "./agent-names.ts";
import { DEFAULT_DELEGATION_THRESHOLD } from "./config-schema.ts";
import { withInstructionsPlaced } from "./instructions.ts";
import { checkIntentsFile } from "./intents.ts";
import type { Project } from "./project.ts";
import { findContextFiles, taskTypesIn } from "./prompt/context-files.ts";
import { agentsIn, chooseRuntime } from "./runtime-choice.ts";
import { expectedFailureOf } from "./scenarios/older-keys.ts";
import type { Prompt, Scenario } from "./scenarios/scenario.ts";

/** Keys of `behavior` that turn a rule on or off, and so give the `behavior` rule nothing to check. */
const NOT_CHECKS = ["requiresApproval", "requiresContext", "expectedContextFiles", "mustUseDedicatedTools"];

type ProjectRules = Pick<Project, "config" | "rules">;

/** What conduct.yaml expects of any timeline. */
export function projectExpectations(project: ProjectRules & Pick<Project, "prompt">): Expectations {
  const agents = agentsIn(project.prompt, chooseRuntime({ root: ".", ...project }));
  return withAgentNames(sharedExpectations(project, project.prompt), agents);
}

function sharedExpectations({ config, rules }: ProjectRules, layout: Layout): Expectations {
  const isRenamed = rules.own.some(({ id, use }) => use === "context-loading" && id !== use);
  return {
    rules: [...new Set([...(isRenamed ? [] : ["context-loading"]), ...rules.names])],
    userRules: rules.own,
    programs: programsOf(config.programs, rules.programs),
    prompts: [],
    taskTypes: taskTypesIn(config, layout),
    contextLasts: config.contextLasts ?? "task",
    exempt: config.exempt ?? [],
    delegationThreshold: config.delegationThreshold ?? DEFAULT_DELEGATION_THRESHOLD,
    looking: config.looking,
    undecided: config.undecided,
    behavior: {},
    expectedViolations: [],
  };
}

/** What a scenario expects. What cannot be required, such as a file that is not there, goes to `report` as an error. */
export function scenarioExpectations(
  project: ProjectRules,
  scenario: Scenario,
  { layout, agents }: { layout: Layout; agents: Agent[] },
  report: Reporter,
): Expectations {
  const base = sharedExpectations(project, layout);
  const { behavior, expectedViolations, written } = scenario;
  const checksBehavior = Object.entries(behavior).some(
    ([key, value]) => !NOT_CHECKS.includes(key) && !(key === "minToolCalls" && value === 0),
  );
  const intent = written.intent === true ? {} : written.intent || undefined;
  const looking = written.looking ?? base.looking;
  if (intent) checkIntentsFile(layout, report);
  const asked = {
    "intent-gate": intent,
    "intent-trace": intent,
    "approval-gate": behavior.requiresApproval,
    delegation: behavior.shouldDelegate,
    "tool-usage": behavior.mustUseDedicatedTools,
    behavior: checksBehavior,
    verify: written.verify,
  };
  const rules = new Set([
    ...base.rules,
    ...scenario.rules.names,
    ...Object.entries(asked).flatMap(([rule, on]) => (on ? rule : [])),
    ...expectedViolations.map(({ rule }) => rule),
  ]);
  if (behavior.requiresContext === false) rules.delete("context-loading");

  const resolve = (names: string[], path: KeyPath): string[] | undefined => {
    if (names.length === 0) return undefined;
    const files = names.flatMap((name) => preferTaskTypes(findContextFiles(name, layout), base.taskTypes));
    if (files.length === 0 && rules.has("context-loading"))
      report.error(path, `${names.join(" or ")} names no file in the workspace or under ${CONTEXT_FOLDER}`);
    return [...new Set(files)];
  };
  const notesOf = ({
    kind,
    taskType,
    contextFile,
    expectContext,
    agentAsks,
    waivesApproval,
    path,
  }: Prompt): PromptNotes => {
    const type = base.taskTypes.find(({ name }) => sameName(name, taskType ?? ""));
    const context = resolve(listOf(contextFile), [...path, "contextFile"]) ?? type?.context;
    if (type?.context.length === 0 && !contextFile && rules.has("context-loading")) {
      report.error([...path, "taskType"], `the project lacks the context file of the task type "${type.name}"`);
    }
    return { kind, taskType: type?.name, context, expectContext, agentAsks, waivesApproval };
  };
  const inherited = base.userRules.filter(({ id }) => !scenario.rules.own.some((rule) => rule.id === id));
  const expectations: Expectations = {
    ...base,
    behavior,
    expectedViolations: [...expectedViolations, ...expectedFailureOf(written)],
    ...(intent && { intent: { ...(looking && { looking }), ...intent } }),
    ...(written.verify && {
      verify: { checks: scenario.verify, files: fingerprint(JSON.stringify(scenario.verifyFiles)) },
    }),
    rules: [...rules],
    userRules: withInstructionsPlaced([...inherited, ...scenario.rules.own], () => [layout]),
    programs: programsOf(project.config.programs, [
      ...(project.rules.programs ?? []),
      ...(scenario.rules.programs ?? []),
    ]),
    prompts: scenario.prompts.map(notesOf),
    expectedContext: resolve(behavior.expectedContextFiles ?? [], ["behavior", "expectedContextFiles"]),
    exempt: [...base.exempt, ...(written.exempt ?? [])],
    contextLasts: written.contextLasts ?? base.contextLasts,
    delegationThreshold: written.delegationThreshold ?? base.delegationThreshold,
    looking,
    undecided: written.undecided ?? base.undecided,
  };
  return withAgentNames(expectations, agents);
}

function programsOf(
  written: Project["config"]["programs"] = [],
  more: TaughtProgram[] = [],
): TaughtProgram[] | undefined {
  const programs = written.map(({ command, runs, changes, wraps }) => ({
    command: listOf(command),
    runs: runs && listOf(runs),
    changes: changes === undefined ? undefined : listOf(changes).map((glob) => normalizePath("/nowhere", glob)),
    wraps,
  }));
  return programs.length + more.length > 0 ? [...programs, ...more] : undefined;
}

/** Where a bare name fits several files, a task type's own file is the one that is meant. */
function preferTaskTypes(files: string[], taskTypes: TaskType[]): string[] {
  const preferred = files.filter((file) => taskTypes.some(({ context }) => context.includes(file)));
  return preferred.length > 0 ? preferred : files;
}
