import type { Command } from "commander";
import { didYouMean } from "../base/input/nearest.ts";
import { InputError } from "../base/input/problem.ts";
import { oneLine } from "../base/text/terminal.ts";
import { descriptionOfRule, namedRuleIds, namedRuleText, optionsOfRule } from "../project/named-rules.ts";
import { blocksAsText, table } from "../report/blocks.ts";
import { BUILT_IN_DESCRIPTIONS } from "../rules/built-in/descriptions.ts";
import { optionKeys } from "../rules/named/options.ts";
import { withExample } from "./help.ts";
import { print, printJson } from "./print.ts";

interface Listed {
  id: string;
  description?: string;
  options: string[];
}

export default function addRulesCommand(program: Command): void {
  const command = program
    .command("rules")
    .description("List the built-in rules, or print one")
    .argument("[name]", "the rule to print")
    .option("--json", "print one JSON document")
    .action((name: string | undefined, { json }: { json?: boolean }) => {
      const rules = listedRules();
      const chosen = name === undefined ? undefined : ruleCalled(name, rules);
      if (json) printJson(chosen ? [chosen] : rules);
      else print(chosen ? textOf(chosen) : listingOf(rules));
    });
  withExample(command, "conduct rules", "conduct rules tests-before-commit");
}

function listedRules(): Listed[] {
  return [
    ...namedRuleIds().map((id) => ({ id, description: descriptionOfRule(id), options: optionsOfRule(id) })),
    ...Object.entries(BUILT_IN_DESCRIPTIONS).map(([id, description]) => ({ id, description, options: [] })),
  ];
}

function ruleCalled(name: string, rules: Listed[]): Listed {
  const rule = rules.find(({ id }) => id === name.toLowerCase());
  if (rule) return rule;
  const ids = rules.map(({ id }) => id);
  throw new InputError(`There is no rule "${oneLine(name)}".${didYouMean(name, ids)}`);
}

function listingOf(rules: Listed[]): string {
  const rows = rules.map(({ id, description = "", options }) => [id, description, options.join(", ")]);
  const listing = blocksAsText(table(["Rule", "Checks", "Options"], rows));
  return `${listing}\n\nTurn one on in conduct.yaml: rules: [no-verify, { use: protected-paths, paths: [dist/**] }]`;
}

function textOf({ id, description }: Listed): string {
  if (!namedRuleIds().includes(id)) return `# ${description}. It is written in code: see docs/rules.md.\nuse: ${id}`;
  const options = optionsOfRule(id).map((name) => `# Option ${name}, at &${name}: ${optionKeys[name].description}\n`);
  return options.join("") + namedRuleText(id).trimEnd();
}
