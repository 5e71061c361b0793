// What is wrong with the form of a user's rule.

import type { Problem } from "../../base/input/problem.ts";
import type { Reporter } from "../../base/input/reporter.ts";
import type { KeyPath } from "../../base/input/yaml-file.ts";
import { atTurnEnd, beforeCall, whyNotGuardable } from "../../rules/guard/clauses.ts";
import { CLAUSES } from "../../rules/language/clauses.ts";
import type { UserRule } from "../../rules/language/schema.ts";
import { checkMatchers } from "./matcher-checks.ts";

/** A rule has exactly one of these. */
const FORMS = ["never", "every", "some", "judge"] as const;
/** Keys that mean nothing without another. */
const NEEDS: [keyof UserRule, keyof UserRule][] = [
  ["precededBy", "every"],
  ["followedBy", "every"],
  ["since", "precededBy"],
  ["unlessOnly", "since"],
  ["atLeast", "some"],
  ["atMost", "some"],
  ["about", "judge"],
];
const PAIRED_CLAUSES: readonly string[] = ["precededBy", "followedBy", "since"];
const UNGUARDABLE = "cannot be guarded, since";

export function checkUserRule(rule: UserRule, path: KeyPath, report: Reporter): void {
  const has = (key: keyof UserRule): boolean => rule[key] !== undefined;
  if (FORMS.filter(has).length !== 1 || (rule.every && !rule.precededBy && !rule.followedBy)) {
    report.error(
      path,
      `the rule "${rule.id}" needs either \`never\` alone, or \`every\` with \`precededBy\` or \`followedBy\`, or \`some\`, or \`judge\``,
    );
  } else {
    for (const [key, needed] of NEEDS)
      if (has(key) && !has(needed)) report.error([...path, key], `\`${key}\` belongs beside \`${needed}\``);
  }
  const { atLeast, atMost } = rule;
  if (atLeast === 0 && atMost === undefined)
    report.error([...path, "atLeast"], "`atLeast: 0` always holds. To forbid something, write `never`.");
  if (atLeast !== undefined && atMost !== undefined && atLeast > atMost)
    report.error([...path, "atLeast"], "`atLeast` is more than `atMost`, so the rule can never hold");
  if (rule.never && rule.within) report.note([...path, "within"], "`within` does nothing beside `never`");
  for (const clause of CLAUSES)
    checkMatchers(rule[clause], [...path, clause], report, { paired: PAIRED_CLAUSES.includes(clause) });
}

/** Whether all that is wrong is a `guard` on a rule that is otherwise sound. */
export function isAboutUnguardable({ message }: Problem): boolean {
  return message.includes(UNGUARDABLE);
}

export function checkGuardable(rule: UserRule, path: KeyPath, report: Reporter): void {
  const obstacle = whyNotGuardable(rule);
  if (obstacle) report.error(path, `"${rule.id}" ${UNGUARDABLE} ${obstacle}`);
  else if (!beforeCall(rule) && !atTurnEnd(rule))
    report.warn(path, `the guard cannot keep "${rule.id}": only the result of a call can break it`);
}
