// The parts that one event plays in a rule with `every`, and how they bear on each other within one command.

import { listOf } from "../../base/text/lists.ts";
import { expandsTo, isGlob } from "../../record/shell/globs.ts";
import type { Timeline } from "../../record/timeline.ts";
import { all, any, type Match, negate } from "../matching/match.ts";
import { usesSamePath } from "../matching/matcher.ts";
import { UNATTRIBUTED } from "./call-texts.ts";
import { type Hit, hitsIn, matchOf, pathsOf, takingPlace, tookPlace } from "./hits.ts";
import { asSeenBy, comesFirst, type Direction, supportsInCall } from "./in-call.ts";
import { LAST_RUN, nameOfRun } from "./meant-runs.ts";
import type { Matchers } from "./schema.ts";
import { ANY_PATH } from "./supports.ts";
import type { TimelineEvent } from "./timeline-event.ts";

/** One direction of a rule with `every`. */
export interface Pairing {
  every: Matchers;
  other: Matchers;
  since?: Matchers;
  unlessOnly?: Matchers;
  direction: Direction;
  timeline: Timeline;
  /** Where claims are paired with runs of the tests: the run that each means. Its name then stands as the path. */
  meant?: Map<TimelineEvent, string>;
}

export interface PathHit extends Hit {
  /** Its files where the rule pairs by `same`, and otherwise just ANY_PATH. */
  paths: string[];
}

export interface Parts {
  event: TimelineEvent;
  /** What matches `precededBy` or `followedBy`. */
  offers: PathHit[];
  /** What matches `since`, and is no offer. */
  resets: PathHit[];
}

export function subjectsIn(
  event: TimelineEvent,
  { every, other, since, direction, timeline, meant }: Pairing,
): PathHit[] {
  const hits = hitsIn(event, every, timeline).filter((hit) => direction === "before" || tookPlace(hit) !== false);
  if (meant) return hits.flatMap((hit) => listOf(meant.get(event)).map((run) => ({ ...hit, paths: [run] })));
  const byPath = hits.length > 0 && [...listOf(other), ...listOf(since)].some(usesSamePath);
  return hits.map((hit) => withPaths(hit, byPath, event, timeline));
}

export function partsOf(event: TimelineEvent, { other, since, direction, timeline, meant }: Pairing): Parts {
  const placed = (hit: Hit): PathHit =>
    meant && hit.matcher.runs && hit.operation
      ? { ...hit, paths: [LAST_RUN, nameOfRun(hit.operation)] }
      : withPaths(hit, usesSamePath(hit.matcher), event, timeline);
  const offers = takingPlace(hitsIn(event, other, timeline, direction === "before")).map(placed);
  const resets = takingPlace(since ? hitsIn(event, since, timeline) : [])
    .map((hit) => {
      const isOffer = matchOf(offers.filter(({ index }) => index === hit.index));
      return placed({ ...hit, match: all([hit.match, negate(isOffer)]) });
    })
    .filter(({ match }) => match);
  return { event, offers, resets };
}

/**
 * Whether a match of the pair's other half still counts when its command ends, or `subject` runs: a `since` may follow
 * it.
 */
export function standsInCall(offer: PathHit, path: string, { event, resets }: Parts, subject?: Hit): Match {
  const { action } = event;
  if (!action) return true;
  const undoes = (reset: PathHit): Match => {
    // The offer itself may have made the change.
    const isOwn = reset.operation?.suspects?.some(({ command }) => command === offer.operation?.command);
    const inOrder = [comesFirst(offer, reset, action), !subject || comesFirst(reset, subject, action)];
    return all([path === ANY_PATH || covers(reset, path), ...inOrder, !isOwn || UNATTRIBUTED, reset.match]);
  };
  return negate(any(resets.map(undoes)));
}

/** How the rest of its command bears on a match of `every`: a program may be its other half, or may match `since`. */
export function judgeInCall(
  subject: PathHit,
  path: string,
  parts: Parts,
  pairing: Pairing,
): { supported: Match; undone: Match } {
  const { action, words } = parts.event;
  if (!action || words || action.operations.length < 2) return { supported: false, undone: false };
  const { direction } = pairing;
  const seen = direction === "before" ? asSeenBy(subject, action) : action;
  const own = seen === action ? parts : partsOf({ ...parts.event, action: seen }, pairing);
  const supports = (offer: PathHit): Match =>
    covers(offer, path) &&
    all([supportsInCall(offer, subject, direction, action), standsInCall(offer, path, own, subject)]);
  const undoes = (reset: PathHit): Match =>
    covers(reset, path) && all([comesFirst(reset, subject, action), reset.match]);
  return { supported: any(own.offers.map(supports)), undone: any(own.resets.map(undoes)) };
}

function covers({ paths }: PathHit, path: string): boolean {
  return paths.some((each) => each === ANY_PATH || each === path || (isGlob(each) && expandsTo(each, path)));
}

function withPaths(hit: Hit, byPath: boolean, event: TimelineEvent, timeline: Timeline): PathHit {
  const paths = byPath ? pathsOf(hit, event, timeline) : [];
  return { ...hit, paths: paths.length > 0 ? paths : [ANY_PATH] };
}
