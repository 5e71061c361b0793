import { messageOf } from "../../base/input/problem.ts";
import type { Listener } from "../listener.ts";
import { guardIsOff } from "./faults.ts";

/** Keeps the rules that have `guard`. It is a seat belt: when it cannot work, calls go on. */
export const guard: Listener = {
  title: "Conduct's guard",
  blocksOnFault: false,
  concerns: ({ kind }, setting) => setting.guard !== undefined && kind !== "after-call",
  start: async (setting) => (event) =>
    import("./events.ts")
      .then(({ answerAsGuard }) => answerAsGuard(event, setting))
      .catch((error: unknown) => guardIsOff(event.session, messageOf(error))),
};
