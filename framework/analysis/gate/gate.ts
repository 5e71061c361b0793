import { hasErrors, InputError } from "../../base/input/problem.ts";
import { someOf } from "../../base/text/phrases.ts";
import type { Project } from "../../project/project.ts";
import { chooseRuntime } from "../../project/runtime-choice.ts";
import { sourceFileOf } from "../../project/scenarios/cases.ts";
import { type Selection, selectScenarios } from "../../project/scenarios/selection.ts";
import type { ActiveRun, RunListener } from "../../run/active-run.ts";
import { allowanceFor } from "../../run/grader-allowance.ts";
import type { RunPlan } from "../../run/run-plan.ts";
import { planRun, startRun } from "../../run/run-scenarios.ts";
import { traitsOf } from "../../runtimes/models.ts";
import { type Baseline, type BaselineEntry, type FoundBaseline, findBaseline } from "../../store/baseline.ts";
import type { GateDecision, GatedScenario } from "../../store/decision.ts";
import type { Run, RunSettings } from "../../store/run.ts";
import { inOrder } from "../../store/run-folder.ts";
import { agentsThatPlayed } from "./agents.ts";
import { countsOfEntry, designOf, entriesFor, type GateCandidate, protects } from "./candidates.ts";
import { agentsOfFiles, changesSince } from "./changes.ts";
import { decide, inconclusive } from "./decide.ts";
import { unknownModelNotes, watchingModels } from "./models.ts";
import { filesReachedBy, reached } from "./reach.ts";
import { mostTrials, playRounds } from "./rounds.ts";

export interface GateRequest {
  /** Where it names no scenarios, the baseline's own selection is used. */
  selection: Selection;
  /** `repeat` is the most trials of one scenario. */
  settings: RunSettings;
  /** The git commit to take the baseline from, in place of the working tree. */
  baselineRef?: string;
  /** Play only the scenarios that a change since the baseline can reach. */
  changed?: boolean;
}

/** Today's scenarios beside a baseline, before anything is played. */
export interface GatePlan {
  planned: RunPlan;
  candidates: GateCandidate[];
  /** In the baseline, but no longer in its selection. */
  removed: BaselineEntry[];
  /** In the baseline, and another shard's to play. */
  elsewhere: BaselineEntry[];
}

/** Plays the scenarios and compares them with the baseline. The stored run that it returns holds the decision. */
export async function runGate(project: Project, request: GateRequest, listener: RunListener = {}): Promise<Run> {
  const { baselineRef, selection, settings, changed = false } = request;
  const found = await findBaseline(project, chooseRuntime(project, settings.runtime).name, baselineRef);
  const { baseline, source } = found;
  const gatePlan = await planGate(project, baseline, selection, settings);
  const watch = watchingModels(gatePlan.candidates, listener);
  const active = startRun(gatePlan.planned, "gate", watch);
  try {
    const obstacle = whyIncomparable(found, gatePlan.planned);
    active.run.gate =
      baseline && !obstacle
        ? await decisionOf(active, gatePlan, { baseline, source }, changed, listener)
        : inconclusive(source, obstacle ?? "");
    if (watch.mismatch)
      active.run.gate = inconclusive(
        source,
        `${watch.mismatch}. Make ${active.run.model} mean that model again, or take a new baseline.`,
      );
  } finally {
    await active.finish();
  }
  return inOrder(active.run);
}

export function whyIncomparable(
  { baseline, source }: FoundBaseline,
  { runtime, model }: Pick<RunPlan, "runtime" | "model">,
): string | undefined {
  if (!baseline) return `There is no baseline at ${source}. Take one with \`conduct baseline\`, and commit it.`;
  if (baseline.runtime !== runtime)
    return `The baseline ${source} is of another runtime, ${baseline.runtime}, and this run would use ${runtime}. Pass --runtime ${baseline.runtime}, or take one for ${runtime} beside it: \`conduct baseline --runtime ${runtime}\`.`;
  if (baseline.model === model) return undefined;
  return `The baseline is of another model, ${baseline.model}, and this run would use ${model}. Pass --model ${baseline.model}, or take a new baseline.`;
}

