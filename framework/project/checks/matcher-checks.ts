// Matchers that cannot match, whatever the project has. Under `never` or `every`, one would be a silent pass.

import { isDeepStrictEqual } from "node:util";
import { didYouMean } from "../../base/input/nearest.ts";
import type { Reporter } from "../../base/input/reporter.ts";
import type { KeyPath } from "../../base/input/yaml-file.ts";
import { listOf } from "../../base/text/lists.ts";
import { matchesWildcard } from "../../base/text/patterns.ts";
import { regexProblem } from "../../base/text/regex.ts";
import { selects, takesAway } from "../../base/text/selection.ts";
import { asksUser, isKnownTool, runsCommands, startsAgent, TOOL_NAMES, toolOf } from "../../record/tools.ts";
import { matchesUser, matchesWords, WORD_KEYS } from "../../rules/language/clauses.ts";
import type { Matcher, Matchers, Regex, TextPattern } from "../../rules/language/schema.ts";
import { usesSamePath } from "../../rules/matching/matcher.ts";
import { checkToolName } from "../scenarios/script-steps.ts";

export interface MatcherUse {
  /** It is the other half of a pair, and so may say `same`. */
  paired?: boolean;
  /** It is tried on calls alone. */
  onlyCalls?: boolean;
}

export interface Placed<Value> {
  value: Value;
  path: KeyPath;
}

