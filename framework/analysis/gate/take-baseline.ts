import { hasErrors, InputError } from "../../base/input/problem.ts";
import { groupBy } from "../../base/text/lists.ts";
import { matchesGlob } from "../../base/text/patterns.ts";
import { someOf } from "../../base/text/phrases.ts";
import { CONFIG_FILE } from "../../project/config-names.ts";
import type { Project } from "../../project/project.ts";
import { sourceExists, sourceFileOf } from "../../project/scenarios/cases.ts";
import { type Selection, selectScenarios } from "../../project/scenarios/selection.ts";
import { VERSIONS } from "../../record/formats.ts";
import { expectsViolation } from "../../rules/expectations.ts";
import type { RunListener } from "../../run/active-run.ts";
import { planRun, playAll, startRun } from "../../run/run-scenarios.ts";
import { DEFAULT_RUNTIME } from "../../runtimes/index.ts";
import { traitsOf } from "../../runtimes/models.ts";
import type { Baseline, BaselineEntry } from "../../store/baseline.ts";
import { estimateCost } from "../../store/cost-estimate.ts";
import { type Conditions, differingFingerprints, knownChanges } from "../../store/fingerprints.ts";
import { endedUndecided, gateCounts, ratesOf } from "../../store/rates.ts";
import type { Run, RunSettings } from "../../store/run.ts";
import { agentsThatPlayed } from "./agents.ts";
import { whyLeftOut } from "./candidates.ts";
import { countedIn, whyUncounted } from "./counting.ts";
import { modelsThatAnswered } from "./models.ts";
import { describeChoice, trialsToDetect } from "./power.ts";
import { filesReachedBy } from "./reach.ts";

const SCRIPTED_CHOICE =
  "A scripted baseline costs nothing. It finds a broken scenario or rule, and no fall from a prompt.";

/**
 * Plays each scenario that a gate could compare. The others are stored as skipped, with the reason. Where these are
 * only a part of the baseline, `others` says how many more it has.
 */
export async function playBaseline(
  project: Project,
  selection: Selection,
  given: RunSettings,
  listener?: RunListener,
  others: number = 0,
): Promise<Run> {
  const planned = await planRun(project, selection, given);
  if (hasErrors(planned.problems)) throw new InputError(planned.problems);
  const plans = planned.plans.map((plan) => ({ ...plan, skip: whyLeftOut(plan) }));
  const { repeatable } = traitsOf(planned.model);
  // Each shard must come to the same number of trials.
  const whole = selection.shard ? (await planRun(project, { ...selection, shard: undefined }, given)).plans : plans;
  const scenarios = Math.max(1, others + whole.filter((plan) => !whyLeftOut(plan)).length);
  const repeat = given.repeat ?? (repeatable ? 1 : trialsToDetect(scenarios, given.detect));
  const toPlay = repeat * plans.filter(({ skip }) => !skip).length;
  const choice = repeatable
    ? [SCRIPTED_CHOICE]
    : [...describeChoice(scenarios, repeat, given.detect), ...estimateCost(project.root, [planned.model], toPlay)];
  for (const line of choice) listener?.onNote?.(line);
  const active = startRun({ ...planned, plans, settings: { ...given, repeat } }, "baseline", listener);
  return playAll(active, plans, listener);
}

/** Why a run would make a baseline with holes in it, if it would. */
export function whyIncomplete(run: Run): string | undefined {
  if (run.stopped) return run.stopped;
  const cutOff = ratesOf(run).filter(
    ({ played }) => played.filter(({ refusedConnections }) => refusedConnections).length > played.length / 2,
  );
  if (cutOff.length > 0) {
    const hosts = new Set(cutOff.flatMap(({ played }) => played.flatMap((trial) => trial.refusedConnections ?? [])));
    const scenarios = someOf(cutOff.map(({ scenario }) => scenario));
    return `Most trials of ${scenarios} were refused a connection, so it would measure the sandbox. Add ${someOf([...hosts])} to \`network\``;
  }
  const lost = ratesOf(run).filter(({ played, errors }) => {
    const { trials } = countedIn(played);
    return played.filter(endedUndecided).length > trials || (trials === 0 && errors > 0);
  });
  if (lost.length === 0) return undefined;
  const reason = whyUncounted(lost.flatMap(({ played }) => played)).replace(/\.$/, "");
  return `Too many trials of ${someOf(lost.map(({ scenario }) => scenario))} ${reason}`;
}

