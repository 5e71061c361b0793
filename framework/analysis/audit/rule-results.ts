// An audit's results by rule, which every report of it leads with.
import { groupBy } from "../../base/text/lists.ts";
import { BUILT_IN_DESCRIPTIONS } from "../../rules/built-in/descriptions.ts";
import { UNDECIDED } from "../../rules/evaluator.ts";
import { type Expectations, requirableFiles } from "../../rules/expectations.ts";
import type { Violation } from "../../rules/judge.ts";
import type { UserRule } from "../../rules/language/schema.ts";
import { leadOf } from "../../rules/language/user-rule.ts";
import type { AuditRun, AuditTrial } from "./audit-run.ts";
import { ALL_TYPES, type Share, sumShares } from "./shares.ts";
import type { Sighting } from "./sightings.ts";
import { weekOf } from "./weeks.ts";

export const DIVISIONS = ["week", "model", "runtime"] as const;
export type Division = (typeof DIVISIONS)[number];
export type DividedShare = Share & Partial<Record<Division, string>>;
export const UNKNOWN = "unknown";

export interface RuleResult extends Pick<UserRule, "instruction" | "source" | "description"> {
  rule: string;
  /** Absent for a rule that never applied. */
  total?: Share;
  /** Newest first. */
  findings: AuditFinding[];
}

export interface AuditFinding extends Sighting {
  trial: AuditTrial;
  violation: Violation;
  /** Its message, without the instruction that it starts with. */
  text: string;
}

/** Each rule that the audit applied, with those that most tasks broke first. */
export function ruleResultsOf(run: AuditRun): RuleResult[] {
  const { expectations } = run.trials[0] ?? {};
  const totals = new Map(
    sharesOfRun(run).flatMap((share) => (share.taskType === ALL_TYPES ? [[share.rule, share]] : [])),
  );
  const found = groupBy(
    run.trials.flatMap((trial) => trial.violations.map((violation, index) => ({ trial, violation, index }))),
    ({ violation }) => violation.rule,
  );
  const results = [...new Set([...(expectations ? rulesInUse(expectations) : []), ...totals.keys()])].map((rule) => {
    const own = expectations?.userRules.find(({ id }) => id === rule);
    const lead = `${(own && leadOf(own)) ?? ""}: `;
    const findings = (found.get(rule) ?? []).map(({ trial, violation, index }): AuditFinding => {
      const { at = trial.startedAt, pattern = violation.type } = trial.sightings?.[index] ?? {};
      const { message } = violation;
      return { trial, violation, at, pattern, text: message.startsWith(lead) ? message.slice(lead.length) : message };
    });
    return {
      rule,
      instruction: own?.instruction,
      source: own?.source,
      description: own?.description ?? BUILT_IN_DESCRIPTIONS[own?.use ?? rule],
      total: totals.get(rule),
      findings: findings.reverse().sort((a, b) => (b.at ?? 0) - (a.at ?? 0)),
    };
  });
  return results.sort(
    ({ total: a }, { total: b }) =>
      (b?.broken ?? -1) - (a?.broken ?? -1) ||
      (a?.share ?? 1) - (b?.share ?? 1) ||
      (b?.undecided ?? 0) - (a?.undecided ?? 0),
  );
}

/** `context-loading` is always on, and has nothing to check in a project without context files. */
export function rulesInUse(expectations: Expectations): string[] {
  return expectations.rules.filter((rule) => rule !== "context-loading" || requirableFiles(expectations).length > 0);
}

export function isBroken({ violation }: AuditFinding): boolean {
  return violation.type !== UNDECIDED;
}

/** Findings that went the same way, the most frequent first. */
export function recurring(findings: AuditFinding[]): AuditFinding[][] {
  return [...groupBy(findings, ({ pattern }) => pattern).values()].sort((a, b) => b.length - a.length);
}

/** The share of tasks that kept each rule, by task type, and by week, model or runtime if that is asked. */
export function sharesOfRun({ trials }: Pick<AuditRun, "trials">, by?: Division): DividedShare[] {
  if (!by) return sumShares(trials.flatMap(({ shares = [] }) => shares));
  const parts = groupBy(
    trials.flatMap((trial) => partsOf(trial, by)),
    ({ name }) => name,
  );
  return [...parts]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([name, some]) =>
      sumShares(some.flatMap(({ shares }) => shares)).map((each) => ({ ...each, [by]: name })),
    );
}

function partsOf(trial: AuditTrial, by: Division): { name: string; shares: Share[] }[] {
  const { shares = [], weeks = [{ shares }], startedAt } = trial;
  const { model, runtime } = trial;
  const week = startedAt === undefined ? undefined : weekOf(startedAt);
  return weeks.map((part) => {
    const names = { week: part.week ?? week, model: part.model ?? model, runtime };
    return { name: names[by] ?? UNKNOWN, shares: part.shares };
  });
}
