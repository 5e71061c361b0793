// Puts the steps of sub-agents that work in the background among the other agents' steps, by their times.
import type { Session, Step } from "./timeline.ts";

/** Which of two steps that ran at the same time is taken to come first. */
export type OverlapOrder = "earlier first" | "later first";

/** Yields each of an agent's steps, and places it when it is resumed. */
export type Walk<Result = unknown> = Generator<Step, Result, void>;

interface Span {
  start: number;
  end: number;
}

/** A sub-agent at work, and its next step. */
interface Job {
  walk: Walk;
  span?: Span;
}

export class BackgroundWork {
  /** Whether some two steps ran at the same time. */
  overlapped = false;
  readonly #overlaps: OverlapOrder;
  readonly #jobs = new Set<Job>();
  /** When the next step of the same session ran. */
  readonly #following = new Map<Session, Map<Step, Span | undefined>>();

  constructor(overlaps: OverlapOrder) {
    this.#overlaps = overlaps;
  }

  /** Places all of a walk's steps, each after the background work that came before it. */
  finish<Result>(walk: Walk<Result>): Result {
    for (;;) {
      const { done, value } = walk.next();
      if (done) return value;
      this.catchUp([value]);
    }
  }

  /** Places a sub-agent's steps up to its parent's next one, and keeps the rest. Returns nothing if any are left. */
  start<Result>(walk: Walk<Result>, parent: Session, from: Step): Result | undefined {
    const limit = this.#spanAfter(parent, from);
    for (;;) {
      const { done, value } = walk.next();
      if (done) return value;
      const span = spanOf(value);
      if (limit && !this.#precedes(span, limit)) {
        this.#jobs.add({ walk, span });
        return undefined;
      }
      this.catchUp([value]);
    }
  }

  /** Places the background work that came before these steps. */
  catchUp(steps: Step[]): void {
    const limit = this.#jobs.size > 0 && steps.map(spanOf).find(Boolean);
    if (limit) this.#placeBefore(limit);
  }

  placeRest(): void {
    this.#placeBefore({ start: Number.POSITIVE_INFINITY, end: Number.POSITIVE_INFINITY });
  }

  #placeBefore(limit: Span): void {
    for (;;) {
      const due = [...this.#jobs].filter(({ span }) => this.#precedes(span, limit));
      if (due.length === 0) return;
      const job = due.reduce((first, each) => (!each.span || this.#precedes(first.span, each.span) ? first : each));
      // Its step may start sub-agents of its own, which catch up in turn.
      this.#jobs.delete(job);
      const { done, value } = job.walk.next();
      if (!done) this.#jobs.add({ walk: job.walk, span: spanOf(value) });
    }
  }

  /** A step with no time stays with the one before it. */
  #precedes(one: Span | undefined, other: Span): boolean {
    if (!one) return true;
    const overlaps = one.start < other.end && other.start < one.end;
    this.overlapped ||= overlaps;
    const startsFirst = one.start <= other.start;
    return overlaps && this.#overlaps === "later first" ? !startsFirst : startsFirst;
  }

  #spanAfter(session: Session, step: Step): Span | undefined {
    if (!this.#following.has(session)) {
      const following = new Map<Step, Span | undefined>();
      let next: Span | undefined;
      for (const each of session.turns.flatMap(({ steps }) => steps).reverse()) {
        following.set(each, next);
        next = spanOf(each) ?? next;
      }
      this.#following.set(session, following);
    }
    return this.#following.get(session)?.get(step);
  }
}

/** When a step's calls ran or, if it has none, when it was said. One that only waits has no place of its own. */
function spanOf({ calls, startedAt }: Step): Span | undefined {
  const working = calls.filter(({ waits }) => !waits);
  const times =
    calls.length === 0
      ? [startedAt]
      : working.flatMap((call) => [call.startedAt, call.background ? undefined : call.endedAt]);
  const known = times.filter((time) => time !== undefined).sort((a, b) => a - b);
  const [start] = known;
  return start === undefined ? undefined : { start, end: known.at(-1) ?? start };
}
