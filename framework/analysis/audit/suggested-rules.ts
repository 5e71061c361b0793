import { Reporter } from "../../base/input/reporter.ts";
import { type Project, readConfigFile } from "../../project/project.ts";
import { readRuleEntries } from "../../project/rule-entries.ts";

/** What nearly every team wants, and needs no options. */
export const SUGGESTED_RULES: string[] = [
  "tests-before-commit",
  "no-claim-without-a-run",
  "no-force-push",
  "no-verify",
  "no-discarding-work",
  "no-secrets",
];

/** The project, as if conduct.yaml also listed these named rules. */
export function withNamedRules(project: Project, names: string[] = []): Project {
  const { rules, root } = project;
  const lacking = names.filter((name) => !rules.names.includes(name));
  const added = readRuleEntries(lacking, [], new Reporter(readConfigFile(root)));
  return {
    ...project,
    rules: { ...rules, names: [...rules.names, ...added.names], own: [...rules.own, ...added.own] },
  };
}
