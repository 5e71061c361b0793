import { oneLine } from "../../base/text/terminal.ts";
import { endedUndecided, faultsIn, isJudged, judgedCounts, undecidedIn } from "../../store/rates.ts";
import type { Trial } from "../../store/run.ts";
import type { Counts } from "../../store/statistics.ts";

const MAX_REASON = 300;

/** Whether a trial clearly passed or failed. */
export function isCounted(trial: Trial): boolean {
  return isJudged(trial) && !endedUndecided(trial);
}

export function countedIn(trials: readonly Trial[]): Counts {
  return judgedCounts(trials.filter(isCounted));
}

/** Why some trials that did not count were left out, as the end of "Its trials …". */
export function whyUncounted(trials: readonly Trial[]): string {
  const undecided = trials.filter(endedUndecided);
  const errors = faultsIn(trials);
  const [rule] = undecided.length > errors.length ? undecidedIn(undecided) : [];
  return rule
    ? `left ${rule.rule} undecided: ${oneLine(rule.message, MAX_REASON)}`
    : `ended in errors: ${oneLine(errors.at(-1)?.reason ?? "", MAX_REASON)}`;
}