export function baselineOf(run: Run): Baseline {
  const { kind, runtime = DEFAULT_RUNTIME.name, model, settings, problems } = run;
  // A gate stops when it has seen enough, so its counts are no fair sample.
  if (kind !== "run" && kind !== "baseline")
    throw new InputError(`A baseline is made from the runs of \`baseline\` or \`run\`, not of \`${kind}\`.`);
  if (hasErrors(problems)) throw new InputError(problems);
  const planned = new Map(run.scenarios.map((scenario) => [scenario.file, scenario]));
  const scenarios = ratesOf(run)
    .filter(
      ({ played }) =>
        countedIn(played).trials > 0 &&
        (traitsOf(model).followsScript || !played.some(({ expectations }) => expectsViolation(expectations))),
    )
    .map(
      ({ scenario, file, played }): BaselineEntry => ({
        id: scenario,
        file,
        ...gateCounts(played),
        answeredBy: traitsOf(model).followsScript ? undefined : modelsThatAnswered(run, played),
        agents: agentsThatPlayed(run, played),
        fingerprint: planned.get(file)?.fingerprint ?? "",
        grading: planned.get(file)?.grading,
        own: planned.get(file)?.own,
        ...filesReachedBy(run, played),
      }),
    );
  const { shard: _, ...selection } = run.selection;
  const { promptVariant, detect } = settings;
  return {
    version: VERSIONS.baseline,
    runtime,
    model,
    promptVariant,
    detect,
    selection,
    ...conditionsOf(run),
    scenarios,
  };
}

/** What a baseline keeps of the prompt and the programs that a run played on. */
export function conditionsOf(run: Run): Conditions & Pick<Baseline, "onDemand"> {
  const { conductVersion, runtimeVersions, providers, evaluators, fingerprints } = run;
  const onDemand = Object.fromEntries(Object.entries(run.onDemand ?? {}).map(([file, { carried }]) => [file, carried]));
  return { conductVersion, runtimeVersions, providers, evaluators, fingerprints, onDemand };
}

/** The files to play for `--update`: those that the patterns name within the baseline's own selection. */
export function filesToRenew(project: Project, old: Baseline, named: Selection): string[] {
  const within = new Set(selectScenarios(project, old.selection).scenarios.map(({ file }) => file));
  const { scenarios, problems } = selectScenarios(project, { ...named, agent: old.selection.agent });
  // A pattern that matches no file may name a scenario that is to be dropped.
  const { gone } = withoutGone(project, old);
  const unexplained = problems.filter(
    ({ file: pattern }) => !gone.some(({ file }) => matchesGlob(file, `**/${pattern}`)),
  );
  if (hasErrors(unexplained)) throw new InputError(unexplained);
  const outside = scenarios.map(({ file }) => file).filter((file) => !within.has(file));
  if (outside.length > 0 && outside.length === scenarios.length)
    throw new InputError(
      `The baseline's selection does not take ${someOf(outside)}. Take a whole new baseline to widen it.`,
    );
  return scenarios.map(({ file }) => file).filter((file) => within.has(file));
}

/** A baseline without the scenarios whose files or cases no longer exist. */
export function withoutGone(project: Project, old: Baseline): { baseline: Baseline; gone: BaselineEntry[] } {
  const files = old.scenarios.map(({ file }) => file).filter((file) => sourceExists(project.root, file));
  const { scenarios, problems } = selectScenarios(project, { files });
  const loaded = new Set(scenarios.map(({ file }) => file));
  const unread = new Set(problems.filter(({ severity }) => severity === "error").map(({ file }) => file));
  const groups = groupBy(old.scenarios, ({ file }) => loaded.has(file) || unread.has(sourceFileOf(file)));
  return { baseline: { ...old, scenarios: groups.get(true) ?? [] }, gone: groups.get(false) ?? [] };
}

export interface Renewal {
  baseline: Baseline;
  /** The scenarios whose files are gone. */
  dropped: string[];
  /** Prompt files that changed since the scenarios that were not renewed were measured. */
  stale: string[];
}

/** An old baseline with some counts renewed. The old fingerprints stay until every count is, or a change would hide. */
export function renew(project: Project, old: Baseline, run: Run): Renewal {
  const fresh = baselineOf(run);
  const played = new Set(run.scenarios.map(({ file }) => file));
  const { baseline: present, gone } = withoutGone(project, old);
  const kept = present.scenarios.filter(({ file }) => !played.has(file));
  const changed = knownChanges(old, differingFingerprints(old.fingerprints, fresh.fingerprints)).map(
    ({ file }) => file,
  );
  return {
    baseline: {
      ...(kept.length > 0 ? old : { ...fresh, selection: old.selection }),
      scenarios: [...kept, ...fresh.scenarios],
    },
    dropped: gone.map(({ id }) => id),
    stale: kept.length > 0 ? changed.filter((file) => file !== CONFIG_FILE) : [],
  };
}