/** The tools of which each key can be true, besides the shell. */
const TOOLS_WITH: [keyof Matcher, (tool: string) => boolean, string][] = [
  ["command", (tool) => runsCommands(tool) || tool === "read", "only bash has a `command`"],
  ["subagent", startsAgent, "only task starts a `subagent`"],
  ["skill", (tool) => ["skill", "read"].includes(tool) || runsCommands(tool), "no such tool loads a `skill`"],
  ["changes", (tool) => !toolOf(tool).readOnly, "no such tool `changes` a file"],
];
const LIST_KEYS = ["tool", "command", "path", "changes", "agent", "subagent", "skill"] as const;
const REGEX_SIGNS = /^\^|\\[bdsw.(]|^\/.*[*+?|].*\/[ims]*$/;
const JOINS_COMMANDS = /&&|(?:^|[\s*])(?:\|\|?|>>?)(?:[\s*]|$)/;

/** Each entry of a value that may be a list, with its place in the file. */
export function entriesAt<Value>(given: Value | Value[] | undefined, path: KeyPath): Placed<Value>[] {
  return listOf(given).map((value, index) => ({ value, path: Array.isArray(given) ? [...path, index] : path }));
}

export function checkMatchers(
  matchers: Matchers | undefined,
  at: KeyPath,
  report: Reporter,
  { paired, onlyCalls }: MatcherUse = {},
): void {
  for (const { value: matcher, path } of entriesAt(matchers, at)) {
    if (usesSamePath(matcher) && !paired) report.error(path, "`same` belongs in precededBy or followedBy, or in since");
    if (onlyCalls && matchesWords(matcher)) report.error(path, "only a call can match here, and not what was said");
    if (onlyCalls && matcher.hook) report.error(path, "only a call can match here, and not a hook's run");
    if ((matcher.hook as unknown) === false)
      report.error([...path, "hook"], "`hook` cannot be false. To forbid any run, write `never: { hook: true }`.");
    checkWords(matcher, path, report);
    checkTools(matcher, path, report);
    checkArguments(matcher, path, report);
    checkTexts(matcher, path, report);
    checkExclusions(matcher, path, report);
    checkMatchers(matcher.not, [...path, "not"], report);
  }
}

/** Reports each regular expression of a text pattern that cannot be compiled. */
export function checkTextPattern(pattern: TextPattern | undefined, at: KeyPath, report: Reporter): void {
  for (const { value, path } of entriesAt(pattern, at)) {
    if (typeof value === "object") checkRegex(value, [...path, "regex"], report);
    else if (REGEX_SIGNS.test(value))
      report.warn(path, `"${value}" is taken as it stands. For a regular expression, write { regex: … }.`);
  }
}

export function checkRegExp(pattern: string, path: KeyPath, report: Reporter, flags?: string): void {
  const problem = regexProblem(pattern, flags);
  if (problem) report.error(path, problem);
}

function checkRegex({ regex, flags }: Regex, path: KeyPath, report: Reporter): void {
  const inline = /^\(\?([ims]+)\)/.exec(regex);
  if (inline) report.error(path, `in place of ${inline[0]}, write \`flags: ${inline[1]}\` beside the regex`);
  else if (regex.includes("\b"))
    report.error(path, "in double quotes, YAML reads \\b as a backspace. Put the expression in single quotes.");
  else checkRegExp(regex, path, report, flags);
}

/** Whether one event can match both keys. The agent's question is an event of its own. */
function isSameSpeaker(...keys: string[]): boolean {
  return keys.every((key) => matchesUser({ [key]: true })) || keys.every((key) => key === "says" || key === "claims");
}

function checkWords(matcher: Matcher, path: KeyPath, report: Reporter): void {
  const said = WORD_KEYS.filter((key) => matcher[key] !== undefined);
  for (const key of said) {
    if ((matcher[key] as unknown) === false)
      report.error([...path, key], `\`${key}\` cannot be false. To forbid it, write \`never: { ${key}: true }\`.`);
  }
  const [first] = said;
  if (!first) return;
  // The question tool's words belong to its call, and a yes is also something that the user says.
  const ofCall = first !== "says" && listOf(matcher.tool).every((tool) => asksUser(tool.toLowerCase()));
  const fitting: string[] = [first, "agent", "not", ...said.filter((key) => isSameSpeaker(key, first))];
  const other = Object.keys(matcher).find(
    (key) => !fitting.includes(key) && !(ofCall && ["tool", "input", "output", "ok"].includes(key)),
  );
  if (other) {
    report.error(
      [...path, other],
      `no one event has both \`${first}\` and \`${other}\`, so this matches nothing. For either, write a list of two matchers.`,
    );
  }
}

/** The tools that a matcher names, if Conduct knows what each of them does. */
function knownToolsOf({ tool }: Matcher): string[] | undefined {
  const tools = listOf(tool).map((name) => name.toLowerCase());
  return tools.length > 0 && tools.every(isKnownTool) ? tools : undefined;
}

function checkTools(matcher: Matcher, path: KeyPath, report: Reporter): void {
  for (const tool of listOf(matcher.tool).filter((name) => !/^!|\*/.test(name)))
    checkToolName(tool.toLowerCase(), [...path, "tool"], report);
  const tools = knownToolsOf(matcher);
  for (const [key, fits, reason] of TOOLS_WITH)
    if (matcher[key] && tools && !tools.some(fits)) report.warn(path, `${reason}, so this matches nothing`);
  const beside = (["command", "path", "changes", "skill"] as const).find((key) => matcher[key]);
  if (matcher.subagent && beside) {
    report.warn(
      path,
      `\`subagent\` is the call that starts one, which has no \`${beside}\`, so this matches nothing. For its own calls, write \`agent\`.`,
    );
  }
}

function checkArguments(matcher: Matcher, path: KeyPath, report: Reporter): void {
  const tools = knownToolsOf(matcher);
  const known = (tools ?? TOOL_NAMES)
    .map(toolOf)
    .flatMap(({ subject = [], otherArguments = [], changes, runs }) =>
      [subject, otherArguments, changes ? "filePath" : [], (changes ?? runs) ? "content" : []].flat(),
    );
  const plain = (name: string): string => name.toLowerCase().replaceAll("_", "");
  for (const name of Object.keys(matcher.input ?? {}).filter((each) => !known.includes(each))) {
    // Of a tool that the project brings, any name may be an argument.
    const meant = known.find((each) => plain(each) === plain(name));
    if (tools ? tools.every((tool) => toolOf(tool).subject) : meant && !matcher.tool) {
      const owner = tools?.join(" or ") ?? "a built-in tool";
      report.warn([...path, "input", name], `"${name}" is no argument of ${owner}.${didYouMean(name, known)}`);
    }
  }
}

function checkTexts(matcher: Matcher, at: KeyPath, report: Reporter): void {
  const contained: Placed<TextPattern | boolean | undefined>[] = [
    ...[...WORD_KEYS, ...(["output", "hook", "message", "adds"] as const)].map((key) => ({
      value: matcher[key],
      path: [...at, key],
    })),
    ...Object.entries(matcher.input ?? {}).map(([name, value]) => ({ value, path: [...at, "input", name] })),
  ];
  for (const { value, path } of contained) {
    if (typeof value === "boolean") continue;
    checkTextPattern(value, path, report);
    for (const text of listOf(value).filter((each) => typeof each === "string" && /^\*\w.*\w\*$|\w\.\*\w/.test(each)))
      report.warn(path, `in "${text}", * is no wildcard. Text need only be contained; or write { regex: … }.`);
  }
  for (const { value, path } of entriesAt(matcher.flag, [...at, "flag"]))
    if (!/^!?--?\w\S*$/.test(value)) report.error(path, `"${value}" is no flag. Write one such as --force or -f.`);
  checkTextPattern(matcher.command, [...at, "command"], report);
  for (const { value, path } of entriesAt(matcher.command, [...at, "command"])) {
    if (!(typeof value === "string" ? JOINS_COMMANDS.test(value) : /&&|\\\|/.test(value.regex))) continue;
    report.warn(
      path,
      "`command` is tried on each simple command, which holds no &&, pipe or redirect. For the whole line, write `input: { command: … }`.",
    );
  }
}

function checkExclusions(matcher: Matcher, path: KeyPath, report: Reporter): void {
  for (const key of LIST_KEYS) {
    const entries = listOf(matcher[key]);
    const given = entries.filter((entry) => !takesAway(entry));
    const isLeft = (entry: string): boolean =>
      selects(entries, (other) => (key === "command" ? matchesWildcard(entry, String(other)) : other === entry));
    if (given.length > 0 && given.every((entry) => typeof entry === "string" && !isLeft(entry)))
      report.warn([...path, key], "the entries with ! take away all the others, so this matches nothing");
  }
  for (const { value: other, path: at } of entriesAt(matcher.not, [...path, "not"])) {
    const isCommon = ([key, value]: [string, unknown]): boolean =>
      isDeepStrictEqual(matcher[key as keyof Matcher], value) || (value === true && key !== "ok" && key in matcher);
    if (Object.entries(other).every(isCommon))
      report.error(at, "`not` rules out all that the rest allows, so this matches nothing");
    const said = WORD_KEYS.find((key) => other[key] !== undefined);
    if (said && matcher[said] === undefined && !WORD_KEYS.some((key) => key in matcher && isSameSpeaker(key, said)))
      report.error(at, `\`not\` is tried on the same event, so \`${said}\` under it needs \`${said}\` beside it`);
  }
}
