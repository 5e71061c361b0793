import type { Call, Session } from "../../record/timeline.ts";
import { isFileTool, toolOf } from "../../record/tools.ts";

/** What the harness knows of a call that the runtime's own record does not show. */
export type CallNote = Partial<
  Pick<
    Call,
    | "status"
    | "stopped"
    | "exitCode"
    | "exits"
    | "changes"
    | "unchanged"
    | "undecoded"
    | "diff"
    | "permission"
    | "reply"
    | "playedBy"
    | "branch"
    | "faked"
  >
>;

/** Notes on a trial's calls. Some providers use one id for many calls, so each id has a queue. */
export class CallNotes {
  readonly #queues = new Map<string, CallNote[]>();

  start(session: string, callId: string): CallNote {
    const note: CallNote = {};
    const key = `${session} ${callId}`;
    this.#queues.set(key, [...(this.#queues.get(key) ?? []), note]);
    return note;
  }

  latest(session: string, callId: string | undefined): CallNote {
    return this.#queues.get(`${session} ${callId}`)?.at(-1) ?? {};
  }

  /** Adds the notes to a session's calls. */
  applyTo({ id, turns }: Session): void {
    const seen = new Map<string, number>();
    for (const call of turns.flatMap(({ steps }) => steps.flatMap(({ calls }) => calls))) {
      const occurrence = seen.get(call.id) ?? 0;
      seen.set(call.id, occurrence + 1);
      const { diff, ...note } = this.#queues.get(`${id} ${call.id}`)?.[occurrence] ?? {};
      Object.assign(call, note);
      // A faked tool is noted before a permission prompt can refuse it.
      if (call.status === "refused") delete call.faked;
      // A write's diff is noted before the write is tried.
      if (!diff || (call.status !== "ok" && isFileTool(call.tool))) continue;
      // A runtime's own diff of an edit alters its indentation, but knows what a hook made of the call.
      if (!call.diff || (toolOf(call.tool).changes === "part" && !call.asked)) call.diff = diff;
    }
  }
}
