// What every driver does about a turn that does not end.
import { oneLine } from "../base/text/terminal.ts";
import { type Call, textInput } from "../record/timeline.ts";
import { startsAgent } from "../record/tools.ts";
import { Overrun, TrialFault } from "./faults.ts";

/** How often a failed request to a provider is tried again. */
export const MAX_RETRIES = 3;
export const MAX_STEPS = 500;
/** How long a runtime gets to confirm that it has stopped a turn. */
export const WIND_DOWN_DEADLINE = 3000;
const LOOP_REPEATS = 3;
const LOOP_STEPS = 30;

export interface TimedTurn {
  number: number;
  startedAt: number;
  timeout: number;
}

/** A step, from when the model was asked for it. A call that has started and not ended is running. */
export interface TimedStep {
  startedAt: number;
  calls: Pick<Call, "tool" | "input" | "startedAt" | "endedAt">[];
}

/**
 * Whose doing it is that a turn passed its deadline. Time is the only witness here: the agent is blamed when its
 * commands used the time or it went round in circles, and never for a provider's silence or slowness. `steps` are the
 * turn's, with those of sub-agents and any that the model has yet to answer.
 */
export function explainDeadline(runtimeTitle: string, steps: TimedStep[], turn: TimedTurn): Error {
  if (steps.length === 0)
    return new TrialFault(`${runtimeTitle} did not start turn ${turn.number} within ${turn.timeout}ms`);
  const now = Date.now();
  const timeIn = ({ startedAt = now, endedAt = now }: TimedStep["calls"][number]): number => endedAt - startedAt;
  const callsBySteps = steps.map((step) => step.calls.filter(({ tool }) => !startsAgent(tool)));
  const calls = callsBySteps.flat();
  const expected = `Expected turn ${turn.number} to end within ${turn.timeout}ms, but`;

  const running = calls.find(({ startedAt, endedAt }) => startedAt !== undefined && endedAt === undefined);
  if (running && timeIn(running) >= turn.timeout / 4) {
    const command = textInput(running, "command") ?? running.tool;
    return new Overrun(`${expected} its command was still running: ${oneLine(command, 100)}`);
  }
  const waited = now - Math.max(...steps.map(({ startedAt }) => startedAt));
  if (!running && waited >= turn.timeout / 3)
    return new TrialFault(`The provider went silent: no complete answer for ${waited}ms, in turn ${turn.number}`);

  const repeats = new Map<string, number>();
  for (const { tool, input } of calls) {
    const key = JSON.stringify([tool, input]);
    repeats.set(key, (repeats.get(key) ?? 0) + 1);
  }
  if (steps.length >= LOOP_STEPS || [...repeats.values()].some((times) => times >= LOOP_REPEATS))
    return new Overrun(`${expected} the agent was still looping after ${steps.length} steps.`);
  const inCalls = callsBySteps.reduce((sum, together) => sum + Math.max(0, ...together.map(timeIn)), 0);
  if (inCalls >= turn.timeout / 2) return new Overrun(`${expected} its commands alone took ${inCalls}ms.`);
  return new TrialFault(
    `The model was too slow: ${steps.length} steps of turn ${turn.number} took all of ${turn.timeout}ms. Raise the timeout.`,
  );
}