export async function planGate(
  project: Project,
  baseline: Baseline | undefined,
  given: Selection,
  settings: RunSettings,
): Promise<GatePlan> {
  const own = baseline?.selection ?? {};
  const agent = given.agent ?? own.agent;
  const isNarrowed = given.patterns || given.tags || given.suite;
  const selection = { ...(isNarrowed ? given : own), agent, shard: given.shard };
  const { promptVariant = baseline?.promptVariant } = settings;
  const allShards = given.shard ? selectScenarios(project, { ...selection, shard: undefined }).scenarios : [];
  const playing = { ...settings, agent, promptVariant };
  // A workflow's matrix may have more jobs than there are scenarios.
  const planned =
    given.shard && given.shard.index > allShards.length
      ? { ...(await planRun(project, { ...selection, shard: undefined }, playing)), selection, plans: [] }
      : await planRun(project, selection, playing);
  // A scenario that cannot be read must not pass for a removed one, nor cost a run that cannot be complete.
  if (hasErrors(planned.problems)) throw new InputError(planned.problems);
  if (!baseline) return { planned, candidates: [], removed: [], elsewhere: [] };

  const isWhole = !isNarrowed && !given.shard && agent === own.agent;
  const whole = isWhole
    ? { scenarios: planned.plans.map(({ scenario }) => scenario), problems: [] }
    : selectScenarios(project, own);
  const entries = entriesFor(baseline, [...whole.scenarios, ...planned.plans.map(({ scenario }) => scenario)]);
  const candidates = planned.plans.map((plan) => ({ plan, entry: entries.get(plan.scenario.file) }));
  const present = new Set(Array.from(entries.values(), ({ file }) => file));
  const unread = new Set(whole.problems.filter(({ severity }) => severity === "error").map(({ file }) => file));
  const here = new Set(candidates.map(({ plan }) => plan.scenario.file));
  return {
    planned,
    candidates,
    removed: baseline.scenarios.filter(({ file }) => !present.has(file) && !unread.has(sourceFileOf(file))),
    elsewhere: allShards.flatMap(({ file }) => (here.has(file) ? [] : (entries.get(file) ?? []))),
  };
}

async function decisionOf(
  active: ActiveRun,
  { planned, candidates: all, removed, elsewhere }: GatePlan,
  { baseline, source }: Required<FoundBaseline>,
  onlyChanged: boolean,
  listener: RunListener,
): Promise<GateDecision> {
  const { run } = active;
  const changes = changesSince(baseline, planned, all);
  const candidates = all.map((candidate) => ({
    ...candidate,
    edited: changes.edited.has(candidate.plan.scenario.file),
    unreached: onlyChanged && changes.unreached.has(candidate.plan.scenario.file),
  }));
  const { repeat, maxTrials = Number.POSITIVE_INFINITY } = planned.settings;
  const design = designOf(baseline, repeat, planned.selection.shard?.total);
  const most = Math.min(mostTrials(candidates, baseline, design), maxTrials);
  if (most > 0) listener.onPlanned?.(most, planned.model, allowanceFor(planned.plans, most));
  const { scenarios, suite } = await playRounds(active, candidates, baseline, design);

  const changedAgents = agentsOfFiles(planned, changes.prompt);
  const watchedElsewhere = elsewhere.filter((entry) => protects(baseline, entry, design));
  const played = new Set([
    ...agentsThatPlayed(run, changedAgents.length > 0 ? run.trials : []),
    ...watchedElsewhere.flatMap(({ agents }) => agents),
  ]);
  const compared = new Set(scenarios.flatMap(({ file, before, after }) => (before && after.trials > 0 ? file : [])));
  const reaches = [
    ...candidates.flatMap(({ plan, entry }) => (entry && compared.has(plan.scenario.file) ? entry : [])),
    ...watchedElsewhere,
    filesReachedBy(run, changes.onDemand.length > 0 ? run.trials.filter(({ file }) => compared.has(file)) : []),
  ];
  const untested = changes.onDemand
    .filter((each) => !reaches.some((reach) => reached(reach, each)))
    .map(({ file }) => file);
  const unused = untested.filter((file) => changes.unused.includes(file));
  const notes = [...changes.notes, ...unusedNotes(unused), ...unknownModelNotes(run, candidates)];
  return decide({
    baseline: source,
    suite,
    changes: { ...changes, notes },
    stopped: run.stopped,
    scripted: !traitsOf(baseline.model).testsPrompt,
    scenarios: [...scenarios, ...removed.map(asRemoved)],
    unplayedAgents: changedAgents.filter(({ name }) => !played.has(name)).map(({ file }) => file),
    untested: untested.filter((file) => !unused.includes(file)),
    othersCompare: watchedElsewhere.length > 0,
  });
}

function unusedNotes(files: string[]): string[] {
  if (files.length === 0) return [];
  return [`A changed file is untested, since no scenario uses a command or a skill that names it: ${someOf(files)}.`];
}

function asRemoved(entry: BaselineEntry): GatedScenario {
  return {
    id: entry.id,
    file: entry.file,
    status: "removed",
    before: countsOfEntry(entry),
    after: { passes: 0, trials: 0 },
    errors: 0,
    broken: [],
  };
}
