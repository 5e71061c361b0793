import type { Order } from "../../record/order.ts";
import type { Match } from "../matching/match.ts";
import type { Direction } from "./in-call.ts";
import type { TimelineEvent } from "./timeline-event.ts";

/** An event that matches a clause, or may. */
export interface Mark {
  event: TimelineEvent;
  match: Match;
  /** Where it starts to count, if that is not where it stands. */
  order?: Order;
}

/** The last event that matched `since`, with the highest backward rank of any that did. */
interface Cutoff extends Mark {
  backward: number;
}

/** Stands for every path, where a matcher does not say `same`. */
export const ANY_PATH = "";

/**
 * The events so far that can stand as the other half of a pair, by path. Each question takes constant time. Add, cut
 * and ask in forward order; for `direction: "after"`, in the reverse.
 */
export class Supports {
  /**
   * The support that precedes the most events. `since` may cancel a glob's for just one file, so the latest is kept
   * too.
   */
  readonly #marks = new Map<string, { best: Mark; latest: Mark }>();
  readonly #cutoffs = new Map<string, Cutoff>();
  readonly #sign: number;

  constructor(direction: Direction) {
    this.#sign = direction === "before" ? 1 : -1;
  }

  add(path: string, mark: Mark): void {
    if (this.cutoffOf(path, mark)) return;
    const best = this.#marks.get(path)?.best;
    const stands = best && !this.cutoffOf(path, best) && !this.#precedes(mark, best.order ?? best.event.order);
    this.#marks.set(path, { best: stands ? best : mark, latest: mark });
  }

  /** From now on, only what comes after this event counts for the path. */
  cut(path: string, mark: Mark): void {
    const backward = Math.max(mark.event.order.backward, this.#cutoffs.get(path)?.backward ?? 0);
    this.#cutoffs.set(path, { ...mark, backward });
  }

  /** A support for `subject` on `path`. `keys` are the paths and globs that cover it. */
  find(path: string, keys: string[], subject: TimelineEvent): Mark | undefined {
    return keys
      .flatMap((key) => Object.values(this.#marks.get(key) ?? {}))
      .find((mark) => this.#precedes(mark, subject.order) && !this.cutoffOf(path, mark));
  }

  /** The last event that matched `since` on the path. */
  lastCut(path: string): TimelineEvent | undefined {
    return (this.#cutoffs.get(path) ?? this.#cutoffs.get(ANY_PATH))?.event;
  }

  /** The event that keeps this one from counting for the path, if any does. */
  cutoffOf(path: string, { event }: Pick<Mark, "event">): Mark | undefined {
    if (this.#cutoffs.size === 0) return undefined;
    const { forward, backward } = event.order;
    return [this.#cutoffs.get(path), this.#cutoffs.get(ANY_PATH)].find(
      (cutoff) =>
        cutoff && (backward < cutoff.backward || (event !== cutoff.event && forward <= cutoff.event.order.forward)),
    );
  }

  #precedes({ event, order = event.order }: Mark, second: Order): boolean {
    return this.#sign * order.backward < this.#sign * second.backward;
  }
}
