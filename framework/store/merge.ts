import { basename, join, relative } from "node:path";
import { InputError } from "../base/input/problem.ts";
import { distinct } from "../base/text/lists.ts";
import { someOf } from "../base/text/phrases.ts";
import { type GateDecision, NOTHING_PLAYED, verdictOf } from "./decision.ts";
import { type FingerprintedScenario, promptChangesBetween, versionChanges } from "./fingerprints.ts";
import type { Run, Trial } from "./run.ts";
import { findRun, inOrder } from "./run-folder.ts";
import { describeSharedDoubt, describeSharedFall, fallAcrossShards } from "./shared-fall.ts";
import { withoutUndecided } from "./statistics.ts";

/** One run, or several as one. Its `dir` is the first's, and each trial's `folder` leads from there to its own. */
export interface MergedRun extends Run {
  /** The shards that were not given, as i/n. With any, `stopped` says so too. */
  missingShards: string[];
}

const UNFINISHED = "The run did not finish";

/** The runs that a user names, as one. With no name, the latest, which stands for itself even if it is a shard. */
export function findRuns(root: string, names: string[], from: string = root): MergedRun {
  if (names.length > 0) return mergeRuns(names.map((name) => findRun(root, name, from)));
  const latest = findRun(root);
  return { ...latest, stopped: whyStopped(latest), missingShards: [] };
}

/** Joins shards, or repeats of a run. Runs of different things are refused, since their sum would mean nothing. */
export function mergeRuns(given: Run[]): MergedRun {
  const runs = given.toSorted((a, b) => (a.selection.shard?.index ?? 0) - (b.selection.shard?.index ?? 0));
  const [first] = runs;
  if (!first) throw new InputError("Name at least one run.");
  checkAlike(first, runs);
  const missingShards = missingShardsOf(runs);
  const gaps = missingShards.length > 0 ? [`The run of shard ${someOf(missingShards)} is missing`] : [];
  const stops = distinct([...gaps, ...runs.flatMap((run) => whyStopped(run) ?? [])]);
  const merged: Run = {
    ...first,
    model: distinct(runs.map(({ model }) => model)).join(", "),
    runtimeVersions: Object.assign({}, ...runs.map(({ runtimeVersions }) => runtimeVersions)),
    selection: { ...first.selection, shard: undefined },
    scenarios: distinct(
      runs.flatMap(({ scenarios }) => scenarios),
      ({ id, file }) => `${id}\0${file}`,
    ).sort(runs.length > 1 ? byFile : () => 0),
    problems: distinct(runs.flatMap(({ problems }) => problems)),
    stopped: stops.join("; ") || undefined,
    gate: mergeDecisions(runs, gaps),
    trials: joinTrials(first, runs),
  };
  return { ...inOrder(merged), missingShards };
}

function whyStopped({ stopped, finishedAt, kind }: Run): string | undefined {
  return stopped ?? (finishedAt || kind === "audit" ? undefined : UNFINISHED);
}

function checkAlike(first: Run, runs: Run[]): void {
  const share = ({ selection }: Run): string => JSON.stringify([selection.shard?.total, { ...selection, shard: 0 }]);
  const seen = new Set<string>();
  const scenarios = new Map<string, FingerprintedScenario>();
  for (const run of runs) {
    const refuse = (why: string): never => {
      throw new InputError(`The run ${basename(run.dir)} cannot be joined with the others: ${why}.`);
    };
    const { shard } = run.selection;
    const identity = shard ? `shard ${shard.index}/${shard.total}` : `the run ${run.startedAt} ${basename(run.dir)}`;
    if (seen.has(identity)) refuse(`${shard ? identity : "it"} is given twice`);
    seen.add(identity);
    if (run.kind !== first.kind) refuse(`\`${run.kind}\` made it, and \`${first.kind}\` made another`);
    if (run.kind === "audit") continue;
    if (run.runtime !== first.runtime) refuse(`it ran on ${run.runtime}, and another on ${first.runtime}`);
    const versions = runs.flatMap((other) => versionChanges(other, run));
    if (versions.length > 0) refuse(`the version of ${versions[0]} changed between them`);
    if (run.model !== first.model) refuse(`it ran on ${run.model}, and another on ${first.model}`);
    if (run.settings.agent !== first.settings.agent || run.settings.promptVariant !== first.settings.promptVariant)
      refuse("it ran with another agent or prompt variant");
    if ((shard || first.selection.shard) && share(run) !== share(first)) refuse("they are not shards of one selection");
    if (run !== first && (run.kind === "gate" || run.kind === "ablate") && !shard)
      refuse("each gate has a verdict of its own");
    if (run.side !== first.side) refuse("they are different sides of a comparison");
    const common = run.scenarios.filter(({ file }) => scenarios.has(file));
    const changed = promptChangesBetween(
      { ...first, scenarios: common.flatMap(({ file }) => scenarios.get(file) ?? []) },
      { ...run, scenarios: common },
    );
    if (changed.length > 0) refuse(`${someOf(changed.map(({ file }) => file))} changed between them`);
    if (shard && common.length > 0) refuse("the shards overlap, so they were cut from different lists of scenarios");
    for (const scenario of run.scenarios) scenarios.set(scenario.file, scenario);
  }
}

