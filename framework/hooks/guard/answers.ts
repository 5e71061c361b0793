// From the judge's objections to what the guard answers.
import { distinct, groupBy } from "../../base/text/lists.ts";
import type { Objection } from "../../rules/guard/objections.ts";
import { endedAnywayOf, holdOf, refusalOf, warningOf } from "../../rules/guard/wording.ts";
import { type HookAnswer, joinAnswers } from "../../runtimes/hooks/events.ts";

const MOST_HOLDS = 2;
/** The count of a finding that the user has been told of. It is not raised again. */
const TOLD = MOST_HOLDS + 1;

export function answerToCall(objections: Objection[]): HookAnswer {
  const [first, ...others] = objections.filter(({ blocks }) => blocks);
  if (!first) return { notices: distinct(objections, ({ rule }) => rule).map(warningOf) };
  const refusal = refusalOf(first, others);
  return { refusal, toUser: [refusal] };
}

/** Counts each hold in `holds`: for its finding and, since the agent can make ever new ones, for its rule in this turn. */
export function answerToTurnEnd(objections: Objection[], turn: number, holds: Record<string, number>): HookAnswer {
  const timesOf = (key: string): number => holds[key] ?? 0;
  const open = objections.filter((each) => timesOf(keyOf(each)) < TOLD);
  const answers = Array.from(groupBy(open, ({ rule }) => rule).values(), (ofRule): HookAnswer => {
    const [first] = ofRule as [Objection];
    const findings = ofRule.map(keyOf);
    const inTurn = `${first.rule.id} in turn ${turn}`;
    if (first.blocks && timesOf(keyOf(first)) < MOST_HOLDS && timesOf(inTurn) < MOST_HOLDS) {
      for (const key of [...findings, inTurn]) holds[key] = timesOf(key) + 1;
      return { hold: holdOf(first) };
    }
    for (const key of findings) holds[key] = TOLD;
    return { toUser: [endedAnywayOf(first)] };
  });
  return joinAnswers(answers);
}

function keyOf({ rule, finding: { call, task, step, turn } }: Objection): string {
  return `${rule.id} at ${call ?? (step ? `${turn}.${step}` : `task ${task}`)}`;
}
