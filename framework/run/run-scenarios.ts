import { hasErrors, InputError } from "../base/input/problem.ts";
import { someOf } from "../base/text/phrases.ts";
import { judgeRulesIn } from "../grader/annotate.ts";
import { setupProblems } from "../project/checks/setup-review.ts";
import { modelOf, type Plan, planScenarios } from "../project/plan.ts";
import type { Project } from "../project/project.ts";
import type { Revision } from "../project/prompt/revision.ts";
import { chooseRuntime } from "../project/runtime-choice.ts";
import { type Selection, selectScenarios } from "../project/scenarios/selection.ts";
import { traitsOf } from "../runtimes/models.ts";
import type { Run, RunInfo, RunSettings } from "../store/run.ts";
import { createRun } from "../store/run-folder.ts";
import { ActiveRun, type RunListener } from "./active-run.ts";
import type { Budget } from "./budget.ts";
import { checkoutFingerprint, fingerprintsOf } from "./fingerprints.ts";
import { allowanceFor } from "./grader-allowance.ts";
import type { RunPlan } from "./run-plan.ts";
import { checkSettings } from "./settings.ts";

/** Selects and plans scenarios. It throws when there is nothing to play, or an agent is unknown. */
export async function planRun(
  project: Project,
  selection: Selection = {},
  settings: RunSettings = {},
  revision?: Revision,
): Promise<RunPlan> {
  checkSettings(settings);
  const selected = selectScenarios(project, selection);
  const { plans, problems } = await planScenarios(project, selected.scenarios, settings, revision);
  problems.unshift(...selected.problems);
  const unstartable = plans.flatMap(({ agentProblem, skip }) =>
    agentProblem && (!skip || settings.agent) ? agentProblem : [],
  );
  if (unstartable.length > 0)
    throw new InputError([...problems, ...(settings.agent ? unstartable.slice(0, 1) : unstartable)]);
  if (plans.length === 0)
    throw new InputError(
      problems.length > 0
        ? problems
        : "No scenario matches. `conduct validate` lists what is found, and `conduct init` writes a first one.",
    );
  const runtimes = new Map(plans.map(({ runtime }) => [runtime.name, runtime]));
  return {
    project,
    selection,
    settings,
    plans,
    problems,
    model: modelOf(project, settings),
    runtime: chooseRuntime(project, settings.runtime).name,
    runtimeVersions: Object.fromEntries([...runtimes].map(([name, each]) => [name, each.version(each.project)])),
  };
}

/** Starts a stored run, for a caller that decides which trials to play. */
export function startRun(planned: RunPlan, kind: RunInfo["kind"], listener?: RunListener, budget?: Budget): ActiveRun {
  const { project, selection, settings, model, runtime, plans, problems } = planned;
  const ofSetup = setupProblems(
    project,
    plans.filter(({ skip }) => !skip),
  );
  if (hasErrors(ofSetup)) throw new InputError(ofSetup);
  requireGrader(planned);
  const run = createRun(project.root, {
    kind,
    model,
    runtime,
    pid: process.pid,
    selection,
    settings,
    problems: [...ofSetup, ...problems],
    checkout: kind === "run" ? checkoutFingerprint(planned) : undefined,
    ...fingerprintsOf(planned),
  });
  return new ActiveRun(project, run, plans, listener, budget);
}

/** Trials whose checks nobody can answer would be paid for in vain. */
function requireGrader({ project, settings, plans }: RunPlan): void {
  if ((settings.grader ?? project.config.grader) !== undefined || settings.evaluators === false) return;
  const needing = plans.filter(
    ({ skip, lacks, model, expectations }) =>
      !skip && lacks.length === 0 && traitsOf(model).billed && judgeRulesIn(expectations).length > 0,
  );
  const [first] = needing;
  if (!first) return;
  throw new InputError(
    `Only a grader can decide some checks of ${someOf(
      needing.map(({ scenario }) => scenario.id),
      3,
    )}, and none is named. ` +
      `Pass --grader ${first.runtime.name}:${first.model}, or --grader none to leave them undecided.`,
  );
}

/** Plays each scenario `repeat` times, leaving out the trials that the run already has. */
export async function playAll(active: ActiveRun, plans: Plan[], listener: RunListener = {}): Promise<Run> {
  const { settings, model, trials } = active.run;
  const done = new Set(trials.map(({ file, attempt }) => `${attempt} ${file}`));
  // Round by round, so that a run that is stopped early has seen every scenario.
  const rounds = Array.from({ length: settings.repeat ?? 1 }, (_, index) => index + 1);
  const wanted = rounds.flatMap((attempt) =>
    plans
      .filter(({ skip, scenario }) => (!skip || attempt === 1) && !done.has(`${attempt} ${scenario.file}`))
      .map((plan) => ({ plan, attempt })),
  );
  const most = Math.min(wanted.filter(({ plan }) => !plan.skip).length, settings.maxTrials ?? Number.POSITIVE_INFINITY);
  listener.onPlanned?.(most, model, allowanceFor(plans, most));
  await Promise.all(wanted.map(({ plan, attempt }) => active.play(plan, attempt)));
  return active.finish();
}

/** Plays the selected scenarios, and returns the stored run. */
export async function runScenarios(
  project: Project,
  selection?: Selection,
  settings?: RunSettings,
  listener?: RunListener,
): Promise<Run> {
  const planned = await planRun(project, selection, settings);
  return playAll(startRun(planned, "run", listener), planned.plans, listener);
}
