// Rules with `every`. The events are gone through once, keeping what surely supports a later one and what may.
import { groupBy } from "../../base/text/lists.ts";
import { isBefore, outcomeOrder, Precedents } from "../../record/order.ts";
import { GlobIndex, isGlob } from "../../record/shell/globs.ts";
import { type Assessment, type Finding, type Link, undecided, violation } from "../evaluator.ts";
import { all, any, type Match, negate } from "../matching/match.ts";
import { at, describeEvent, describeMatchers, nounFor } from "./describe.ts";
import type { TimelineEvent } from "./events.ts";
import { asksOutcome } from "./hits.ts";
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
import { ANY_PATH, type Mark, Supports } from "./supports.ts";

/** A match of `every` on one path, which needs a match of `precededBy` or `followedBy`. */
interface Need {
  subject: PathHit;
  path: string;
  /** An event that matches `since`, and is listed after it in the same step. */
  beside?: TimelineEvent;
}

type Entry = Parts & { needs: Need[] };

export function judgePairs(pairing: Pairing, within: "task" | "session", events: TimelineEvent[]): Assessment {
  const entries = events.flatMap((event): Entry[] => {
    const needs = subjectsIn(event, pairing).flatMap((subject) => subject.paths.map((path) => ({ subject, path })));
    const { offers, resets } = partsOf(event, pairing);
    return needs.length + offers.length + resets.length > 0 ? [{ event, offers, resets, needs }] : [];
  });
  if (pairing.since) findResetsBeside(entries);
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
  readonly #links: Link[] = [];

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
        .map((need) => ({ need, lacks: all([need.subject.match, negate(this.#isMet(need, entry))]) }))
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
    const earlier = sure !== undefined || this.#doubtAbout(this.#possible.find(path, keys, event), path);
    const { supported, undone } = judgeInCall(subject, path, entry, this.#pairing);
    const isAlone = !beside || `${this.#describe(beside)} was chosen at the same time`;
    return all([any([supported, all([earlier, negate(undone)])]), isAlone]);
  }

  /** Why a possible support is not a sure one. */
  #doubtAbout(mark: Mark | undefined, path: string): Match {
    if (mark?.match !== true) return mark?.match ?? false;
    const cutoff = this.#sure.cutoffOf(path, mark);
    const reason = typeof cutoff?.match === "string" ? cutoff.match : "an earlier event may match `since`";
    return cutoff ? `${this.#describe(cutoff.event)} came in between, and ${reason}` : reason;
  }

  #remember(parts: Parts): void {
    const { event, offers, resets } = parts;
    for (const { paths, match } of resets) {
      for (const path of paths) {
        this.#sure.cut(path, { event, match });
        if (match === true) this.#possible.cut(path, { event, match });
      }
    }
    for (const offer of offers) {
      // A run in the background has not passed until its result has come.
      const awaited = this.#pairing.direction === "before" && asksOutcome(offer.matcher) ? event.action : undefined;
      const order = awaited?.call.background ? outcomeOrder(awaited) : undefined;
      for (const path of offer.paths) {
        const match = all([offer.match, standsInCall(offer, path, parts)]);
        if (isGlob(path)) this.#globs.add(path);
        if (match) this.#possible.add(path, { event, match, order });
        if (match === true) this.#sure.add(path, { event, match, order });
      }
    }
  }

  #explain(need: Need, lacks: Match, entry: Entry): Finding {
    const { other, since, direction } = this.#pairing;
    const { subject, path } = need;
    const { event, offers } = entry;
    const last = since ? `, since the last ${describeMatchers(since)}` : "";
    const wanted = `${describeMatchers(other)}${path && ` on ${path}`} ${direction} ${this.#describe(event, subject)}${last}`;
    if (lacks !== true) return undecided(`Cannot tell whether there was ${wanted}: ${lacks}.`);
    const miss = offers.some(({ index, paths }) => index !== subject.index && paths.includes(path))
      ? " The nearest miss is in the same command, where its order or a `;` keeps it from counting."
      : this.#misses.describe({
          task: this.#within === "task" ? event.within.task : undefined,
          path,
          subject: event,
          misplaced: (found) => this.#misplaced(found, event, path),
        });
    return violation(
      direction === "before" ? "not-preceded" : "not-followed",
      `Expected ${wanted}, but the ${this.#within} has no such ${nounFor(other)} ${direction} it.${miss}`,
      undefined,
      {
        lacks: direction === "before" ? "earlier call" : "later call",
        within: this.#within,
        matching: other,
        after: this.#possible.lastCut(path)?.action?.number,
      },
    );
  }

  #misplaced(miss: TimelineEvent, subject: TimelineEvent, path: string): string {
    if (this.#within === "task" && miss.within.task !== subject.within.task) return "which lies in another task";
    if (isBefore(subject, miss)) return "which came after it";
    if (!isBefore(miss, subject)) return "which was chosen at the same time";
    if (miss.action && !isBefore({ order: outcomeOrder(miss.action) }, subject)) return "whose result had not arrived";
    if (!this.#pairing.since) return "which came before it";
    const cutoff = this.#possible.cutoffOf(path, { event: miss });
    return cutoff ? `which did not come after ${this.#describe(cutoff.event)}` : "which the rest of a command undid";
  }

  #describe(event: TimelineEvent, hit?: PathHit): string {
    return describeEvent(event, this.#pairing.timeline.root, hit);
  }
}
