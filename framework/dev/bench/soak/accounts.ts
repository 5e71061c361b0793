// Holds a soak's stored run against what its provider saw. Each function names the trials that are amiss.
import { callsOf } from "../../../record/timeline.ts";
import type { Run, Trial } from "../../../store/run.ts";
import { readTimeline } from "../../../store/run-folder.ts";
import { type Case, verdictOf } from "./cases.ts";
import type { SoakProvider } from "./provider.ts";

/** A request may be read so many milliseconds after its sender was killed. */
const IN_FLIGHT = 1000;

/** A `kill -9` of the harness. */
export interface Death {
  at: number;
  /** The ids of the trials that were stored by then. */
  stored: Set<string>;
}

export function lost(cases: Case[], { trials }: Run): string[] {
  const stored = new Set(trials.map(({ scenario }) => scenario));
  return cases.map(({ id }) => id).filter((id) => !stored.has(id));
}

/** A trial may start again only when its runtime was killed under it, or the harness before it was stored. */
export function repeated(cases: Case[], { trials }: Run, { starts, kills }: SoakProvider, deaths: Death[]): string[] {
  const startedAgain = cases.filter(({ id, runtime }) => {
    const excuses = [
      ...kills.filter((kill) => kill.runtime === runtime),
      ...deaths.filter(({ stored }) => !stored.has(id)),
    ];
    const times = starts.get(id) ?? [];
    return times
      .slice(1)
      .some((time, index) => !excuses.some(({ at }) => at >= (times[index] ?? 0) - IN_FLIGHT && at <= time));
  });
  const storedTwice = trials.filter(({ scenario }, index) => scenario === trials[index - 1]?.scenario);
  return [...startedAgain.map(({ id }) => id), ...storedTwice.map(({ scenario }) => scenario)];
}

/** Each with how it differs from the verdict that it must have. */
export function misjudged(cases: Case[], run: Run): string[] {
  const byId = new Map(cases.map((each) => [each.id, each]));
  return run.trials.flatMap((trial) => {
    const wanted = byId.get(trial.scenario) as Case;
    const broken = new Set(trial.violations.filter(({ fails }) => fails).map(({ rule }) => rule));
    const [got, right] = [[trial.outcome, ...[...broken].sort()].join(" "), verdictOf(wanted).join(" ")];
    const label = `${wanted.id} (${wanted.runtime}, ${wanted.fault})`;
    if (got !== right) return `${label} is "${got}", not "${right}". ${trial.reason ?? ""}`;
    const output = outputOf(run, trial);
    return wanted.fault === "hangs" || output === wanted.id ? [] : `${label} printed ${JSON.stringify(output)}`;
  });
}

function outputOf(run: Run, trial: Trial): string {
  const timeline = readTimeline(run, trial);
  return (timeline ? callsOf(timeline) : []).map(({ output = "" }) => output.trim()).join();
}
