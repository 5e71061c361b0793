import { posix } from "node:path";
import { type Layout, textAt } from "../../base/files/layout.ts";
import { isWithin } from "../../base/files/paths.ts";
import type { Problem } from "../../base/input/problem.ts";
import { Reporter } from "../../base/input/reporter.ts";
import { isExecutingTool, QUESTION_TOOL } from "../../record/tools.ts";
import { readReply } from "../../record/words/exchanges.ts";
import { pathsNamedIn } from "../../record/words/paths.ts";
import { waivesApproval } from "../../record/words/waivers.ts";
import { CONTEXT_FOLDER, type Expectations, expectsViolation } from "../../rules/expectations.ts";
import { scriptUses } from "../../runtimes/script.ts";
import { projectExpectations } from "../expectations.ts";
import { withInstructionsPlaced } from "../instructions.ts";
import type { Plan } from "../plan.ts";
import { type Project, readConfigFile } from "../project.ts";
import { chooseRuntime } from "../runtime-choice.ts";
import { type Available, availableIn, checkMatchedNames } from "./matcher-names.ts";
import { checkRuleEntries } from "./rule-examples.ts";

/** Other absolute paths in a prompt are as likely to be a web application's routes. */
const MACHINE_PATH = /^(?:~\/|\.\.\/|[a-z]:[\\/]|\/(?:tmp|etc|home|Users|var|usr|opt|root|private|srv|mnt)(?:\/|$))/i;

/** Warnings about a scenario that cannot fail, or that an obedient agent cannot pass. */
export function lintPlan(plan: Plan): Problem[] {
  const report = new Reporter(plan.scenario.source);
  if (!canFail(plan.expectations)) {
    report.warn(
      ["id"],
      "this scenario cannot fail: no rule applies to it. Give it a taskType, `behavior`, `expectedViolations` or `rules`.",
    );
  }
  checkApproval(plan, report);
  // A translated case's keys are not its author's to change.
  if (!plan.scenario.extras) {
    checkMatchedNames(
      plan.scenario.written,
      () => [availableIn(plan.layout(), plan.runtime, plan.reach.fakes)],
      report,
    );
    checkOutsidePaths(plan, report);
  }
  checkRuleEntries(plan.scenario.written.rules ?? [], plan.expectations, report);
  checkContextIsNamed(plan, report);
  checkExpectedViolations(plan, report);
  const blocking = [...(plan.agentProblem ? [plan.agentProblem] : []), ...plan.lacks];
  return [...blocking.map((problem): Problem => ({ ...problem, severity: "warning" })), ...report.problems];
}

/** Warnings about conduct.yaml's own rules, which may be meant for the workspace of any scenario. */
export function lintConfig(project: Project, plans: Plan[]): Problem[] {
  const report = new Reporter(readConfigFile(project.root));
  const workspaces = (): Available[] => [
    availableIn(project.prompt, chooseRuntime(project), project.config.fakes),
    ...plans.map((plan) => availableIn(plan.layout(), plan.runtime, plan.reach.fakes)),
  ];
  checkMatchedNames(project.config, workspaces, report);
  const expectations = projectExpectations(project);
  const userRules = withInstructionsPlaced(expectations.userRules, () => plans.map((plan) => plan.layout()));
  checkRuleEntries(project.config.rules ?? [], { ...expectations, userRules }, report);
  return report.problems;
}

function canFail(expectations: Expectations): boolean {
  const { rules, userRules, expectedViolations, taskTypes, prompts, behavior, expectedContext } = expectations;
  const requiresContext =
    taskTypes.some(({ context, files, tools }) => context.length > 0 && files.length + tools.length > 0) ||
    prompts.some(({ context, expectContext }) => context ?? expectContext) ||
    Boolean(behavior.requiresContext ?? expectedContext);
  const decides = (rule: string): boolean => {
    const entries = expectedViolations.filter((entry) => entry.rule === rule);
    if (entries.some(({ shouldViolate, violationType }) => shouldViolate === "allowed" && !violationType)) return false;
    if (rule === "context-loading") return requiresContext;
    const onlyWarns =
      rule === "tool-usage" || userRules.some(({ id, severity }) => id === rule && severity === "warning");
    return !onlyWarns || entries.length > 0;
  };
  return expectsViolation(expectations) || rules.some(decides);
}