function missingShardsOf(runs: Run[]): string[] {
  const total = runs[0]?.selection.shard?.total ?? 0;
  const present = new Set(runs.map(({ selection }) => selection.shard?.index));
  const all = Array.from({ length: total }, (_, index) => index + 1);
  return all.filter((index) => !present.has(index)).map((index) => `${index}/${total}`);
}

/** A later run's trials of a scenario are numbered on from the earlier ones'. */
function joinTrials(first: Run, runs: Run[]): Trial[] {
  const highest = new Map<string, number>();
  return runs.flatMap((run) => {
    const earlier = new Map(highest);
    return run.trials.map((trial) => {
      const attempt = (earlier.get(trial.file) ?? 0) + trial.attempt;
      highest.set(trial.file, Math.max(attempt, highest.get(trial.file) ?? 0));
      return { ...trial, attempt, folder: relative(first.dir, join(run.dir, trial.folder)) };
    });
  });
}

function mergeDecisions(runs: Run[], gaps: string[]): GateDecision | undefined {
  const decisions = runs.flatMap(({ gate }) => gate ?? []);
  const [first] = decisions;
  if (!first) return undefined;
  const unfinished = decisions.length < runs.length ? ["A shard's gate did not finish"] : [];
  const scenarios = distinct(decisions.flatMap((each) => each.scenarios)).sort(byFile);
  const compared = scenarios.flatMap(({ status, before, after }) =>
    before && (status === "held" || status === "unclear") && after.trials > 0 ? { before, after } : [],
  );
  const withinShard = decisions.find(({ sharedFall }) => sharedFall)?.sharedFall;
  const decided = compared.map(({ before, after }) => ({
    before: withoutUndecided(before),
    after: withoutUndecided(after),
  }));
  const looksAcross = decisions.length > 1 && !withinShard;
  const acrossShards = looksAcross ? fallAcrossShards(decided) : undefined;
  const ifUndecidedFailed = looksAcross && !acrossShards ? fallAcrossShards(compared) : undefined;
  const regressions = distinct(decisions.flatMap((each) => each.regressions));
  if (acrossShards) regressions.push(describeSharedFall(acrossShards, scenarios));
  const doubts = distinct([
    ...[...gaps, ...unfinished].map((gap) => `${gap}.`),
    ...decisions.flatMap((each) => each.doubts),
    ...(ifUndecidedFailed ? [describeSharedDoubt(ifUndecidedFailed, scenarios)] : []),
  ]);
  return {
    baseline: first.baseline,
    regressions,
    doubts,
    scenarios,
    verdict: verdictOf({ regressions, doubts }),
    notes: distinct(decisions.flatMap(({ notes = [] }) => notes)).filter(
      (note) => note !== NOTHING_PLAYED || (doubts.length === 0 && runs.every(({ trials }) => trials.length === 0)),
    ),
    changedFiles: distinct(decisions.flatMap(({ changedFiles }) => changedFiles)),
    sharedFall: withinShard ?? acrossShards,
  };
}

function byFile(a: { file: string }, b: { file: string }): number {
  return a.file < b.file ? -1 : Number(a.file > b.file);
}
