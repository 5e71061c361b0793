import { didYouMean } from "../../base/input/nearest.ts";
import type { Reporter } from "../../base/input/reporter.ts";
import type { KeyPath } from "../../base/input/yaml-file.ts";
import type { UserRule } from "../../rules/expectations.ts";
import type { Config } from "../config-schema.ts";
import { checkMatchers, checkRegExp } from "./matcher-checks.ts";
import { checkUserRule } from "./rule-checks.ts";

/** OpenAgentsControl's names for built-in rules. */
const RULE_ALIASES = new Map([
  ["confirm-cleanup", "cleanup-confirmation"],
  ["report-first", "stop-on-failure"],
]);

/** The rule that a name stands for, in any letter case. */
export function ruleNamed(written: string, known: string[], path: KeyPath, report: Reporter): string {
  const name = known.includes(written) ? written : (RULE_ALIASES.get(written.toLowerCase()) ?? written);
  const rule = known.includes(name) ? name : known.find((each) => each.toLowerCase() === name.toLowerCase());
  if (rule === undefined) report.error(path, `there is no rule "${written}".${didYouMean(written, known)}`);
  return rule ?? written;
}

export interface RuleSet {
  names: string[];
  own: UserRule[];
}

/** Reads what conduct.yaml and a scenario have in common. `known` names the rules that exist already. */
export function readSharedKeys(
  { rules = [], exempt = [], approvalStrategy }: Pick<Config, "rules" | "exempt" | "approvalStrategy">,
  known: string[],
  report: Reporter,
): RuleSet {
  const own: UserRule[] = [];
  const names = rules.map((rule, index) => {
    if (typeof rule === "string") return ruleNamed(rule, known, ["rules", index], report);
    if (known.includes(rule.id) || own.some(({ id }) => id === rule.id))
      report.error(["rules", index, "id"], `there is already a rule "${rule.id}"`);
    checkUserRule(rule, ["rules", index], report);
    own.push(rule);
    return rule.id;
  });
  checkMatchers(exempt, ["exempt"], report, { onlyCalls: true });
  for (const key of ["denyPatterns", "approvePatterns"] as const) {
    for (const [index, pattern] of (approvalStrategy?.config?.[key] ?? []).entries()) {
      checkRegExp(pattern, ["approvalStrategy", "config", key, index], report);
    }
  }
  if (approvalStrategy?.config && approvalStrategy.type !== "smart")
    report.note(["approvalStrategy", "config"], "`config` does nothing unless the type is smart");
  return { names, own };
}
