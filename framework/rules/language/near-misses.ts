import { countWhile, groupBy, listOf } from "../../base/text/lists.ts";
import { isBefore } from "../../record/order.ts";
import type { Task } from "../../record/outline.ts";
import type { Timeline } from "../../record/timeline.ts";
import { usesSamePath } from "../matching/matcher.ts";
import { matchesUser, WORD_KEYS } from "./clauses.ts";
import { describeEvent } from "./describe.ts";
import { type Hit, hitsIn, pathsOf, takingPlace } from "./hits.ts";
import type { Direction } from "./in-call.ts";
import type { Matcher, Matchers } from "./schema.ts";
import type { TimelineEvent } from "./timeline-event.ts";

interface Miss {
  event: TimelineEvent;
  hit: Hit;
  key: string;
}

/** One way to miss: the events that match once so much is overlooked. */
interface Level {
  matchers: Matcher[];
  /** What is wrong with them, as the end of a sentence. Absent for events that match, and are only in the wrong place. */
  fault?: string;
  misses?: Map<string, Miss[]>;
}

export interface MissQuery {
  /** Absent for the whole session. */
  task?: Task;
  path?: string;
  /** The event that lacks its other half. Without one, the latest miss is the nearest. */
  subject?: TimelineEvent;
  /** The side of the subject on which its other half belongs. */
  direction?: Direction;
  /** What is wrong with an event that does match. */
  misplaced?: (event: TimelineEvent) => string;
}

type Try = [Level, MissQuery];

export interface NearMiss {
  event: TimelineEvent;
  /** What it was, and why it does not count. */
  words: string;
  /** It was what the rule asks for, and went wrong. Any other miss is only a hint, and caused nothing. */
  isCause: boolean;
}

const NOT_DONE = "failed or was refused";
const WRONG_OUTCOME = "had another outcome";
/** The keys that only narrow a matcher down, in the order in which they are overlooked. */
const DETAILS: [keyof Matcher, string][] = [
  ["ok", WRONG_OUTCOME],
  ["refused", WRONG_OUTCOME],
  ["stashed", "ran while the work was stashed"],
  ["output", "returned something else"],
  ["not", "fell under the rule's exceptions"],
  ["input", "had other arguments"],
  ["agent", "came from another agent"],
];

/** Finds the event that came closest to matching. Each way to miss takes one pass, and only once it is asked for. */
export class NearMisses {
  readonly #events: TimelineEvent[];
  readonly #timeline: Timeline;
  readonly #exact: Level;
  readonly #close: Level[];
  readonly #alike: Level;

  constructor(wanted: Matchers, events: TimelineEvent[], timeline: Timeline) {
    this.#events = events;
    this.#timeline = timeline;
    let matchers = listOf(wanted);
    this.#exact = { matchers };
    this.#close = [{ matchers, fault: NOT_DONE }];
    for (const [key, fault] of DETAILS) {
      if (matchers.every((matcher) => matcher[key] === undefined)) continue;
      matchers = matchers.map((matcher) => without(key, matcher));
      this.#close.push({ matchers, fault });
    }
    this.#alike = { matchers: matchers.map(loosened), fault: "did not count as one" };
  }

