import { describeAction } from "../../record/describe.ts";
import type { Operation } from "../../record/operation.ts";
import { isBefore, Precedents } from "../../record/order.ts";
import type { Action } from "../../record/outline.ts";
import { gitShowsFiles } from "../../record/shell/git.ts";
import { onlyHandlesFiles } from "../../record/shell/programs.ts";
import { toolOf } from "../../record/tools.ts";
import { type Assessment, type Evaluator, type Evidence, undecided, violation } from "../evaluator.ts";
import { doubtAboutChanges, projectChanges } from "../matching/executions.ts";

const LOOKING_PROGRAMS = new Set(["ls", "tree", "find", "grep", "rg"]);

/** Something is read before a task's first change, in that task or an earlier one. */
export const executionBalance: Evaluator = {
  rule: "execution-balance",
  mayBeBrokenBy: ({ action, agent }, evidence) => !agent || (agent.mayChange && !hasLookedBefore(action, evidence)),
  evaluate(evidence: Evidence): Assessment {
    const assessment: Assessment = { violations: [], tasks: [] };
    const attached = evidence.turns.find(({ turn }) => turn.attachments?.length);
    const looks = new Precedents<Action, "read" | "unknown">();
    for (const task of evidence.tasks) {
      const isChange = new Set(task.actions.filter((action) => projectChanges(action, evidence).length > 0));
      if (isChange.size > 0) assessment.tasks.push(task.number);
      const unread = task.actions.filter((action) => {
        if (looks.find("read", action) || (attached && isBefore(attached, action))) return false;
        const look = lookOf(action);
        if (look) looks.add(look, action);
        return isChange.has(action) || doubtAboutChanges(action, evidence) !== undefined;
      });
      const certain = unread.find((action) => isChange.has(action) && !looks.find("unknown", action));
      const action = certain ?? unread[0];
      if (!action) continue;
      const expected = `Expected something to be read before ${describeAction(action, evidence.timeline.root)}`;
      assessment.violations.push(
        certain
          ? violation("execution-before-read", `${expected}, but nothing had been read.`, action, {
              lacks: "earlier call",
            })
          : undecided(
              `${expected}. The record does not show ${isChange.has(action) ? "what an earlier call read" : "whether that changed a file"}.`,
              action,
            ),
      );
    }
    return assessment;
  },
};

function hasLookedBefore(later: Action, { actions }: Evidence): boolean {
  const first = actions.find((action) => lookOf(action) === "read");
  return first !== undefined && isBefore(first, later);
}

function lookOf({ call, operations, undecoded }: Action): "read" | "unknown" | undefined {
  const looks = operations.filter(looksAtFiles);
  if (looks.length === 0) return undecoded ? "unknown" : undefined;
  // `cat FILE 2>/dev/null || true` leaves no trace of whether there was such a file.
  const excused = new Set(operations.flatMap(({ command }) => command?.fallbackFor ?? []));
  const isSure = ({ command, reads }: Operation): boolean =>
    !command || reads.length === 0 || command.writes.length === 0 || !excused.has(command);
  return call.status !== "unknown" && looks.some(isSure) ? "read" : "unknown";
}

function looksAtFiles({ tools, command, reads, changes, unnamed, succeeded }: Operation): boolean {
  if (succeeded === false || changes.length + unnamed.length > 0) return false;
  if (tools.some((tool) => toolOf(tool).reads)) return true;
  if (!command) return false;
  const lists = LOOKING_PROGRAMS.has(command.program) && !command.pipedFrom;
  return (
    lists || gitShowsFiles(command) || (reads.length > 0 && command.output !== "hidden" && onlyHandlesFiles(command))
  );
}
