import type { Call } from "./timeline.ts";
import { runsCommands } from "./tools.ts";

/**
 * A place in a timeline. Calls of one step, and the sub-agents they start, run side by side, so order is partial.
 * It is kept as two ranks, from walks that take side-by-side calls in opposite orders: one thing came before another
 * exactly when it is earlier in both.
 */
export interface Order {
  forward: number;
  backward: number;
}

export interface Ordered {
  order: Order;
}

export function isBefore(first: Ordered, second: Ordered): boolean {
  return first.order.forward < second.order.forward && first.order.backward < second.order.backward;
}

/** The place from which a call's outcome was known. That of a background command whose result never came is after all else. */
export function outcomeOrder(action: Ordered & { call: Call; learnedAt?: Order }): Order {
  const { call, order, learnedAt } = action;
  if (!call.background || !runsCommands(call.tool)) return order;
  return { forward: order.forward, backward: learnedAt ? learnedAt.backward - 0.5 : Number.POSITIVE_INFINITY };
}

/**
 * Answers "did anything under this key come before that?" in constant time. Add and ask in forward order; for
 * `direction: "after"`, in the reverse.
 */
export class Precedents<Item extends Ordered, Key = string> {
  readonly #best = new Map<Key, Item>();
  readonly #sign: number;

  constructor(direction: "before" | "after" = "before") {
    this.#sign = direction === "before" ? 1 : -1;
  }

  add(key: Key, item: Item): void {
    const best = this.#best.get(key);
    if (!best || this.#precedes(item, best)) this.#best.set(key, item);
  }

  find(key: Key, subject: Ordered): Item | undefined {
    const best = this.#best.get(key);
    return best && this.#precedes(best, subject) ? best : undefined;
  }

  #precedes(first: Ordered, second: Ordered): boolean {
    return this.#sign * first.order.backward < this.#sign * second.order.backward;
  }
}
