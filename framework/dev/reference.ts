// The text of docs/reference.md, from the schemas' descriptions, the commands' help and the named rules.
import { Command, type Option } from "commander";
import { addCommands } from "../cli/commands.ts";
import { configSchema, sharedKeys } from "../project/config-schema.ts";
import { namedRule, namedRuleIds, optionsOfRule } from "../project/named-rules.ts";
import { promptKeys, scenarioSchema } from "../project/scenarios/schema.ts";
import { BUILT_IN_DESCRIPTIONS } from "../rules/built-in/descriptions.ts";
import { matcherSchema, userRuleKeys } from "../rules/language/schema.ts";
import { optionKeys } from "../rules/named/options.ts";
import { DEFAULT_RUNTIME } from "../runtimes/index.ts";

interface Schema {
  description?: string;
  enum?: unknown[];
  properties?: Keys;
  items?: Schema;
  additionalProperties?: Schema | boolean;
}
type Keys = Record<string, Schema>;

/** Their own keys are told elsewhere. */
const CLOSED = ["rules", "examples", "intent", "prompts"];
/** A flag of this many commands is listed once, apart from them. */
const SHARED_BY = 2;

const code = (name: unknown): string => `\`${name}\``;
const listed = (names: unknown[]): string => names.map(code).join(", ");
const plain = (text: string): string => text.replace(/`[^`]*`|[*<]/g, (it) => (it.length > 1 ? it : `\\${it}`));
const section = (heading: string, lines: string[]): string => `${heading}\n\n${lines.join("\n")}`;
const without = (keys: Keys, ...others: object[]): Keys =>
  Object.fromEntries(Object.entries(keys).filter(([key]) => key !== "$schema" && !others.some((it) => key in it)));

/** Every runtime takes the same keys, so one stands for all. */
function keysUnder({ properties, items, additionalProperties }: Schema): Keys {
  const inner = items ?? additionalProperties;
  if (properties) return properties[DEFAULT_RUNTIME.name]?.properties ?? properties;
  return typeof inner === "object" ? keysUnder(inner) : {};
}

/** A key that needs no description is only named, on its parent's line. */
function keyLines(keys: Keys, indent: string = ""): string[] {
  return Object.entries(keys).flatMap(([key, schema]) => {
    const inner = CLOSED.includes(key) ? {} : keysUnder(schema);
    const bare = Object.entries(inner).filter(([, it]) => !it.description && !it.properties);
    const values = schema.enum ? ` (${listed(schema.enum)})` : "";
    const sentences = [
      plain(schema.description ?? ""),
      bare.length > 0 ? `It takes ${listed(bare.map(([name]) => name))}` : "",
    ];
    const line = `${indent}- ${code(key)}${values}: ${sentences.filter(Boolean).join(". ")}`;
    return [line, ...keyLines(without(inner, Object.fromEntries(bare)), `${indent}  `)];
  });
}

function ruleLines(): string[] {
  return namedRuleIds().map((id) => {
    const options = optionsOfRule(id);
    return `- ${code(id)}: ${namedRule(id).description}${options.length > 0 ? ` (${listed(options)})` : ""}`;
  });
}

function commandsUnder(parent: Command, prefix: string = ""): [string, Command][] {
  return parent.commands.flatMap((command) =>
    command.commands.length > 0 ? commandsUnder(command, `${command.name()} `) : [[prefix + command.name(), command]],
  );
}

function flagLine({ flags, description, argChoices }: Option): string {
  return `- ${code(flags)}: ${plain(description)}${argChoices ? ` (${listed(argChoices)})` : ""}`;
}

async function commandSections(): Promise<string[]> {
  const program = new Command();
  await addCommands(program);
  const commands = commandsUnder(program);
  const users = new Map<string, string[]>();
  for (const [name, { options }] of commands)
    for (const line of options.map(flagLine)) users.set(line, [...(users.get(line) ?? []), name]);
  const shared = new Map([...users].filter(([, names]) => names.length >= SHARED_BY));
  const groups = new Map<string, string[]>();
  for (const [line, names] of shared) groups.set(listed(names), [...(groups.get(listed(names)) ?? []), `  ${line}`]);

  const own = commands.flatMap(([name, command]) => [
    `- **${code(`${name} ${command.usage().replace("[options]", "").trim()}`.trim())}**: ${plain(command.description())}`,
    ...command.options.map(flagLine).flatMap((line) => (shared.has(line) ? [] : [`  ${line}`])),
  ]);
  const common = [...groups].flatMap(([names, lines]) => [`- For ${names}:`, ...lines]);
  return [section("## Commands", own), section("### Shared flags", common)];
}

export async function referencePage(): Promise<string> {
  const scenario: Keys = scenarioSchema.properties;
  const inCode = Object.entries(BUILT_IN_DESCRIPTIONS).map(([id, description]) => `- ${code(id)}: ${description}`);
  const sections = [
    "# Reference\n\n`npm run schemas` writes this page from the schemas, the commands' help and `rules/*.yaml`.",
    section("## Named rules", ruleLines()),
    section("Their options, written beside `use`:", keyLines(optionKeys)),
    section("These rules are written in code:", inCode),
    section("## A rule", keyLines(userRuleKeys)),
    section("## A matcher", keyLines(matcherSchema.properties)),
    section("## conduct.yaml", keyLines(without(configSchema.properties, sharedKeys))),
    section(
      "## Shared keys\n\nThese go in conduct.yaml or a scenario. A scenario's value wins, but its rules, exemptions, set-up, fakes, hosts, variables and `withoutHooks` are added.",
      keyLines(without(sharedKeys)),
    ),
    section("## A scenario", keyLines(without(scenario, sharedKeys, promptKeys))),
    section(
      "### A prompt\n\nThese go beside `prompt`, or beside the `text` of each of `prompts`.",
      keyLines(promptKeys),
    ),
    section("### Intent options", keyLines(scenario.intent?.properties ?? {})),
    ...(await commandSections()),
  ];
  return `${sections.join("\n\n")}\n`;
}
