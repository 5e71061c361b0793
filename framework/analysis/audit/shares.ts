import { groupBy } from "../../base/text/lists.ts";
import { count } from "../../base/text/phrases.ts";
import type { Action } from "../../record/outline.ts";
import { taskTypesOf } from "../../rules/built-in/context-loading/requirements.ts";
import { type Evidence, UNDECIDED } from "../../rules/evaluator.ts";
import type { Verdict, Violation } from "../../rules/judge.ts";
import { isExecution } from "../../rules/matching/executions.ts";

/** The row of a rule that counts every task once. */
export const ALL_TYPES = "all";
/** Tasks that fall under no task type, such as those that only read or run commands. */
export const NO_TYPE = "other";

export const SHARES_EXPLAINED = `A task is one request, and may be of several types. "${NO_TYPE}" tasks are of none, such as those that only read or run commands. Undecided tasks stay out of the share, and so do those with no occasion to break the rule.`;

/** How one rule fared in the tasks of one type. */
export interface Share {
  rule: string;
  taskType: string;
  kept: number;
  broken: number;
  undecided: number;
  /** The calls that the guard refused. */
  stopped?: number;
  /** The tasks that had the occasion to break it or left that in doubt. Where no occasion is known, all that it judged. */
  tasks?: number;
  violations?: number;
  /** Nothing says which tasks had that occasion, so none counts as kept, and there is no share. */
  noOccasion?: boolean;
  /** kept / (kept + broken). Null where no task was decided, or no occasion is known. */
  share: number | null;
}

/** A transcript's tasks, counted by rule and task type. A task counts under each type that its calls fall under. */
export function sharesOf(evidence: Evidence, { rules, violations }: Verdict, byType: boolean): Share[] {
  const typesOf = (action: Action | undefined): string[] =>
    byType && action && isExecution(action, evidence) ? taskTypesOf(action, evidence).map(({ name }) => name) : [];
  const typesByTask = new Map(
    evidence.tasks.map(({ number, actions }) => [number, [...new Set(actions.flatMap(typesOf))]]),
  );
  const requiring = evidence.expectations.taskTypes.filter(({ context }) => context.length > 0).map(({ name }) => name);

  return sumShares(
    rules.flatMap(({ rule, tasks, occasions, stopped = [] }) => {
      const findings = groupBy(
        violations.filter((found) => found.rule === rule),
        ({ task }) => task,
      );
      const noOccasion = occasions === "unknown";
      const judged = new Set(noOccasion ? tasks : (occasions ?? tasks));
      return [...typesByTask].flatMap(([task, types]) => {
        // A finding at no task, such as that the ledger is missing, concerns them all.
        const found = [...(findings.get(task) ?? []), ...(findings.get(undefined) ?? [])];
        const stops = stopped
          .map((call) => evidence.actions[call - 1])
          .filter((each) => each?.within.task.number === task);
        if (!judged.has(task) && found.length + stops.length === 0) return [];
        // Each type requires its own context, so missing the code standard says nothing of the same task's docs.
        const perType = rule === "context-loading";
        const concerns = (type: string, { call = 0 }: Violation): boolean => {
          const own = perType ? typesOf(evidence.actions[call - 1]) : [];
          return own.length === 0 || own.includes(type);
        };
        const counted = perType ? types.filter((type) => requiring.includes(type)) : types;
        return [
          oneTask(rule, ALL_TYPES, found, stops.length, noOccasion),
          ...(counted.length > 0 ? counted : [NO_TYPE]).map((type) =>
            oneTask(
              rule,
              type,
              found.filter((each) => concerns(type, each)),
              stops.filter((each) => !perType || typesOf(each).includes(type)).length,
              noOccasion,
            ),
          ),
        ];
      });
    }),
  );
}

function oneTask(rule: string, taskType: string, findings: Violation[], stopped: number, noOccasion: boolean): Share {
  const violations = findings.filter(({ type }) => type !== UNDECIDED).length;
  return {
    rule,
    taskType,
    kept: Number(findings.length === 0 && !noOccasion),
    broken: Number(violations > 0),
    undecided: Number(violations === 0 && findings.length > 0),
    stopped: stopped || undefined,
    tasks: 1,
    violations,
    noOccasion,
    share: null,
  };
}

/** "3/4", or "2 violations" where there is no share. */
export function describeKept({ kept, broken, violations = broken, noOccasion }: Share): string {
  return noOccasion ? count(violations, "violation") : `${kept}/${kept + broken}`;
}

/** Adds up the shares of the same rule and type. Each rule's total comes first, then its types by name. */
export function sumShares(shares: Share[]): Share[] {
  const rank = (type: string): string => (type === ALL_TYPES ? "" : type === NO_TYPE ? "\uffff" : type);
  return [...groupBy(shares, ({ rule }) => rule)].flatMap(([rule, ofRule]) =>
    [...groupBy(ofRule, ({ taskType }) => taskType)]
      .sort(([a], [b]) => (rank(a) < rank(b) ? -1 : 1))
      .map(([taskType, group]) => {
        const total = (key: "kept" | "broken" | "undecided" | "stopped" | "tasks" | "violations"): number =>
          group.reduce((sum, each) => sum + (each[key] ?? 0), 0);
        const noOccasion = group.some((each) => each.noOccasion) || undefined;
        const [kept, broken] = [total("kept"), total("broken")];
        return {
          rule,
          taskType,
          kept,
          broken,
          undecided: total("undecided"),
          stopped: total("stopped") || undefined,
          tasks: total("tasks"),
          violations: total("violations"),
          noOccasion,
          share: kept + broken > 0 && !noOccasion ? kept / (kept + broken) : null,
        };
      }),
  );
}
