import type { Plan } from "../../project/plan.ts";
import type { Outcome } from "../../rules/judge.ts";
import { scenarioFingerprint } from "../../run/fingerprints.ts";
import { ratesOf } from "../../store/rates.ts";
import { playedProject, type Run, type Trial } from "../../store/run.ts";
import { listRuns, readRun, readRunInfo } from "../../store/run-folder.ts";
import type { Counts } from "../../store/statistics.ts";

export interface LatestResult extends Counts {
  outcome: Outcome;
  model: string;
  /** The scenario has been edited since. */
  outdated: boolean;
}

/** By scenario file: its result, and the trials that it sums up. */
export type Results = Map<string, { latest: LatestResult; dir: string; trials: Trial[] }>;

/** The results that one run holds for these scenarios. */
export function resultsIn(run: Run, plans: Plan[]): Results {
  const today = new Map(plans.map((plan) => [plan.scenario.file, scenarioFingerprint(plan)]));
  const then = new Map(run.scenarios.map(({ file, fingerprint }) => [file, fingerprint]));
  const rates = ratesOf(run).filter(({ file }) => today.has(file));
  return new Map(
    rates.map(({ file, outcome, passes, trials, played }) => {
      const latest = { outcome, passes, trials, model: run.model, outdated: then.get(file) !== today.get(file) };
      return [file, { latest, dir: run.dir, trials: played }];
    }),
  );
}

/** Each scenario's result in the newest run that played it. Ablations and comparisons do not count. */
export function latestResults(root: string, plans: Plan[]): Results {
  const results: Results = new Map();
  const wanted = new Set(plans.map(({ scenario }) => scenario.file));
  for (const dir of listRuns(root)) {
    if (wanted.size === 0) break;
    const info = readRunInfo(dir);
    if (!playedProject(info) || !info.scenarios.some(({ file }) => wanted.has(file))) continue;
    for (const [file, result] of resultsIn(readRun(dir), plans)) {
      const skipped = result.latest.outcome === "skip";
      if (skipped ? !results.has(file) : wanted.delete(file)) results.set(file, result);
    }
  }
  return results;
}
