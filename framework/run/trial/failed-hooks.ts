import type { Problem } from "../../base/input/problem.ts";
import { oneLine } from "../../base/text/terminal.ts";
import { BEFORE_CALL, describeHook, describeHookEnding, type HookRun } from "../../record/hook-runs.ts";
import { hookRunsOf, type Timeline } from "../../record/timeline.ts";
import { FatalFault, TrialFault } from "../../runtimes/faults.ts";

const CURE = "Mend it, or leave it out of trials with `withoutHooks`.";

/** A call that its hook did not check says nothing of daily work, and every later trial would be paid for in vain. */
export function faultOfHooks(timeline: Timeline, isBilled: boolean): TrialFault | undefined {
  const run = failedRuns(timeline).find(({ event }) => event === BEFORE_CALL);
  if (!run) return undefined;
  const said = run.output ? ` It printed: ${oneLine(run.output, 300)}\n` : " ";
  const message = `A call went unchecked: ${describeHook(run)} ${describeHookEnding(run)}.${said}${CURE}`;
  return isBilled ? new FatalFault(message) : new TrialFault(message);
}

export function hookWarnings(timeline: Timeline, file: string): Problem[] {
  return failedRuns(timeline)
    .filter(({ event }) => event !== BEFORE_CALL)
    .map((run) => ({
      file,
      line: 0,
      severity: "warning",
      message: `${describeHook(run)} ${describeHookEnding(run)}. ${CURE}`,
    }));
}

function failedRuns(timeline: Timeline): HookRun[] {
  return hookRunsOf(timeline).filter(({ outcome }) => outcome === "failed");
}
