// Shows the guard a finished session as it stood just before one of its calls.

import type { Action } from "../../record/outline.ts";
import { outlineOf } from "../../record/outliner.ts";
import type { Call, Timeline } from "../../record/timeline.ts";
import type { Expectations } from "../../rules/expectations.ts";
import { objectionsTo, rulesConcernedBy } from "../../rules/guard/objections.ts";

/** The rules for which the guard would have refused the call. */
export function replayed(timeline: Timeline, expectations: Expectations, { number, within }: Action): string[] {
  const { actions, steps, turns } = outlineOf(timeline);
  const { call: made, order } = actions[number - 1] as Action;
  const { id, tool, input, undecoded, branch, startedAt } = made;
  const call: Call = { id, tool, input, undecoded, branch, startedAt, status: "unknown", output: "" };
  const alone = [{ id: "alone", turns: [{ text: "", steps: [{ text: "", calls: [call] }] }] }];
  const userRules = rulesConcernedBy({ ...timeline, sessions: alone, gaps: [] }, expectations);
  if (userRules.length === 0) return [];

  const isPast = (each: { order: { forward: number } }): boolean => each.order.forward <= order.forward;
  const [pastTurns, pastCalls] = [turns.filter(isPast), new Set(actions.filter(isPast).map((each) => each.call))];
  const sessions = timeline.sessions.map((session) => ({
    ...session,
    turns: pastTurns
      .filter((placed) => placed.session === session)
      .map((placed) => {
        let left = steps.filter((step) => step.within === placed && isPast(step)).length;
        const past = placed.turn.steps.filter(({ compaction }) =>
          compaction ? left > 0 || placed.turn !== within.turn : left-- > 0,
        );
        const calls = (all: Call[]): Call[] =>
          all.filter((each) => pastCalls.has(each)).map((each) => (each === made ? call : each));
        return { ...placed.turn, steps: past.map((step) => ({ ...step, calls: calls(step.calls) })) };
      }),
  }));
  const objections = objectionsTo({ ...timeline, sessions }, { ...expectations, userRules }, call);
  return objections.filter(({ blocks }) => blocks).map(({ rule }) => rule.id);
}
