import { groupBy } from "../../base/text/lists.ts";
import { count, someOf } from "../../base/text/phrases.ts";
import { oneLine } from "../../base/text/terminal.ts";
import { undecidedRules } from "../../rules/judge.ts";
import { endedUndecided, isJudged, judgedCounts, undecidedIn } from "../../store/rates.ts";
import type { Trial } from "../../store/run.ts";
import type { Counts } from "../../store/statistics.ts";

const MAX_REASON = 300;
/** An error that names its request is a new reason each time. */
const MAX_REASONS = 8;

/** Whether a trial clearly passed or failed. */
export function isCounted(trial: Trial): boolean {
  return isJudged(trial) && !endedUndecided(trial);
}

export function countedIn(trials: readonly Trial[]): Counts {
  return judgedCounts(trials.filter(isCounted));
}

/** The trials that do not count, by their reason, most first. A reason reads as the end of "Its trials …". */
export function uncountedByReason(trials: readonly Trial[]): { reason: string; trials: Trial[] }[] {
  const groups = groupBy(
    trials.filter((trial) => !isCounted(trial)),
    (trial) => (endedUndecided(trial) ? undecidedRules(trial).sort().join() : `${trial.outcome}: ${trial.reason}`),
  );
  const mostFirst = [...groups.values()].sort((a, b) => b.length - a.length);
  const rest = mostFirst.slice(MAX_REASONS).flat();
  return [
    ...mostFirst.slice(0, MAX_REASONS).map((alike) => ({ reason: reasonOf(alike[0] as Trial), trials: alike })),
    ...(rest.length > 0 ? [{ reason: "ended for other reasons.", trials: rest }] : []),
  ];
}

/** Those reasons in one line. Where there are several, each has its count. */
export function whyUncounted(trials: readonly Trial[]): string {
  const groups = uncountedByReason(trials);
  const counted = groups.map(({ reason, trials }) => `${reason.replace(/\.$/, "")} (${count(trials.length, "trial")})`);
  return groups.length > 1 ? `${counted.join("; ")}.` : (groups[0]?.reason ?? "");
}

function reasonOf(trial: Trial): string {
  const [doubt] = endedUndecided(trial) ? undecidedIn([trial]) : [];
  if (doubt) return `left ${someOf(undecidedRules(trial))} undecided: ${oneLine(doubt.message, MAX_REASON)}`;
  return `${trial.outcome === "skip" ? "were skipped" : "ended in errors"}: ${oneLine(trial.reason ?? "", MAX_REASON)}`;
}