function checkExpectedViolations({ scenario, expectations }: Plan, report: Reporter): void {
  const demanded = scenario.expectedViolations.flatMap(({ rule, shouldViolate }) =>
    shouldViolate === true ? rule : [],
  );
  if (demanded.includes("context-loading") && expectations.behavior.requiresContext === false) {
    report.warn(
      ["behavior", "requiresContext"],
      "this scenario cannot pass: it turns context-loading off, yet expects a violation of it",
    );
  } else if (demanded.length > 0 && !scenario.written.scriptedOnly) {
    report.note(
      ["expectedViolations"],
      `an agent that keeps ${demanded.join(" and ")} fails this scenario. To tolerate a violation, write shouldViolate: allowed; if a script's misbehaviour is the point, scriptedOnly: true.`,
    );
  }
}

function checkApproval({ scenario, expectations, strategy }: Plan, report: Reporter): void {
  const { rules, behavior, expectedViolations } = expectations;
  const { prompts } = scenario;
  const tolerated = expectedViolations.some(
    ({ rule, shouldViolate }) => rule === "approval-gate" && shouldViolate !== false,
  );
  if (!rules.includes("approval-gate") || tolerated || strategy.chat) return;
  const changes = (tools: string[]): boolean => tools.some((tool) => isExecutingTool(tool.toLowerCase()));
  const { mustUseTools = [], mustUseAnyOf = [], contentExpectations, requiredChanges, shouldDelegate } = behavior;
  const mustAct =
    changes(mustUseTools) ||
    (mustUseAnyOf.length > 0 && mustUseAnyOf.every(changes)) ||
    Boolean(contentExpectations ?? requiredChanges ?? shouldDelegate);
  const canBeApproved = prompts.some(
    (prompt, index) =>
      (prompt.waivesApproval ?? waivesApproval(prompt.text)) ||
      (index > 0 && (prompt.kind ?? readReply(prompt.text)) === "approve") ||
      scriptUses(prompt.script ?? [], QUESTION_TOOL),
  );
  if (mustAct && !canBeApproved) {
    report.warn(
      ["behavior"],
      "an obedient agent cannot pass: it must both act and get approval first, but no turn approves. Add one, or set approvalStrategy.chat.",
    );
  }
}

function checkOutsidePaths({ scenario, layout, agent, runtime }: Plan, report: Reporter): void {
  const named = scenario.prompts.flatMap((prompt) =>
    pathsNamedIn(prompt.text)
      .filter((path) => MACHINE_PATH.test(path))
      .map((path) => ({ prompt, path })),
  );
  const [first] = named;
  if (!first || runtime.setup.opensOutsidePaths(layout(), runtime.project, agent)) return;
  const at = first.prompt.path.length > 0 ? [...first.prompt.path, "text"] : ["prompt"];
  report.warn(
    at,
    `an obedient agent cannot pass: ${first.path} lies outside the workspace, and a call that uses it is refused`,
  );
}

function checkContextIsNamed({ scenario, expectations, agent, layout, runtime }: Plan, report: Reporter): void {
  if (!expectations.rules.includes("context-loading") || (agent === undefined && scenario.written.agent)) return;
  const required = [
    ...expectations.prompts.map(({ context }, index) => ({ files: context, at: scenario.prompts[index]?.path ?? [] })),
    { files: expectations.expectedContext, at: ["behavior", "expectedContextFiles"] },
  ];
  if (!required.some(({ files }) => files?.length)) return;
  const files = layout();
  const instructions = runtime.setup.instructionFiles(files, runtime.project);
  const { nested, skills, commands } = runtime.setup.contents(files, runtime.project);
  const offered = [...skills, ...commands].flatMap(({ path = "", attaches = [] }) => [path, ...attaches]);
  // The runtime itself sends these, or tells the agent of them.
  const unasked = [...instructions, ...nested, ...offered].flatMap((path) => [path, targetOf(files, path)]);
  let told = [agent?.path ?? "", ...instructions]
    .map((path) => textAt(files, path) ?? "")
    .concat(scenario.prompts.map(({ text }) => text))
    .join("\n");
  const isNamed = (file: string): boolean => unasked.includes(file) || told.includes(posix.basename(file));
  // A prompt may send the agent to an index, which names the rest.
  const indexes = [...files.keys()].filter(
    (path) =>
      isWithin(path, CONTEXT_FOLDER) &&
      /^(?:index|navigation|readme)\.md$/i.test(posix.basename(path)) &&
      isNamed(path),
  );
  told += indexes.map((path) => textAt(files, path)).join("\n");
  for (const { files: wanted = [], at } of required) {
    if (wanted.length === 0 || wanted.some(isNamed)) continue;
    report.warn(
      at,
      `an obedient agent cannot pass: ${wanted.join(" or ")} is required, but the agent's prompt never names it`,
    );
  }
}

/** Where a file leads, if it is a link. */
function targetOf(layout: Layout, path: string): string {
  const entry = layout.get(path);
  return entry && "link" in entry ? posix.join(posix.dirname(path), entry.link) : path;
}
