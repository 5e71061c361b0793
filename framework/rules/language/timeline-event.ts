import type { HookRun } from "../../record/hook-runs.ts";
import type { Order } from "../../record/order.ts";
import type { Action, PlacedTurn } from "../../record/outline.ts";
import type { WordKey } from "./clauses.ts";

/** Something that a rule can match: a call, or what the agent or the user said. */
export interface TimelineEvent {
  order: Order;
  within: PlacedTurn;
  /** Absent for a user's turn. */
  step?: number;
  /** The call; beside `words`, the call of the question tool that they belong to. */
  action?: Action;
  /** What was said, under each key that matches it. */
  words?: Partial<Record<WordKey, string>>;
  /** It is a file that the user attached, and `action` is the read that it stands for. */
  attached?: boolean;
  /** It is a hook's run, and `action` is the call that it ran for, if any. */
  hook?: HookRun;
}
