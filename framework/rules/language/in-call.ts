// Order within one shell command: it is that of the text, and only `A && B` makes B wait on A's success.
import type { Operation } from "../../record/operation.ts";
import type { Action } from "../../record/outline.ts";
import { commandsOf } from "../../record/shell/commands.ts";
import { all, type Match } from "../matching/match.ts";
import { UNATTRIBUTED } from "./call-texts.ts";
import { asksOutcome, type Hit } from "./hits.ts";

export type Direction = "before" | "after";

/** A call as seen from one of its programs. In `npm test && git commit`, if the commit runs, the tests have passed. */
export function asSeenBy(subject: Hit, action: Action): Action {
  const waitsOn = waitedOnBy(subject);
  const operations = action.operations.map((each, index) =>
    index !== subject.index && !each.succeeded && waitsOn(each) ? { ...each, ran: true, succeeded: true } : each,
  );
  return operations.some((each, index) => each !== action.operations[index]) ? { ...action, operations } : action;
}

/** Whether one program of a command stands as the other half of a pair with another. */
export function supportsInCall(offer: Hit, subject: Hit, direction: Direction, action: Action): Match {
  const inOrder = direction === "before" ? comesFirst(offer, subject, action) : comesFirst(subject, offer, action);
  const { operation, matcher, match } = offer;
  if (!inOrder || !operation || direction === "after") return all([inOrder, match]);
  // The model had not seen what a read in the same command printed.
  if (!matcher.command && operation.prints.length > 0) return false;
  return all([inOrder, waitedOnBy(subject)(operation) || (!asksOutcome(matcher) && !action.undecoded), match]);
}

/** The end of a message, for a program that would have been the other half had it stood in another call. */
export function whyNotInCall(offer: Hit, subject: Hit, direction: Direction): string {
  const isEarlier = offer.index < subject.index;
  if (isEarlier !== (direction === "before"))
    return `the one in the same command came ${isEarlier ? "before" : "after"} it`;
  return "it did not wait for the result of the one in the same command";
}

/**
 * Where any of several programs may have made a change, its place is that of all of them, except the one it is paired
 * with.
 */
export function comesFirst(first: Hit, second: Hit, { operations }: Action): Match {
  if (first.index === second.index) return false;
  const placesOf = ({ operation, index }: Hit, other: Hit): number[] => {
    if (!operation?.suspects) return operation?.command ? [index] : [];
    const suspects = new Set(operation.suspects.map(({ command }) => command));
    return operations.flatMap(({ command }, place) => (suspects.has(command) && place !== other.index ? place : []));
  };
  const [early, late] = [placesOf(first, second), placesOf(second, first)];
  if (Math.min(...early) >= Math.max(...late)) return false;
  return Math.max(...early) < Math.min(...late) || UNATTRIBUTED;
}

function waitedOnBy({ operation }: Hit): (earlier: Operation) => boolean {
  const chains = (operation?.suspects ?? (operation ? [operation] : [])).map(
    ({ command }) => new Set([command, ...commandsOf(command?.guard)]),
  );
  return ({ command }) => command !== undefined && chains.every((chain) => chain.has(command));
}
