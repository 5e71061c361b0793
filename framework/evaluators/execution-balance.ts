import { describeAction } from "../timeline/describe.ts";
import { isBefore, Precedents } from "../timeline/order.ts";
import type { Action } from "../timeline/outline.ts";
import { type Assessment, type Evaluator, type Evidence, undecided, violation } from "./evaluator.ts";
import { doubtAboutChanges, projectChanges } from "./executions.ts";

const READ_TOOLS = new Set(["read", "grep", "glob", "list"]);
const LOOKING_PROGRAMS = new Set(["ls", "tree", "find", "grep", "rg"]);

/** Something is read before a task's first change. */
export const executionBalance: Evaluator = {
  rule: "execution-balance",
  evaluate(evidence: Evidence): Assessment {
    const assessment: Assessment = { violations: [], tasks: [] };
    for (const task of evidence.tasks) {
      const changing = task.actions.filter((action) => projectChanges(action, evidence).length > 0);
      if (changing.length > 0) assessment.tasks.push(task.number);
      const attached = task.turns.find(({ turn }) => turn.attachments?.length);
      const looks = new Precedents<Action, "read" | "unknown">();
      const isChange = new Set(changing);
      const unread = task.actions.filter((action) => {
        const mayChange = isChange.has(action) || doubtAboutChanges(action) !== undefined;
        const blind = mayChange && !looks.find("read", action) && !(attached && isBefore(attached, action));
        if (looksAtFiles(action)) looks.add(action.call.status === "unknown" ? "unknown" : "read", action);
        else if (action.undecoded) looks.add("unknown", action);
        return blind;
      });
      const certain = unread.find((action) => isChange.has(action) && !looks.find("unknown", action));
      const action = certain ?? unread[0];
      if (!action) continue;
      const expected = `Expected something to be read before ${describeAction(action, evidence.timeline.root)}`;
      assessment.violations.push(
        certain
          ? violation("execution-before-read", `${expected}, but the task had read nothing.`, action)
          : undecided(
              `${expected}. The record does not show ${isChange.has(action) ? "what an earlier call read" : "whether that changed a file"}.`,
              action,
            ),
      );
    }
    return assessment;
  },
};

function looksAtFiles({ operations }: Action): boolean {
  return operations.some(({ tools, command, changes, succeeded }) => {
    const looks =
      tools.some((tool) => READ_TOOLS.has(tool)) ||
      (LOOKING_PROGRAMS.has(command?.program ?? "") && !command?.pipedFrom);
    return looks && succeeded !== false && changes.length === 0;
  });
}
