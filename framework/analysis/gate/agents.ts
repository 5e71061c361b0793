import { showsAgent } from "../../store/rates.ts";
import type { Run, Trial } from "../../store/run.ts";
import { readTimeline } from "../../store/run-folder.ts";

/** The agents, sub-agents included, that took part in these trials. A trial that met a fault shows nothing. */
export function agentsThatPlayed(run: Run, trials: readonly Trial[]): string[] {
  const names = trials
    .filter(showsAgent)
    .flatMap((trial) => readTimeline(run, trial)?.sessions.flatMap(({ agent }) => agent ?? []) ?? []);
  return [...new Set(names)].sort();
}
