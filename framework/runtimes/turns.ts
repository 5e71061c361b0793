import { explainDeadline, MAX_STEPS, type TimedStep, type TimedTurn } from "./deadline.ts";
import { Overrun } from "./faults.ts";

/** Why a call is refused that comes too late. */
export const TRIAL_OVER = "The trial is over.";

export interface OpenTurn extends TimedTurn {
  end(fault?: unknown): void;
}

/** The turns of one conversation. Each lasts until its driver ends it, its deadline passes or the signal aborts. */
export class Turns {
  /** Absent between turns. */
  open?: OpenTurn;
  /** The last turn has not ended well, so the runtime may still be at work on it. */
  unfinished = false;
  count = 0;
  readonly #runtimeTitle: string;
  readonly #signal: AbortSignal;
  readonly #stepsOf: (turn: TimedTurn) => TimedStep[];

  constructor(runtimeTitle: string, signal: AbortSignal, stepsOf: (turn: TimedTurn) => TimedStep[]) {
    this.#runtimeTitle = runtimeTitle;
    this.#signal = signal;
    this.#stepsOf = stepsOf;
  }

  /** `send` hands the user's words to the runtime. If it fails, so does the turn. */
  async play(timeout: number, send: () => Promise<unknown>): Promise<void> {
    this.#signal.throwIfAborted();
    this.unfinished = true;
    await new Promise<void>((resolve, reject) => {
      const interrupt = (): void => end(this.#signal.reason);
      const end = (fault?: unknown): void => {
        if (this.open !== turn) return;
        this.open = undefined;
        this.unfinished = Boolean(fault);
        this.#signal.removeEventListener("abort", interrupt);
        clearTimeout(deadline);
        if (fault) reject(fault);
        else resolve();
      };
      const turn: OpenTurn = { number: ++this.count, startedAt: Date.now(), timeout, end };
      const deadline = setTimeout(() => end(explainDeadline(this.#runtimeTitle, this.#stepsOf(turn), turn)), timeout);
      this.open = turn;
      this.#signal.addEventListener("abort", interrupt);
      send().catch(end);
    });
  }

  /** Ends the open turn if it has taken too many steps. */
  limitSteps(steps: number): void {
    if (steps <= MAX_STEPS) return;
    const expected = `Expected turn ${this.count} to end`;
    this.open?.end(new Overrun(`${expected}, but the agent was still looping after ${MAX_STEPS} steps.`));
  }

  /** Returns why a call is refused, if it is. None runs between turns, or when `decide` fails. */
  async screen(decide: () => Promise<string | undefined>): Promise<string | undefined> {
    return this.open ? this.orEnd(decide(), TRIAL_OVER) : TRIAL_OVER;
  }

  /** A failure of `work` ends the turn. Thrown to the runtime, it might let a call through. */
  orEnd<Result>(work: Promise<Result>, otherwise: Result): Promise<Result> {
    return work.catch((fault: unknown) => {
      this.open?.end(fault);
      return otherwise;
    });
  }
}