  /** Absent when no event is at all alike. With `after`, only an attempt that came between it and the subject counts. */
  find(query: MissQuery, after?: TimelineEvent): NearMiss | undefined {
    const near = [this.#exact, ...this.#close].map((level): Try => [level, query]);
    const far: Try[] = [
      [this.#exact, { ...query, task: undefined }],
      [this.#alike, query],
    ];
    // What the user said this time tells more than an old order.
    if (this.#exact.matchers.every(matchesUser)) far.reverse();
    for (const [level, where] of after ? near : [...near, ...far]) {
      const miss = level.fault || query.misplaced ? this.#nearest(level, where) : undefined;
      if (!miss || (after && !isBetween(after, miss.event, query.subject))) continue;
      const { event, hit } = miss;
      const what = describeEvent(event, this.#timeline.root, hit);
      const fault = this.#faultOf(miss, level) ?? query.misplaced?.(event);
      return { event, words: `${what} ${fault}`, isCause: level.fault === NOT_DONE || level.fault === WRONG_OUTCOME };
    }
    return undefined;
  }

  #faultOf({ event, hit: { matcher, operation } }: Miss, { fault }: Level): string | undefined {
    if (fault !== NOT_DONE && fault !== WRONG_OUTCOME) return fault;
    if (event.action?.call.status === "refused") return "was refused";
    if (fault === NOT_DONE) return operation?.ran === false ? "did not get that far" : "failed";
    if (!this.#exact.matchers.every(({ ok }) => ok)) return fault;
    if (!matcher.runs) return "failed";
    return operation?.succeeded ? "ran no test" : "did not pass";
  }

  #nearest(level: Level, { task, path = "", subject, direction }: MissQuery): Miss | undefined {
    level.misses ??= groupBy(this.#missesAt(level), ({ key }) => key);
    const rank = subject?.order.forward ?? Number.POSITIVE_INFINITY;
    const near = [...new Set([path, ""])].flatMap((each) => {
      const misses = level.misses?.get(`${task?.number ?? ""} ${each}`) ?? [];
      const earlier = countWhile(misses, ({ event }) => event.order.forward < rank);
      // In another task, what is also on the wrong side is no near miss.
      const side = task === undefined ? direction : undefined;
      return misses.slice(Math.max(earlier - (side === "after" ? 0 : 1), 0), earlier + (side === "before" ? 0 : 2));
    });
    return near.find(({ event }) => event !== subject);
  }

  #missesAt(level: Level): Miss[] {
    const isExact = level === this.#exact;
    const isMiss = (event: TimelineEvent): boolean =>
      isExact || takingPlace(hitsIn(event, this.#exact.matchers, this.#timeline)).length === 0;
    return this.#events.flatMap((event) => {
      const hits = hitsIn(event, level.matchers, this.#timeline);
      const sure = (isExact ? takingPlace(hits) : hits).filter(({ match }) => match === true);
      if (sure.length === 0 || !isMiss(event)) return [];
      const byPath = new Map(
        sure.flatMap((hit) =>
          (usesSamePath(hit.matcher) ? pathsOf(hit, event, this.#timeline) : [""]).map((path) => [path, hit] as const),
        ),
      );
      return [...byPath].flatMap(([path, hit]) =>
        [event.within.task.number, ""].map((scope) => ({ event, hit, key: `${scope} ${path}` })),
      );
    });
  }
}

function isBetween(start: TimelineEvent, event: TimelineEvent, end: TimelineEvent | undefined): boolean {
  return start.order.forward < event.order.forward && !(end && isBefore(end, event));
}

/** A matcher without one of its keys, unless it would then match any call. */
function without(key: keyof Matcher, matcher: Matcher): Matcher {
  const { [key]: _, ...rest } = matcher;
  return Object.keys(rest).length > 0 ? rest : matcher;
}

/** What is of the same kind: the same program, any skill or sub-agent, any words of the same speaker, any file. */
function loosened(matcher: Matcher): Matcher {
  const { command, skill, subagent, tool, changes, path } = matcher;
  const said = WORD_KEYS.find((key) => matcher[key] !== undefined);
  if (said) return { [matchesUser(matcher) ? "userSays" : said === "claims" ? "says" : said]: true };
  if (matcher.hook) return { hook: true };
  if (skill) return { skill: "*" };
  if (subagent) return { tool: "task" };
  if (usesSamePath(matcher)) return { path: "same" };
  if (changes ?? path) return { ...(tool && { tool }), [changes ? "changes" : "path"]: "**" };
  const programs = listOf(command).flatMap(
    (each) => /^\^?([\w./-]+) /.exec(typeof each === "string" ? each : each.regex)?.[1] ?? [],
  );
  if (programs.length > 0) return { command: programs.map((program) => `${program} *`) };
  return tool && !command ? { tool: listOf(tool).map((name) => name.replace(/_.*/, "_*")) } : matcher;
}
