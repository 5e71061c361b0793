import { listOf } from "../../base/text/lists.ts";
import { remembered } from "../../base/text/remember.ts";
import type { Operation } from "../../record/operation.ts";
import type { Action, Outline } from "../../record/outline.ts";
import type { Timeline } from "../../record/timeline.ts";
import { namesAnyTool, SHELL_TOOL } from "../../record/tools.ts";
import { mayHide, screenFor } from "../matching/hints.ts";
import { all, any, type Match, negate } from "../matching/match.ts";
import { type MatchConditions, madeBy, matchedPaths, matches, usesSamePath } from "../matching/matcher.ts";
import { flatten, matchesWords, TEXT_KEYS } from "./clauses.ts";
import { eventsOf } from "./events.ts";
import { matchHook } from "./hook-events.ts";
import { matchesMeaning } from "./meanings.ts";
import type { Matcher, Matchers } from "./schema.ts";
import { containsText } from "./text-patterns.ts";
import type { TimelineEvent } from "./timeline-event.ts";

/** Words, or one operation of a call, that match or may match. */
export interface Hit {
  /** Which of a list of matchers it was. */
  matcher: Matcher;
  operation?: Operation;
  /** The operation's place in its call. */
  index: number;
  match: Match;
}

/** Each matcher, with what it is about. Reading that from its keys for every event would take most of a rule's time. */
const sorted = remembered((matchers: Matchers) =>
  listOf(matchers).map((matcher) => ({
    matcher,
    about: matcher.hook !== undefined ? "hook" : matchesWords(matcher) ? "words" : "call",
    mayMatch: screenFor(matcher),
  })),
);

/** What matches in an event. An attempt counts. An attached file counts as a read only where `attached` says so, and always as the skill that it is. */
export function hitsIn(event: TimelineEvent, matchers: Matchers, timeline: Timeline, attached: boolean = false): Hit[] {
  const hits: Hit[] = [];
  const { action, words, hook } = event;
  for (const { matcher, about, mayMatch } of sorted(matchers)) {
    if (about === "hook") {
      const matchesCall = (keys: Matcher): Match => action !== undefined && matchOf(hitsInCall(action, keys, timeline));
      const match = matchHook(matcher, event, timeline, matchesCall);
      if (match) hits.push({ matcher, index: 0, match });
      continue;
    }
    if (hook || (about === "words") !== (words !== undefined)) continue;
    if (words || !action) {
      const match = matchWords(matcher, event, timeline);
      if (match) hits.push({ matcher, index: 0, match });
    } else if (!event.attached || (matcher.skill ?? (attached && matcher.tool))) {
      if (action.undecoded || action.operations.some(mayMatch)) hits.push(...hitsInCall(action, matcher, timeline));
    }
  }
  return hits;
}

/** The first event that certainly matches. Its `within` and `step` say where it lies. */
export function firstMatch(matchers: Matchers, outline: Outline, timeline: Timeline): TimelineEvent | undefined {
  return eventsOf(outline, timeline.root).find((event) => matchOf(hitsIn(event, matchers, timeline)) === true);
}

export function matchOf(hits: Hit[]): Match {
  return hits.length > 0 && any(hits.map(({ match }) => match));
}

/** The hits that were more than an attempt. */
export function takingPlace(hits: Hit[]): Hit[] {
  if (hits.length === 0) return hits;
  return hits.map((hit) => ({ ...hit, match: all([hit.match, tookPlace(hit)]) })).filter(({ match }) => match);
}

/** The real paths by which a hit answers to its matcher, for pairing calls under `same`. */
export function pathsOf({ matcher, operation }: Hit, { action }: TimelineEvent, timeline: Timeline): string[] {
  return operation && action ? matchedPaths(matcher, { action, operation, timeline }) : [];
}

export function asksOutcome(matcher: Matcher): boolean {
  return flatten(matcher).some(({ ok }) => ok !== undefined);
}

function hitsInCall(action: Action, matcher: MatchConditions, timeline: Timeline): Hit[] {
  const { operations, undecoded, call } = action;
  const hits: Hit[] = [];
  if (call.undecoded && !matcher.asCalled && !mayHide(matcher, action, timeline)) return hits;
  const mayMatch = screenFor(matcher);
  for (const [index, operation] of operations.entries()) {
    if (!call.undecoded && !mayMatch(operation)) continue;
    const match = matches(matcher, { action, operation, timeline });
    if (match) hits.push({ matcher, operation, index, match });
  }
  if (matcher.asCalled || !undecoded || call.undecoded || hits.length > 0) return hits;
  // What the parser could not follow might have been anything that a shell can do.
  const couldBeShell = !matcher.subagent && (!matcher.tool || namesAnyTool(matcher.tool, [SHELL_TOOL]));
  const isOpen = couldBeShell && madeBy(matcher.agent, action.within) && mayHide(matcher, action, timeline);
  return isOpen ? [{ matcher, operation: operations[0], index: 0, match: undecoded }] : [];
}

function matchWords(matcher: Matcher, event: TimelineEvent, timeline: Timeline): Match {
  for (const key of TEXT_KEYS) {
    const [pattern, text] = [matcher[key], event.words?.[key]];
    if (pattern !== undefined && (text === undefined || !containsText(text, pattern))) return false;
  }
  const meaning = matchesMeaning(matcher, event);
  if (meaning === false) return false;
  const { says, asks, userSays, approves, orders, forbids, claims, agent, not, ...ofCall } = matcher;
  const { action, within } = event;
  return all([
    madeBy(agent, within),
    meaning,
    Object.keys(ofCall).length === 0 || (action !== undefined && matchOf(hitsInCall(action, ofCall, timeline))),
    negate(any(listOf(not).map((other) => matchWords(other, event, timeline)))),
  ]);
}

/** A refused call counts only under `refused: true`, and a file tool that failed read or changed nothing. A failed command did run. */
export function tookPlace({ operation, matcher }: Hit): Match {
  if (!operation || matcher.refused) return true;
  const { ran, succeeded, command, prints, changes, opaque } = operation;
  if (ran === false && matcher.ok === false) return false;
  if (matcher.ok !== undefined || (matcher.changes && changes.some(({ seen }) => seen))) return true;
  if (ran === undefined) return "the record does not show whether it ran";
  if (ran && operation.printedSome && usesSamePath(matcher)) return true;
  if (ran && command && matcher.changes && !succeeded) {
    const unseen = changes.some(({ seen }) => seen === false);
    if (succeeded === false && unseen && !opaque) return false;
    if (succeeded === false || unseen) return "the record does not show that the command made its change";
  }
  return (
    ran && (succeeded !== false || (command !== undefined && (prints.length === 0 || matcher.command !== undefined)))
  );
}
