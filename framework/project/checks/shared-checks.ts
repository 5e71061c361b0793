import type { Reporter } from "../../base/input/reporter.ts";
import type { Config } from "../config-schema.ts";
import { checkFakes } from "../fakes.ts";
import { type RuleSet, readRuleEntries } from "../rule-entries.ts";
import { checkMatchers, checkRegExp } from "./matcher-checks.ts";

/** Reads what conduct.yaml and a scenario have in common. `known` names the rules that exist already. */
export function readSharedKeys(
  {
    rules = [],
    exempt = [],
    fakes = [],
    approvalStrategy,
  }: Pick<Config, "rules" | "exempt" | "fakes" | "approvalStrategy">,
  known: string[],
  report: Reporter,
): RuleSet {
  const set = readRuleEntries(rules, known, report);
  checkMatchers(exempt, ["exempt"], report, { onlyCalls: true });
  checkFakes(fakes, report);
  for (const key of ["denyPatterns", "approvePatterns"] as const) {
    for (const [index, pattern] of (approvalStrategy?.config?.[key] ?? []).entries()) {
      checkRegExp(pattern, ["approvalStrategy", "config", key, index], report);
    }
  }
  if (approvalStrategy?.config && approvalStrategy.type !== "smart")
    report.note(["approvalStrategy", "config"], "`config` does nothing unless the type is smart");
  return set;
}
