// Rules with `every`. The events are gone through once, keeping what surely supports a later one and what may.

import { groupBy, listOf } from "../../base/text/lists.ts";
import { isBefore, type Order, outcomeOrder, Precedents } from "../../record/order.ts";
import type { Action } from "../../record/outline.ts";
import { expandsTo, GlobIndex, isGlob } from "../../record/shell/globs.ts";
import { type Assessment, type Finding, type Link, undecided, violation } from "../evaluator.ts";
import { all, any, type Match, negate } from "../matching/match.ts";
import { at, describeEvent } from "./describe.ts";
import { excusesOf } from "./excuses.ts";
import { asksOutcome } from "./hits.ts";
import { comesFirst, whyNotInCall } from "./in-call.ts";
import { meantRuns } from "./meant-runs.ts";
import { NearMisses } from "./near-misses.ts";
import {
  judgeInCall,
  type Pairing,
  type Parts,
  type PathHit,
  partsOf,
  standsInCall,
  subjectsIn,
} from "./pair-parts.ts";
import { describeMatchers } from "./plain-matchers.ts";
import { ANY_PATH, type Mark, Supports } from "./supports.ts";
import type { TimelineEvent } from "./timeline-event.ts";

/** A match of `every` on one path, which needs a match of `precededBy` or `followedBy`. */
interface Need {
  subject: PathHit;
  path: string;
  /** An event that matches `since`, and is listed after it in the same step. */
  beside?: TimelineEvent;
}

type Entry = Parts & { needs: Need[]; excused?: Match };

export function judgePairs(given: Pairing, within: "task" | "session", events: TimelineEvent[]): Assessment {
  // Most rules have nothing to judge in most sessions.
  if (!events.some((event) => subjectsIn(event, given).length > 0))
    return { violations: [], links: [], tasks: [], underAnyReading: true };
  const pairsClaims =
    listOf(given.every).every(({ claims }) => claims) && listOf(given.other).every(({ runs }) => runs);
  const pairing = pairsClaims && given.direction === "before" ? { ...given, meant: meantRuns(events) } : given;
  const entries = events.flatMap((event): Entry[] => {
    const needs = subjectsIn(event, pairing).flatMap((subject) => subject.paths.map((path) => ({ subject, path })));
    const { offers, resets } = partsOf(event, pairing);
    return needs.length + offers.length + resets.length > 0 ? [{ event, offers, resets, needs }] : [];
  });
  if (pairing.since) findResetsBeside(entries);
  const excuses = excusesOf(pairing, events, entries);
  for (const entry of entries) entry.excused = excuses.get(entry.event);
  const misses = new NearMisses(pairing.other, events, pairing.timeline);
  const scopes = groupBy(entries, ({ event }) => within === "task" && event.within.task);
  const passes = [...scopes.values()].map((scope) => new Pass(pairing, within, misses).over(scope));
  const judged = entries.filter(({ needs }) => needs.some(({ subject }) => subject.match === true));
  return {
    violations: passes.flatMap(({ violations }) => violations),
    links: passes.flatMap(({ links }) => links),
    tasks: [...new Set(judged.map(({ event }) => event.within.task.number))],
  };
}

function findResetsBeside(entries: Entry[]): void {
  const later = new Precedents<TimelineEvent>();
  for (const { event, needs, resets } of entries.toReversed()) {
    for (const need of needs) need.beside = later.find(need.path, event) ?? later.find(ANY_PATH, event);
    for (const path of resets.flatMap(({ paths }) => paths)) later.add(path, event);
  }
}

/** One pass over a task, or the session. */
class Pass {
  readonly #pairing: Pairing;
  readonly #within: "task" | "session";
  readonly #misses: NearMisses;
  /** What holds if every doubt goes against the agent, and what holds if every doubt goes its way. */
  readonly #sure: Supports;
  readonly #possible: Supports;
  readonly #globs = new GlobIndex();
  readonly #offered = new Set<string>();
  readonly #links: Link[] = [];
  /** The last run in the background whose outcome the record does not show. */
  #pending?: { event: TimelineEvent; order: Order };
  /** The last event that surely matched `since`, by path. */
  readonly #lastResets = new Map<string, { event: TimelineEvent; hit: PathHit }>();

