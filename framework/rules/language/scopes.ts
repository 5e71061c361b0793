// Where a rule applies, by its `when` and its `within`.
import type { Task } from "../../record/outline.ts";
import { type Evidence, type Finding, UNDECIDED, undecided, withDoubt } from "../evaluator.ts";
import { any, type Match } from "../matching/match.ts";
import { eventsOf } from "./events.ts";
import { hitsIn, matchOf } from "./hits.ts";
import { describeMatchers } from "./plain-matchers.ts";
import type { Matchers, UserRule } from "./schema.ts";

type Scoped = Pick<UserRule, "when" | "within" | "every" | "never">;

/** A part of the timeline that a rule is judged on. */
export interface Scope {
  /** Absent for the whole session. */
  task?: Task;
  /** Text where the record cannot tell whether `when` matched, saying why. */
  applies: true | string;
}

/** Whether a rule looks at each task by itself, or at the session as a whole. */
export function reachOf({ within, when, every, never }: Scoped): "task" | "session" {
  return within ?? ((when ?? every ?? never) ? "task" : "session");
}

/** What a rule that is asked once of each scope is asked of: the session, or each task that it selects. */
export function scopesOf(rule: Scoped, evidence: Evidence): Scope[] {
  const tasks = tasksWhen(rule.when, evidence);
  if (reachOf(rule) === "task") return tasks;
  const applies = !rule.when || any(tasks.map((scope) => scope.applies));
  return applies ? [{ applies }] : [];
}

/** The tasks in which something matches, or may. With no matcher, all of them. */
export function tasksWhen(when: Matchers | undefined, evidence: Evidence): (Scope & { task: Task })[] {
  const { tasks, timeline } = evidence;
  if (!when) return tasks.map((task) => ({ task, applies: true }));
  const found = new Map<Task, Match>();
  for (const event of eventsOf(evidence, timeline.root)) {
    const known = found.get(event.within.task) ?? false;
    if (known !== true) found.set(event.within.task, any([known, matchOf(hitsIn(event, when, timeline))]));
  }
  return tasks.flatMap((task) => {
    const applies = found.get(task);
    return applies ? { task, applies } : [];
  });
}

/** A finding as it stands in a scope: undecided, where the rule only may apply. */
export function inScope(finding: Finding, { applies }: Scope, { when = {} }: Scoped): Finding {
  if (applies === true || finding.type === UNDECIDED) return finding;
  const doubt = `the rule applies only where there is ${describeMatchers(when)}, and ${applies}`;
  return { ...finding, ...undecided(withDoubt(finding.message, doubt)) };
}

/** The numbers of the tasks that certainly lie in these scopes. */
export function tasksIn(scopes: Scope[], { tasks }: Evidence): number[] {
  return scopes.flatMap(({ task, applies }) => (applies === true ? (task ?? tasks) : [])).map(({ number }) => number);
}
