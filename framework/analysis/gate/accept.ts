// `baseline --accept`: takes the prompt that a gate passed into the baseline, with no trial.
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { InputError } from "../../base/input/problem.ts";
import { groupBy } from "../../base/text/lists.ts";
import { someOf } from "../../base/text/phrases.ts";
import type { Project } from "../../project/project.ts";
import { sourceExists } from "../../project/scenarios/cases.ts";
import { fingerprintsOf } from "../../run/fingerprints.ts";
import { type Baseline, baselineFile, readBaseline } from "../../store/baseline.ts";
import { describeCounts, type GateDecision, type GatedScenario, reasonsFor } from "../../store/decision.ts";
import { promptChangesBetween } from "../../store/fingerprints.ts";
import { findRuns } from "../../store/merge.ts";
import type { Run } from "../../store/run.ts";
import { listRuns, readRunInfo } from "../../store/run-folder.ts";
import { agentsThatPlayed } from "./agents.ts";
import { type Changes, changesSince } from "./changes.ts";
import { type GatePlan, planGate, whyIncomparable } from "./gate.ts";
import { filesReachedBy, widened } from "./reach.ts";
import { conditionsOf } from "./take-baseline.ts";

/** An unprotected scenario could show no fall, so no gate plays it. */
const CLEARED: GatedScenario["status"][] = ["held", "unprotected"];

export interface Acceptance {
  baseline: Baseline;
  /** What the baseline now has that it had not. */
  files: string[];
  /** The scenarios, by id, that are gone, and those that still have no counts. */
  dropped: string[];
  unmeasured: string[];
}

/** The gate that some names mean: runs, or folders that hold them, as CI uploads. With no name, the latest gate. */
export function findGate(root: string, names: string[], from: string): Run {
  if (names.length > 0)
    return findRuns(
      root,
      names.flatMap((name) => runsIn(resolve(from, name)) ?? name),
      from,
    );
  const latest = listRuns(root).find((dir) => readRunInfo(dir).kind === "gate");
  if (latest === undefined) throw new InputError("There is no stored run of a gate. Start one with: conduct gate");
  return findRuns(root, [latest]);
}

function runsIn(folder: string): string[] | undefined {
  if (existsSync(join(folder, "run.json"))) return undefined;
  const found = globSync("{*,*/*,*/*/*}/run.json", { cwd: folder, absolute: true, dot: true });
  return found.length > 0 ? found.map((file) => dirname(file)) : undefined;
}

/** The old counts stay, so that falls too small for one gate to see cannot add up. */
export async function accept(project: Project, run: Run): Promise<Acceptance> {
  const refusal = (why: string): InputError =>
    new InputError(`The run ${basename(run.dir)} cannot be accepted. ${why}`);
  const { gate, model, runtime = "" } = run;
  if (run.kind !== "gate") throw refusal(`It is of \`${run.kind}\`, and not of \`gate\`.`);
  if (gate?.verdict !== "pass") throw refusal(`Its gate did not pass. ${(gate && reasonsFor(gate)[0]) ?? run.stopped}`);
  const old = readBaseline(project, runtime);
  const obstacle = whyIncomparable({ baseline: old, source: baselineFile(project, runtime) }, { runtime, model });
  if (!old || obstacle) throw refusal(obstacle ?? "");
  if (run.settings.agent !== old.selection.agent || run.settings.promptVariant !== old.promptVariant)
    throw refusal("It played another agent or prompt variant than the baseline's.");

  const today = await planGate(project, old, {}, { ...run.settings, runtime, model });
  // The versions that count are those that were tested, as in CI, and not this machine's.
  today.planned.runtimeVersions = run.runtimeVersions ?? {};
  const changes = changesSince(old, today.planned, today.candidates);
  const why = whyNotToday(run, today) ?? whyNotCleared(gate, today, changes);
  if (why) throw refusal(why);
  return {
    baseline: withPromptOf(run, old, today),
    files: changes.files.map(({ file }) => file),
    dropped: today.removed.map(({ id }) => id),
    unmeasured: gate.scenarios.filter(({ status }) => status === "new").map(({ id }) => id),
  };
}

function whyNotToday(run: Run, { planned }: GatePlan): string | undefined {
  const now = fingerprintsOf(planned);
  const [tested, present] = [run, now].map(({ scenarios }) => new Set(scenarios.map(({ file }) => file)));
  const differing = promptChangesBetween(
    {
      ...run,
      scenarios: run.scenarios.filter(({ file }) => present?.has(file) || !sourceExists(planned.project.root, file)),
    },
    { ...now, scenarios: now.scenarios.filter(({ file }) => tested?.has(file)) },
  ).map(({ file }) => file);
  if (run.providers !== now.providers) differing.push("the providers' settings");
  return differing.length > 0
    ? `It tested other files than today's: ${someOf(differing)}. Run the gate again.`
    : undefined;
}

function whyNotCleared(gate: GateDecision, { candidates }: GatePlan, changes: Changes): string | undefined {
  const gated = new Map(gate.scenarios.map((scenario) => [scenario.file, scenario]));
  const due = candidates.flatMap(({ plan: { scenario }, entry }) =>
    entry && !changes.unreached.has(scenario.file) ? { entry, result: gated.get(scenario.file) } : [],
  );
  const leftOut = due.filter(({ result }) => !result || !CLEARED.includes(result.status));
  if (leftOut.length > 0)
    return `It left out ${someOf(leftOut.map(({ entry }) => entry.id))}, which the change reaches. Run the gate on every scenario.`;
  const isOther = due.some(
    ({ entry, result }) => !result?.before || describeCounts(result.before) !== describeCounts(entry),
  );
  return isOther ? `It was compared with other counts than today's baseline has (${gate.baseline}).` : undefined;
}

function withPromptOf(run: Run, old: Baseline, { planned, candidates }: GatePlan): Baseline {
  const today = new Map(fingerprintsOf(planned).scenarios.map((scenario) => [scenario.file, scenario]));
  const trials = groupBy(run.trials, ({ file }) => file);
  const [before, files] = [Object.keys(old.onDemand ?? {}), Object.keys(run.onDemand ?? {})];
  const scenarios = candidates.flatMap(({ plan, entry }) => {
    const now = today.get(plan.scenario.file);
    if (!entry || !now) return [];
    const played = trials.get(now.file) ?? [];
    return {
      ...entry,
      id: now.id,
      file: now.file,
      agents: [...new Set([...entry.agents, ...agentsThatPlayed(run, played)])].sort(),
      fingerprint: now.fingerprint,
      grading: now.grading,
      own: now.own,
      ...widened(entry, before, filesReachedBy(run, played), files),
    };
  });
  return { ...old, ...conditionsOf(run), unknownFingerprints: undefined, scenarios };
}
