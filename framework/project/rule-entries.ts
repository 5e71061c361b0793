// From the entries of a `rules` list to the rules that they stand for.
import { didYouMean } from "../base/input/nearest.ts";
import type { Reporter } from "../base/input/reporter.ts";
import type { KeyPath } from "../base/input/yaml-file.ts";
import { listOf } from "../base/text/lists.ts";
import type { TaughtProgram } from "../record/shell/commands.ts";
import { builtInEvaluators } from "../rules/built-in/index.ts";
import type { UserRule } from "../rules/language/schema.ts";
import { OPTION_NAMES, type RuleOptions } from "../rules/named/options.ts";
import { checkTextPattern } from "./checks/matcher-checks.ts";
import { checkGuardable, checkUserRule } from "./checks/rule-checks.ts";
import { namedRule, namedRuleIds, optionsOfRule } from "./named-rules.ts";

/** A built-in rule, with its options. */
export type UsedRule = RuleOptions &
  Partial<Pick<UserRule, "id" | "description" | "severity" | "instruction" | "examples" | "guard">> & { use: string };
export type RuleEntry = string | UserRule | UsedRule;

export interface RuleSet {
  names: string[];
  own: UserRule[];
  /** The commands that a `tests` option names. */
  programs?: TaughtProgram[];
}

const SETTINGS = ["id", "description", "severity", "instruction", "examples", "guard"];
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

/** `known` names the rules that exist already. One of those, or one of this list, goes before a named rule. */
export function readRuleEntries(entries: RuleEntry[], known: string[], report: Reporter): RuleSet {
  const set: Required<RuleSet> = { names: [], own: [], programs: [] };
  const taken = [...known, ...entries.flatMap((entry) => (typeof entry === "string" ? [] : idOf(entry)))];
  for (const [index, entry] of entries.entries()) {
    const path = ["rules", index];
    if (typeof entry === "string") {
      const name = ruleNamed(entry, [...taken, ...namedRuleIds()], path, report);
      if (!taken.includes(name) && !set.names.includes(name) && namedRuleIds().includes(name))
        set.own.push(usedRule({ use: name }, path, report));
      set.names.push(name);
      continue;
    }
    const rule =
      entry.use === undefined ? ownRule(entry as UserRule, path, report) : usedRule(entry as UsedRule, path, report);
    const isTaken = known.includes(rule.id) && rule.use !== rule.id;
    if (isTaken || set.own.some(({ id }) => id === rule.id))
      report.error(
        [...path, "id"],
        `there is already a rule "${rule.id}"${entry.id ? "" : ". Give this one an `id`."}`,
      );
    if (rule.guard) checkGuardable(rule, [...path, "guard"], report);
    set.own.push(rule);
    set.names.push(rule.id);
    if ("tests" in entry) set.programs.push({ command: listOf(entry.tests), runs: ["tests"] });
  }
  return set;
}

export function idOf(entry: RuleEntry): string {
  return typeof entry === "string" ? entry : (entry.id ?? entry.use ?? "");
}

function ownRule(rule: UserRule, path: KeyPath, report: Reporter): UserRule {
  if (rule.id === undefined) report.error(path, `rules[${path[1]}] needs the key "id", or "use" for a built-in rule`);
  else checkUserRule(rule, path, report);
  for (const name of OPTION_NAMES.filter((each) => each in rule))
    report.error([...path, name], `\`${name}\` is an option of a built-in rule, and belongs beside \`use\``);
  return rule;
}

function usedRule(entry: UsedRule, path: KeyPath, report: Reporter): UserRule {
  const inCode = builtInEvaluators.map(({ rule }) => rule);
  const use = ruleNamed(entry.use, [...namedRuleIds(), ...inCode], [...path, "use"], report);
  const isNamed = namedRuleIds().includes(use);
  const allowed = [...SETTINGS, ...(isNamed ? optionsOfRule(use) : [])];
  for (const key of Object.keys(entry).filter((each) => each !== "use" && !allowed.includes(each)))
    report.error([...path, key], `${use} takes no \`${key}\`. It takes ${allowed.join(", ")}.`);
  if (use === "protected-paths" && !entry.paths)
    report.error(path, "protected-paths needs `paths`, as in { use: protected-paths, paths: [dist/**] }");
  checkTextPattern(entry.patterns, [...path, "patterns"], report);
  const settings = Object.fromEntries(Object.entries(entry).filter(([key]) => SETTINGS.includes(key)));
  if (!isNamed) return { id: use, use, ...settings };
  // The file's examples are of the rule with no options.
  const { examples: _, ...rule } = namedRule(use, entry);
  return { ...rule, ...settings };
}

/** Some settings less what no trial depends on while the guard is off, for their fingerprint. */
export function withoutDailyKeys<Written extends { rules?: RuleEntry[] }>(written: Written): Written {
  const rules = (written.rules ?? []).map((entry) => {
    if (typeof entry === "string") return entry;
    const { guard, instruction, examples, ...rest } = entry;
    return (Object.keys(rest).length === 1 && rest.use) || rest;
  });
  // It is on whether it is listed or not.
  const listed = rules.filter((entry) => entry !== "context-loading");
  return { ...written, rules: listed.length > 0 ? listed : undefined };
}
