import { describeAction } from "../../record/describe.ts";
import { imitatedTools } from "../../record/imitation.ts";
import { toolOf } from "../../record/tools.ts";
import {
  type Assessment,
  type Evaluator,
  type Evidence,
  type Finding,
  tasksOf,
  undecided,
  violation,
} from "../evaluator.ts";

/** The dedicated tool is used where a shell command only imitates it, if the runtime offers one. */
export const toolUsage: Evaluator = {
  rule: "tool-usage",
  mayBeBrokenBy: ({ agent }) => !agent || agent.mayRunCommands,
  evaluate({ actions, timeline }: Evidence): Assessment {
    const offered = timeline.tools;
    const used = new Set(actions.map(({ call }) => call.tool));
    const violations = actions.flatMap((action): Finding[] => {
      const imitated = imitatedTools(action.call, action);
      if (imitated.length === 0) return [];
      const what = describeAction(action, timeline.root);
      const tools = imitated.map((tool) => offeredFor(tool, offered, used));
      if (tools.includes(undefined)) {
        const reason = "the transcript does not say which tools the agent had";
        return offered ? [] : [undecided(`Cannot tell whether ${what} imitates a tool: ${reason}.`, action)];
      }
      const message = `Expected the ${[...new Set(tools)].join(" and ")} tool, but the agent used ${what}.`;
      return [{ ...violation("shell-instead-of-tool", message, action), severity: "warning" }];
    });
    return { violations, tasks: tasksOf(actions) };
  },
};

/** The agent's tool for a job, among those that it was offered or was seen to use. */
function offeredFor(job: string, offered: readonly string[] = [], used: Set<string>): string | undefined {
  if (used.has(job)) return job;
  // Where no tool is called `list`, it is the read tool that lists folders.
  if (offered.includes(job)) return job === "list" ? "read" : job;
  return [...used, ...offered].find((tool) => toolOf(tool).standsFor?.includes(job));
}
