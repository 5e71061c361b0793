import { gitUseOf } from "../../../intent/git/commands.ts";
import type { Operation } from "../../../record/operation.ts";
import type { Action, PlacedStep, Task } from "../../../record/outline.ts";
import type { Evidence } from "../../evaluator.ts";
import type { TaskType } from "../../expectations.ts";
import { doubtAboutChanges, isExecution, projectChanges } from "../../matching/executions.ts";
import { callMatches } from "../../matching/matcher.ts";
import { matchesPath } from "../../matching/paths.ts";

/** Any one of `files` must have been loaded before `action`, or before `answer` in a task that executes nothing. */
export interface Requirement {
  files: string[];
  task: Task;
  action?: Action;
  /** The task's longest message. Where it has none either, the file may come at any point. */
  answer?: PlacedStep;
  /** Set when the call may or may not fall under these files, with the reason. */
  doubt?: string;
}

/** What each task and each execution requires, in order. */
export function requirementsOf(evidence: Evidence): Requirement[] {
  const { tasks, expectations } = evidence;
  const executions = new Map(
    tasks.map((task) => [
      task,
      task.actions.filter((action) => action.call.undecoded || isExecution(action, evidence)),
    ]),
  );
  const declaredFor = tasks.find((task) => executions.get(task)?.length) ?? tasks.at(-1);
  const answers = answersOf(evidence);
  return tasks.flatMap((task) => {
    const declared = [task.notes.context, task === declaredFor ? expectations.expectedContext : undefined].filter(
      (files) => files !== undefined,
    );
    const executed = executions.get(task) ?? [];
    const first = executed.find(({ within }) => !within.parent);
    const answer = first ? undefined : answers.get(task);
    // A declared type adds to what each call requires. A file that is declared by name takes the place of that.
    const type = expectations.taskTypes.find(({ name }) => name === task.notes.taskType);
    const byCall = declared.every((files) => String(files) === String(type?.context))
      ? executed
      : executed.filter(({ within }) => within.parent);
    return [
      ...declared.map((files) => ({ files, task, action: first, answer, doubt: first?.call.undecoded })),
      ...byCall.flatMap((action) => requiredByCall(action, evidence).map((need) => ({ ...need, task, action }))),
    ];
  });
}

function answersOf({ steps }: Evidence): Map<Task, PlacedStep> {
  const longest = new Map<Task, PlacedStep>();
  for (const step of steps) {
    const { task, parent } = step.within;
    if (!parent && step.text.trim().length >= (longest.get(task)?.text.trim().length ?? 1)) longest.set(task, step);
  }
  return longest;
}

function requiredByCall(action: Action, evidence: Evidence): Pick<Requirement, "files" | "doubt">[] {
  const applies = ({ context }: TaskType): boolean => context.length > 0;
  const types = taskTypesOf(action, evidence).filter(applies);
  const doubt = doubtAboutChanges(action, evidence);
  if (types.length > 0 || !doubt) return types.map(({ context }) => ({ files: context }));
  const possible = evidence.expectations.taskTypes.filter((type) => applies(type) && type.files.length > 0);
  return possible.length > 0 ? [{ files: possible.flatMap(({ context }) => context), doubt }] : [];
}

/** The files that `git switch` or `git merge` brings are nobody's writing. */
function onlyBringsFiles(operation: Operation): boolean {
  const { brings, authors } = gitUseOf({ operations: operation.suspects ?? [operation] });
  return brings && !authors;
}

/** The task types that a call falls under: by its tool, and for each file it changes the first whose `files` match. */
export function taskTypesOf(action: Action, evidence: Evidence): TaskType[] {
  const {
    timeline,
    expectations: { taskTypes },
  } = evidence;
  const byTool = taskTypes.filter(
    ({ tools }) => tools.length > 0 && callMatches({ tool: tools }, action, timeline, { asRecorded: true }),
  );
  const own = action.operations.filter((operation) => !onlyBringsFiles(operation));
  const byPath = projectChanges({ ...action, operations: own }, evidence).flatMap(
    ({ path }) => taskTypes.find(({ files }) => matchesPath(files, path, timeline, { onlyRealPaths: true })) ?? [],
  );
  return [...new Set([...byTool, ...byPath])];
}
