// The named rules: files in the rule language, in the package's rules/ folder.
import { readdirSync, readFileSync } from "node:fs";
import { type Document, isCollection, parse, parseDocument, visit } from "yaml";
import { shippedFile } from "../base/files/shipped.ts";
import type { UserRule } from "../rules/language/schema.ts";
import { filledIn, OPTION_NAMES, type OptionName, type RuleOptions } from "../rules/named/options.ts";

const SUFFIX = ".yaml";

let names: string[] | undefined;

export function namedRuleIds(): string[] {
  names ??= readdirSync(shippedFile("rules")).map((file) => file.slice(0, -SUFFIX.length));
  return names;
}

export function namedRuleText(id: string): string {
  return readFileSync(shippedFile(`rules/${id}${SUFFIX}`), "utf8");
}

/** Only its line is parsed, since parsing every rule would be a third of the time to list them. */
export function descriptionOfRule(id: string): string {
  return parse(/^description: .*/m.exec(namedRuleText(id))?.[0] ?? "").description;
}

export function optionsOfRule(id: string): OptionName[] {
  const text = namedRuleText(id);
  return OPTION_NAMES.filter((name) => text.includes(`&${name} `) || text.includes(`&${name}\n`));
}

/** A named rule as plain data, with its options filled in. */
export function namedRule(id: string, options: RuleOptions = {}): UserRule {
  const document: Document = parseDocument(namedRuleText(id), { merge: true });
  const given = OPTION_NAMES.filter((name) => options[name] !== undefined);
  const filled = new Set<unknown>();
  visit(document, (_key, node) => {
    if (!isCollection(node) || filled.has(node) || !given.includes(node.anchor as OptionName)) return undefined;
    const value = filledIn(node.anchor as OptionName, options, node.toJS(document));
    const replacement = Object.assign(document.createNode(value), { anchor: node.anchor });
    filled.add(replacement);
    return replacement;
  });
  // Through JSON, so that the places of one anchor share nothing.
  return JSON.parse(JSON.stringify(document.toJS()));
}
