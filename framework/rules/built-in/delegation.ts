import { describeAction } from "../../record/describe.ts";
import type { Action, Task } from "../../record/outline.ts";
import { runsCommands, toolOf } from "../../record/tools.ts";
import { type Assessment, type Evaluator, type Evidence, type Lack, undecided, violation } from "../evaluator.ts";
import { doubtAboutChanges, isDelegation, projectChanges } from "../matching/executions.ts";

/** A task that changes many files hands work to a sub-agent. */
export const delegation: Evaluator = {
  rule: "delegation",
  mayBeBrokenBy: ({ agent }) => !agent,
  evaluate(evidence: Evidence): Assessment {
    const threshold = evidence.expectations.delegationThreshold;
    const assessment: Assessment = { violations: [], tasks: [] };
    for (const task of evidence.tasks) {
      const crossing = firstChanges(task, evidence)[threshold - 1];
      const delegated = task.actions.some((action) => {
        const { status, session } = action.call;
        return (session !== undefined || status === "ok") && isDelegation(action, evidence);
      });
      if (crossing) assessment.tasks.push(task.number);
      if (delegated) continue;
      if (!crossing) {
        const unclear = task.actions.find(doubtAboutChanges);
        if (unclear)
          assessment.violations.push(
            undecided(
              `Cannot tell how many files ${describeAction(unclear, evidence.timeline.root)} changed: ${doubtAboutChanges(unclear)}.`,
              unclear,
            ),
          );
        continue;
      }
      const message = `Expected a task that changes ${threshold} or more files to hand work to a sub-agent, but the agent did it alone, reaching that many with ${describeAction(crossing, evidence.timeline.root)}.`;
      // No call of a sub-agent would do, since the delegation has to be its parent's.
      const lack: Lack = { lacks: "earlier call", matching: [] };
      assessment.violations.push(violation("missing-delegation", message, crossing, lack));
    }
    return assessment;
  },
};

/** For each file that a task leaves changed, the call that first changed it. A moved file counts once. */
function firstChanges(task: Task, evidence: Evidence): Action[] {
  const files = new Map<string, { action: Action; isNew: boolean }>();
  for (const action of task.actions) {
    const { status, tool } = action.call;
    if (status === "refused" || (status === "failed" && !runsCommands(tool))) continue;
    for (const { path, kind, created, seen } of projectChanges(action, evidence)) {
      if (seen === false) continue;
      if (kind === "move" || (kind === "delete" && files.get(path)?.isNew)) files.delete(path);
      else if (!files.has(path))
        files.set(path, { action, isNew: kind === "write" && (created ?? toolOf(tool).changes !== "part") });
    }
  }
  return [...files.values()].map(({ action }) => action);
}
