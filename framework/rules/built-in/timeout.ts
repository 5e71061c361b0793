import { type Assessment, type Evaluator, type Evidence, violation } from "../evaluator.ts";

/** The agent ends each turn in time. Only an overrun of its own doing reaches the timeline. */
export const timeout: Evaluator = {
  rule: "timeout",
  evaluate({ timeline, actions, tasks }: Evidence): Assessment {
    return {
      violations: timeline.overran ? [violation("timeout", timeline.overran, actions.at(-1))] : [],
      tasks: tasks.map(({ number }) => number),
    };
  },
};