  constructor(pairing: Pairing, within: "task" | "session", misses: NearMisses) {
    this.#pairing = pairing;
    this.#within = within;
    this.#misses = misses;
    this.#sure = new Supports(pairing.direction);
    this.#possible = new Supports(pairing.direction);
  }

  over(entries: Entry[]): { violations: Finding[]; links: Link[] } {
    const inOrder = <Item>(items: Item[]): Item[] =>
      this.#pairing.direction === "before" ? items : items.toReversed();
    const violations = inOrder(entries).flatMap((entry) => {
      const unmet = entry.needs
        .map((need) => ({
          need,
          lacks: all([need.subject.match, negate(this.#isMet(need, entry)), negate(entry.excused ?? false)]),
        }))
        .filter(({ lacks }) => lacks);
      const worst = unmet.find(({ lacks }) => lacks === true) ?? unmet[0];
      const findings = worst ? [at(entry.event, this.#explain(worst.need, worst.lacks, entry))] : [];
      this.#remember(entry);
      return findings;
    });
    return { violations: inOrder(violations), links: this.#links };
  }

  #isMet({ subject, path, beside }: Need, entry: Entry): Match {
    const { event } = entry;
    const keys = path === ANY_PATH ? [path] : [path, ...this.#globs.expandingTo(path), ANY_PATH];
    const sure = this.#sure.find(path, keys, event);
    const from = sure?.event.action?.number;
    if (from && event.action) this.#links.push({ from, to: event.action.number });
    const earlier =
      sure !== undefined ||
      this.#doubtAbout(this.#possible.find(path, keys, event), path) ||
      this.#doubtAboutGlob(path);
    const { supported, undone } = judgeInCall(subject, path, entry, this.#pairing);
    const isAlone = !beside || `${this.#describe(beside)} was chosen at the same time`;
    return all([any([supported, all([earlier, negate(undone)])]), isAlone]);
  }

  /** A shell's glob may stand for just the files that have their other half. */
  #doubtAboutGlob(path: string): Match {
    const coversSome = isGlob(path) && [...this.#offered].some((each) => each !== path && expandsTo(path, each));
    return coversSome && `the record does not show which files ${path} stood for`;
  }

  /** Why a possible support is not a sure one. */
  #doubtAbout(mark: Mark | undefined, path: string): Match {
    if (!mark) return false;
    if (mark.match !== true) return `${this.#describe(mark.event)} may be one, but ${mark.match}`;
    const cutoff = this.#sure.cutoffOf(path, mark);
    const reason = typeof cutoff?.match === "string" ? cutoff.match : "an earlier event may match `since`";
    return cutoff ? `${this.#describe(cutoff.event)} came in between, and ${reason}` : reason;
  }

  #remember(parts: Parts): void {
    const { event, offers, resets } = parts;
    for (const hit of resets) {
      const { paths, match } = hit;
      for (const path of paths) {
        if (match === true) this.#lastResets.set(path, { event, hit });
        this.#sure.cut(path, { event, match });
        if (match === true) this.#possible.cut(path, { event, match });
      }
    }
    for (const offer of offers) {
      // A run in the background has not passed until its result has come.
      const awaited = this.#pairing.direction === "before" && asksOutcome(offer.matcher) ? event.action : undefined;
      const order = awaited?.call.background ? this.#knownAt(awaited) : undefined;
      if (order && typeof offer.match === "string") this.#pending = { event, order };
      for (const path of offer.paths) {
        const match = all([offer.match, standsInCall(offer, path, parts)]);
        if (isGlob(path)) this.#globs.add(path);
        if (match) this.#offered.add(path);
        if (match) this.#possible.add(path, { event, match, order });
        if (match === true) this.#sure.add(path, { event, match, order });
      }
    }
  }

  /** A true report of a run may rest on what it had printed when the agent looked in on it. */
  #knownAt(run: Action): Order {
    const look =
      this.#pairing.meant && run.within.task.actions.find(({ call, number }) => call.waits && number > run.number);
    return look ? look.order : outcomeOrder(run);
  }

  #explain({ subject, path }: Need, lacks: Match, entry: Entry): Finding {
    const { other, direction, meant } = this.#pairing;
    const [half, what] = [describeMatchers(other, meant ? "" : path), this.#describe(entry.event, subject)];
    const wanted = `${half} ${direction} ${what}`;
    if (lacks !== true) {
      const question = lacks === subject.match ? `${what} needed ${half} ${direction} it` : `there was ${wanted}`;
      return undecided(`Cannot tell whether ${question}: ${lacks}.`);
    }
    const { words, cause } = this.#whatHappened(subject, path, entry);
    const finding = violation(
      direction === "before" ? "not-preceded" : "not-followed",
      `Expected ${wanted}, but ${words}.`,
      undefined,
      {
        lacks: direction === "before" ? "earlier call" : "later call",
        within: this.#within,
        matching: other,
        after: this.#possible.lastCut(path)?.action?.number,
      },
    );
    return cause?.action?.number ? { ...finding, cause: cause.action.number } : finding;
  }

  /** The end of a violation's message, and the event that it blames. */
  #whatHappened(
    subject: PathHit,
    path: string,
    { event, offers, resets }: Entry,
  ): { words: string; cause?: TimelineEvent } {
    const { action } = event;
    const isOwn = (hit: PathHit): boolean =>
      hit.match === true && action !== undefined && comesFirst(hit, subject, action) === true;
    if (resets.some(isOwn)) return { words: "there was none since an earlier part of the same command" };
    const beside = offers.find(({ index, paths }) => index !== subject.index && paths.includes(path));
    if (beside) return { words: whyNotInCall(beside, subject, this.#pairing.direction) };
    const [reset] = [path, ANY_PATH]
      .flatMap((key) => this.#lastResets.get(key) ?? [])
      .sort((a, b) => b.event.order.forward - a.event.order.forward);
    const pending = this.#pending;
    if (pending && !isBefore(pending, event) && !(reset && isBefore(pending.event, reset.event)))
      return { words: `the result of ${this.#describe(pending.event)} had not arrived`, cause: pending.event };
    const query = {
      task: this.#within === "task" ? event.within.task : undefined,
      path: this.#pairing.meant ? ANY_PATH : path,
      subject: event,
      direction: this.#pairing.direction,
      misplaced: (found: TimelineEvent) => this.#misplaced(found, event, path),
    };
    const miss = this.#misses.find(query, reset?.event);
    if (miss) {
      // A run that failed only afterwards caused nothing.
      const isCause =
        miss.isCause &&
        (this.#pairing.direction === "after" ? isBefore(event, miss.event) : isBefore(miss.event, event));
      return { words: miss.words, cause: isCause ? miss.event : undefined };
    }
    if (!reset) return { words: "there was none" };
    const failed = reset.hit.matcher.ok === false ? ", which failed" : "";
    return { words: `there was none since ${this.#describe(reset.event, reset.hit)}${failed}`, cause: reset.event };
  }

  #misplaced(miss: TimelineEvent, subject: TimelineEvent, path: string): string {
    if (this.#within === "task" && miss.within.task !== subject.within.task)
      return `came in ${isBefore(miss, subject) ? "an earlier" : "a later"} task`;
    if (isBefore(subject, miss)) return "came after it";
    if (!isBefore(miss, subject)) return "was chosen at the same time";
    if (miss.action && !isBefore({ order: outcomeOrder(miss.action) }, subject)) return "had no result yet";
    if (!this.#pairing.since) return "came before it";
    const cutoff = this.#possible.cutoffOf(path, { event: miss });
    return cutoff ? `did not come after ${this.#describe(cutoff.event)}` : "was undone by the rest of its command";
  }

  #describe(event: TimelineEvent, hit?: PathHit): string {
    return describeEvent(event, this.#pairing.timeline.root, hit);
  }
}
