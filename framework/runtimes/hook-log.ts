import type { HookRun } from "../record/hook-runs.ts";
import { callsOf, type Session } from "../record/timeline.ts";
import type { Span } from "./runtime.ts";

/** The news that a hook has started may come this many milliseconds after its first write. */
const LAG = 500;

export interface LoggedHook extends Span {
  /** The index of the user's turn. */
  turn: number;
  callId?: string;
  /** Absent until it has ended, and for a hook of Conduct's own. */
  run?: HookRun;
}

/** The runs of a conversation's hooks, as its runtime reports them. */
export class HookLog {
  readonly #hooks = new Map<unknown, LoggedHook>();
  readonly #all: LoggedHook[] = [];

  start(id: unknown, turn: number, callId?: string): void {
    const hook = { from: Date.now() - LAG, turn: Math.max(turn, 0), callId };
    this.#hooks.set(id, hook);
    this.#all.push(hook);
  }

  end(id: unknown, run: HookRun | undefined): void {
    const hook = this.#hooks.get(id);
    if (hook) Object.assign(hook, { to: Date.now(), run });
  }

  get spans(): Span[] {
    return this.#all;
  }

  /** Gives each run to its call or, failing that, to the user's turn. */
  applyTo(sessions: Session[]): void {
    if (this.#all.length === 0) return;
    const calls = new Map(callsOf({ sessions }).map((call) => [call.id, call]));
    for (const { run, turn, callId = "" } of this.#all) {
      const owner = calls.get(callId) ?? sessions[0]?.turns[turn];
      if (run && owner) owner.hooks = [...(owner.hooks ?? []), run];
    }
  }
}
