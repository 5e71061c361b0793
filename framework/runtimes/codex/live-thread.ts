import type { Call, Step } from "../../record/timeline.ts";
import type { TimedStep } from "../deadline.ts";
import { type Json, objectOf, textOf } from "../transcripts/json.ts";
import { endingOf, usageIn } from "./endings.ts";
import { Thread } from "./thread.ts";

/** A thread as the app server reports it. A hook shows each call of a script, so nothing is read from its text. */
export class LiveThread extends Thread {
  /** Whether it is in a turn. */
  busy = false;
  /** The steps since the user last spoke, from when the model was asked for each. */
  timed: TimedStep[] = [];
  readonly #isUsers: boolean;
  #askedAt?: number;
  #compacting = false;
  /** The calls that the model has had no answer to. */
  readonly #unanswered = new Set<unknown>();
  readonly #timedSteps = new WeakSet<Step>();

  constructor(id: string, root: string, isUsers: boolean) {
    super({ id, cwd: root, history_mode: "paginated" });
    this.#isUsers = isUsers;
  }

  /** With the one that the model has yet to answer. */
  get timedSteps(): TimedStep[] {
    return this.#askedAt === undefined ? this.timed : [...this.timed, { startedAt: this.#askedAt, calls: [] }];
  }

  /** Takes in a notification. Returns whether it ends a step. */
  apply(method: string, params: Json, now: number): boolean {
    const item = objectOf(params.item);
    if (method === "turn/started" || method === "turn/completed") {
      this.busy = method === "turn/started";
      this.#askedAt = this.busy ? now : undefined;
    } else if (method === "model/rerouted") {
      this.session.model = textOf(params.toModel) ?? this.session.model;
    } else if (item.type === "contextCompaction") {
      this.#compacting = method === "item/started";
      if (this.#compacting) this.compact();
    } else if (method === "item/completed") {
      const ending = endingOf(item);
      if (ending) this.addEnding(ending, now);
    } else if (method === "rawResponse/completed") {
      this.endAnswer(params.usage ? usageIn(objectOf(params.usage)) : undefined);
      this.#timeStep(now);
      return this.#endIfAnswered(now);
    } else if (method === "rawResponseItem/completed" && !this.#compacting) {
      this.add("response_item", item, now);
      if (item.call_id === undefined) return false;
      if (`${item.type}`.endsWith("_call")) this.#unanswered.add(item.call_id);
      else return this.#unanswered.delete(item.call_id) && this.#endIfAnswered(now);
    }
    return false;
  }

  /** Codex does not say which files its instructions came from. A trial knows that from the workspace. */
  override addInstructions(): void {}

  /** Until the script calls something, it stands for itself. */
  protected override callsOfScript(id: string, source: string): Call[] {
    return [{ id, tool: "exec", input: { source }, status: "unknown", output: "" }];
  }

  protected override callFromScript(): undefined {}

  /** The driver starts the user's turns itself, whatever words they open with. */
  protected override addSpoken(text: string): void {
    if (!this.#isUsers) super.addSpoken(text);
  }

  #timeStep(now: number): void {
    const step = this.lastTurn?.steps.at(-1);
    const isNew = step && !this.#timedSteps.has(step);
    if (isNew) this.#timedSteps.add(step);
    this.timed.push({ startedAt: this.#askedAt ?? now, calls: isNew ? step.calls : [] });
    this.#askedAt = undefined;
  }

  #endIfAnswered(now: number): boolean {
    if (this.#unanswered.size > 0) return false;
    this.#askedAt = now;
    return true;
  }
}
