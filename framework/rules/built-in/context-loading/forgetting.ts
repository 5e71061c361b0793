import type { PlacedTurn } from "../../../record/outline.ts";
import type { Turn } from "../../../record/timeline.ts";
import type { FileView } from "./file-views.ts";

/** What a model was shown and lost again, short of a compaction: by a rewind, or by the pruning of a result. */
export class Forgetting {
  readonly #indexes = new Map<Turn, number>();

  /** The index of a turn in its own session, which is how the timeline dates a loss. */
  indexOf({ turn, session }: PlacedTurn): number {
    if (!this.#indexes.has(turn)) for (const [index, each] of session.turns.entries()) this.#indexes.set(each, index);
    return this.#indexes.get(turn) ?? 0;
  }

  turnsOfLoss({ within, action }: FileView): number[] {
    return [within.turn.forgottenFrom, action?.call.forgottenFrom].filter((turn) => turn !== undefined);
  }

  lossOf({ within, action }: FileView, later: PlacedTurn): string | undefined {
    const isPast = (turn: number | undefined): boolean => turn !== undefined && turn <= this.indexOf(later);
    if (isPast(within.turn.forgottenFrom)) return "in a turn that the user took back";
    return isPast(action?.call.forgottenFrom) ? "in a result that the model no longer had" : undefined;
  }
}
