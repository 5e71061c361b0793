import type { PromptNotes } from "../../record/outline.ts";
import { outlineOf } from "../../record/outliner.ts";
import type { Session, Step, Timeline } from "../../record/timeline.ts";
import { firstMatch } from "../../rules/language/hits.ts";
import type { Matchers } from "../../rules/language/schema.ts";
import type { PendingCall } from "../../runtimes/runtime.ts";
import { TRIAL_OVER } from "../../runtimes/turns.ts";

/** Ends a trial after the first step that matches its scenario's `stopWhen`. */
export class EarlyStop {
  readonly #matchers: Matchers;
  readonly #prompts: PromptNotes[];
  readonly #stopping = new AbortController();
  readonly #admitted = new Set<string>();
  /** For each session, how many steps its last turn had when the trial was stopped. */
  #kept?: Map<string, number>;

  constructor(matchers: Matchers, prompts: PromptNotes[]) {
    this.#matchers = matchers;
    this.#prompts = prompts;
  }

  get signal(): AbortSignal {
    return this.#stopping.signal;
  }

  /** Looks at the steps whose calls have all ended. */
  check(timeline: Timeline, hasEnded: (callId: string) => boolean): void {
    if (this.#kept) return;
    const outline = outlineOf(timeline, this.#prompts);
    const event = firstMatch(this.#matchers, outline, timeline);
    if (!event) return;
    const steps = event.within.turn.steps.filter(({ compaction }) => !compaction);
    // What the user said is answered by the step that follows it.
    const step = steps[(event.step ?? 1) - 1];
    if (!step?.calls.every(({ id }) => hasEnded(id))) return;
    const hasRun = (later: Step): boolean => later === step || later.calls.some(({ id }) => this.#admitted.has(id));
    this.#kept = new Map(timeline.sessions.map((session) => [session.id, lastSteps(session).length]));
    this.#kept.set(event.within.session.id, lastSteps(event.within.session).findLastIndex(hasRun) + 1);
    this.#stopping.abort(new Error(TRIAL_OVER));
  }

  /** Returns why a call may not run. */
  screen({ id }: PendingCall): string | undefined {
    if (this.#kept) return TRIAL_OVER;
    this.#admitted.add(id);
    return undefined;
  }

  /** Drops what the model had begun when the trial was stopped. No call in it has run. */
  trim(sessions: Session[]): void {
    for (const session of sessions) lastSteps(session).splice(this.#kept?.get(session.id) ?? Number.POSITIVE_INFINITY);
  }
}

function lastSteps({ turns }: Session): Step[] {
  return turns.at(-1)?.steps ?? [];
}
