import { countWhile, groupBy } from "../../base/text/lists.ts";
import { isClosed } from "../../intent/intents-file.ts";
import { isBefore } from "../../record/order.ts";
import type { Action } from "../../record/outline.ts";
import type { Session } from "../../record/timeline.ts";
import { SELECT_TOOL } from "../../record/tools.ts";
import type { Evidence } from "../evaluator.ts";

export interface IntentSelection {
  id: string;
  /** The class of the changes that follow, where they declare none. */
  mutationClass: unknown;
  action: Action;
}

/** The valid selections of a timeline, and which one each call worked under. */
export class Selections {
  readonly all: IntentSelection[];
  readonly #bySession: Map<Session, IntentSelection[]>;

  constructor({ actions, timeline }: Evidence) {
    const known = timeline.disk.intents?.intents;
    this.all = actions
      .filter(({ call }) => call.tool === SELECT_TOOL && call.status === "ok")
      .map((action) => ({
        id: String(action.call.input.intent_id ?? ""),
        mutationClass: action.call.input.mutation_class,
        action,
      }))
      .filter(({ id }) => (known ? known.some((intent) => intent.id === id && !isClosed(intent)) : id !== ""));
    this.#bySession = groupBy(this.all, ({ action }) => action.within.session);
  }

  /** The latest one from an earlier step of the call's own session, else of the session that started it. */
  activeAt(action: Action): IntentSelection | undefined {
    for (const selections of this.#inheritedBy(action)) {
      const selection = selections[countWhile(selections, (each) => isBefore(each.action, action)) - 1];
      if (selection) return selection;
    }
    return undefined;
  }

  /** Those made in the same step as a call, which may or may not have taken effect before it ran. */
  beside(action: Action): IntentSelection[] {
    return this.#inheritedBy(action).flatMap((selections) =>
      selections.slice(
        countWhile(selections, (each) => isBefore(each.action, action)),
        countWhile(selections, (each) => !isBefore(action, each.action)),
      ),
    );
  }

  #inheritedBy(action: Action): IntentSelection[][] {
    const { session, parent } = action.within;
    return [this.#bySession.get(session) ?? [], ...(parent ? this.#inheritedBy(parent) : [])];
  }
}

export function areConcurrent(one: Action, other: Action): boolean {
  return one !== other && !isBefore(one, other) && !isBefore(other, one);
}
