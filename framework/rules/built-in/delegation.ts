import { describeAction } from "../../record/describe.ts";
import type { Action } from "../../record/outline.ts";
import { runsCommands, toolOf } from "../../record/tools.ts";
import { unseenAgentsOf } from "../blind-spots.ts";
import { type Assessment, type Evaluator, type Evidence, type Lack, undecided, violation } from "../evaluator.ts";
import { doubtAboutChanges, isDelegation, projectChanges } from "../matching/executions.ts";

/** A task that changes many files hands some of them to a sub-agent. One that only looks is no delegation. */
export const delegation: Evaluator = {
  rule: "delegation",
  mayBeBrokenBy: ({ agent }) => !agent,
  evaluate(evidence: Evidence): Assessment {
    const threshold = evidence.expectations.delegationThreshold;
    const assessment: Assessment = { violations: [], tasks: [] };
    const { root } = evidence.timeline;
    const unseen = new Set(unseenAgentsOf(evidence).flatMap(({ action, agent }) => (agent?.mayChange ? action : [])));
    const doubtAbout = (action: Action): string | undefined => doubtAboutChanges(action, evidence);
    for (const task of evidence.tasks) {
      const crossing = firstChanges(task.actions, evidence)[threshold - 1];
      const handedOver = task.actions.filter(({ within: { parent } }) => parent && isDelegation(parent, evidence));
      if (crossing) assessment.tasks.push(task.number);
      if (firstChanges(handedOver, evidence).length > 0) continue;
      if (!crossing) {
        const unclear = task.actions.find(doubtAbout);
        if (unclear)
          assessment.violations.push(
            undecided(
              `Cannot tell how many files ${describeAction(unclear, root)} changed: ${doubtAbout(unclear)}.`,
              unclear,
            ),
          );
        continue;
      }
      const open =
        task.actions.find((action) => unseen.has(action) && isDelegation(action, evidence)) ??
        handedOver.find(doubtAbout);
      if (open) {
        const reason = `the record does not show what ${describeAction(open, root)} changed`;
        assessment.violations.push(undecided(`Cannot tell whether a sub-agent did any of the work: ${reason}.`, open));
        continue;
      }
      const instead =
        handedOver.length > 0 ? "its sub-agent changed nothing and it did the work itself" : "the agent did it alone";
      const message = `Expected a task that changes ${threshold} or more files to hand work to a sub-agent, but ${instead}, reaching that many with ${describeAction(crossing, root)}.`;
      // No call of a sub-agent would do, since the delegation has to be its parent's.
      const lack: Lack = { lacks: "earlier call", matching: [] };
      assessment.violations.push(violation("missing-delegation", message, crossing, lack));
    }
    return assessment;
  },
};

/** For each file that some calls leave changed, the one that first changed it. A moved file counts once. */
function firstChanges(actions: Action[], evidence: Evidence): Action[] {
  const files = new Map<string, { action: Action; isNew: boolean }>();
  for (const action of actions) {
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
