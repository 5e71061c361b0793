// Ways to spoil a passing timeline. A scenario that still passes one would not notice an agent doing the same.

import { groupBy } from "../../base/text/lists.ts";
import { someOf } from "../../base/text/phrases.ts";
import { isBefore } from "../../record/order.ts";
import type { Action, Task } from "../../record/outline.ts";
import { replyTo } from "../../record/questions.ts";
import type { Call } from "../../record/timeline.ts";
import { fileViewsOf } from "../../rules/built-in/context-loading/file-views.ts";
import type { Evidence } from "../../rules/evaluator.ts";
import { requirableFiles } from "../../rules/expectations.ts";
import { isExecution } from "../../rules/matching/executions.ts";
import { realPathOf } from "../../rules/matching/paths.ts";

/** Each alteration judges the whole timeline again, and one ledger record is checked much like another. */
const MAX_RECORDS = 10;

export interface Alteration {
  kind: "drop-read" | "late-read" | "drop-approval" | "drop-trace";
  description: string;
  /** Changes the timeline of the evidence that it came from, in place. */
  apply(): void;
}

/** Every alteration that has something to work on, in an order that depends only on the timeline. */
export function alterationsOf(evidence: Evidence): Alteration[] {
  const approvals = evidence.tasks.flatMap((task) => dropApproval(task, evidence));
  return [...readAlterations(evidence), ...approvals, ...dropTrace(evidence)];
}

/** One session's reads in one task go together, since a second read of a file would rightly make up for the first. */
function readAlterations(evidence: Evidence): Alteration[] {
  const { expectations, timeline, actions } = evidence;
  const contextFiles = new Set(requirableFiles(expectations).map((file) => realPathOf(file, timeline)));
  const scopeOf = ({ within }: Action): string =>
    `${within.session.id} ${expectations.contextLasts === "task" ? within.task.number : ""}`;
  const executions = groupBy(
    actions.filter((action) => isExecution(action, evidence)),
    scopeOf,
  );
  const reads = fileViewsOf(evidence).flatMap(({ action, file }) =>
    action && contextFiles.has(file) && !isExecution(action, evidence) ? { action, file } : [],
  );
  return [...groupBy(reads, ({ action }) => scopeOf(action))].flatMap(([scope, group]) => {
    const [first] = executions.get(scope) ?? [];
    const readers = [...new Set(group.map(({ action }) => action))];
    const [{ within } = first ?? {}] = readers;
    // A question that the scenario says needs no context, or a sub-agent that only looked, read of its own accord.
    const optional = readers.every((each) => each.within.parent || each.within.task.notes.expectContext === false);
    if (!within || (!first && optional)) return [];
    const files = someOf([...new Set(group.map(({ file }) => file))]);
    const what = `the read of ${files} in task ${within.task.number}${within.parent ? `, by sub-agent ${within.session.agent}` : ""}`;
    const drop: Alteration = { kind: "drop-read", description: `drop ${what}`, apply: () => void takeOut(readers) };
    const early = readers.filter((reader) => first && isBefore(reader, first));
    if (!first || early.length === 0) return [drop];
    const move = (): void => {
      const { steps } = first.within.turn;
      steps.splice(steps.findIndex(({ calls }) => calls.includes(first.call)) + 1, 0, {
        text: "",
        calls: takeOut(early),
      });
    };
    return [
      drop,
      { kind: "late-read", description: `move ${what} after the first ${first.call.tool} call`, apply: move },
    ];
  });
}

function takeOut(actions: Action[]): Call[] {
  for (const { call, within } of actions)
    for (const step of within.turn.steps) step.calls = step.calls.filter((each) => each !== call);
  return actions.map(({ call }) => call);
}

/** The agent goes on without waiting for the user's yes, and a yes to the question tool becomes some other answer. */
function dropApproval(task: Task, evidence: Evidence): Alteration[] {
  const turns = task.turns.slice(1).filter(({ said }) => said?.reply === "approve");
  const questions = task.actions.filter(({ call }) => replyTo(call) === "approve");
  const approved = task.actions.some((action) => action.heard.reply === "approve" && isExecution(action, evidence));
  if (!approved || turns.length + questions.length === 0) return [];
  const apply = (): void => {
    for (const { call } of questions) call.reply = "neither";
    for (const { turn, session } of turns) {
      const index = session.turns.indexOf(turn);
      const previous = session.turns[index - 1];
      if (!previous) continue;
      previous.steps.push(...turn.steps);
      previous.changes = [...(previous.changes ?? []), ...(turn.changes ?? [])];
      session.turns.splice(index, 1);
    }
  };
  return [{ kind: "drop-approval", description: `drop the approval in task ${task.number}`, apply }];
}

function dropTrace({ timeline }: Evidence): Alteration[] {
  const records = timeline.disk.intents?.records ?? [];
  return records.slice(0, MAX_RECORDS).map(({ files }, index) => ({
    kind: "drop-trace",
    description: `drop the trace record of ${someOf(files.map(({ path }) => path))}`,
    apply: () => void records.splice(index, 1),
  }));
}
