import { groupBy } from "../../base/text/lists.ts";
import { looseRegex } from "../../base/text/loose-regex.ts";
import type { Quote } from "../../record/annotations.ts";
import { describeStep } from "../../record/describe.ts";
import type { Outline, PlacedTurn } from "../../record/outline.ts";
import type { Place } from "./trial-data.ts";

/** Names each turn and step of a trial, so that a finding or a quote can lead to it. */
export class Places {
  readonly #ids: Map<PlacedTurn, string>;
  /** A user's turn, then those of the sub-agents within it. */
  readonly #numbered: Map<number | undefined, PlacedTurn[]>;

  constructor({ turns }: Pick<Outline, "turns">) {
    this.#ids = new Map(turns.map((turn, index) => [turn, `turn-${index + 1}`]));
    this.#numbered = groupBy(turns, ({ number }) => number);
  }

  idOf(turn: PlacedTurn, step?: number | "end"): string {
    return `${this.#ids.get(turn)}${step === undefined ? "" : step === "end" ? "-end" : `-step-${step}`}`;
  }

  /** A finding that has no step and no quote stands at the end of its turn. */
  find({ turn, step, subagent, call, text }: Partial<Quote>): Place | undefined {
    if (call !== undefined) return { label: `call ${call}`, call };
    const turns = this.#numbered.get(turn) ?? [];
    const quoted = text === undefined ? undefined : looseRegex([text]);
    const having = turns.filter((each) => textAt(each, step) !== undefined);
    const own = having.filter((each) => each.subagent === subagent);
    // The words decide between the turns of a resumed sub-agent, and for an older quote, which names no sub-agent.
    const holder = quoted && [...own, ...having].find((each) => quoted.test(textAt(each, step) ?? ""));
    const within = holder ?? own[0];
    if (within && (quoted || step !== undefined))
      return { label: describeStep({ turn, step, subagent: within.subagent }), at: this.idOf(within, step) };
    return turns[0] && { label: `turn ${turn}`, at: this.idOf(turns[0], "end") };
  }
}

function textAt({ turn }: PlacedTurn, step: number | undefined): string | undefined {
  return (step === undefined ? turn : turn.steps.filter(({ compaction }) => !compaction)[step - 1])?.text;
}
