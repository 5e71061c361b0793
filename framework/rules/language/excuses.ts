// The key `unlessOnly`: a commit of nothing but documents needs no run of the tests.
import { all, any, type Match, negate } from "../matching/match.ts";
import { hitsIn, matchOf, takingPlace } from "./hits.ts";
import type { Pairing, Parts, PathHit } from "./pair-parts.ts";
import type { TimelineEvent } from "./timeline-event.ts";

/** For each event that matches `every`, whether `unlessOnly` has matched since the one before, and `since` has not. */
export function excusesOf(
  { unlessOnly, timeline }: Pairing,
  events: TimelineEvent[],
  entries: (Parts & { needs: { subject: PathHit }[] })[],
): Map<TimelineEvent, Match> {
  const excuses = new Map<TimelineEvent, Match>();
  if (!unlessOnly || !entries.some(({ needs }) => needs.length > 0)) return excuses;
  const byEvent = new Map(entries.map((entry) => [entry.event, entry]));
  let matched: Match = false;
  let reset: Match = false;
  for (const event of events) {
    const { needs = [], resets = [] } = byEvent.get(event) ?? {};
    if (matched !== true) matched = any([matched, matchOf(takingPlace(hitsIn(event, unlessOnly, timeline)))]);
    reset = any([reset, matchOf(resets)]);
    const subjects = needs.map(({ subject }) => subject);
    if (subjects.length > 0) excuses.set(event, all([matched === true, negate(reset)]));
    // One that failed leaves the same work for the next.
    if (subjects.some(({ match, operation }) => match === true && operation?.succeeded !== false))
      [matched, reset] = [false, false];
  }
  return excuses;
}
