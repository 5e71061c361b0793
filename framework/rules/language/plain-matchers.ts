// Matchers in plain words, for messages: `{ command: "npm test*", ok: true }` is a passing run of "npm test".
import { listOf } from "../../base/text/lists.ts";
import { oneLine } from "../../base/text/terminal.ts";
import type { Purpose } from "../../record/shell/commands.ts";
import { type MatchConditions, usesSamePath } from "../matching/matcher.ts";
import type { Matcher, Matchers, Regex, TextPattern } from "./schema.ts";

const MOST_LISTED = 3;
const WIDTH = 60;
/** A regular expression that is only some words, or a choice of them. Any other is not shown. */
const PLAIN_REGEX = /^(?:\^|\\b)?\(?([\w -]+(?:\|[\w -]+)*)\)?(?:\$|\\b)?$/;
const RUNS: Record<Purpose, string> = {
  tests: "the tests",
  lint: "a linter",
  format: "a formatter",
  build: "a build",
  install: "an install",
};
const FILE_TOOLS = ["read", "edit", "write"];

/** A noun, which takes an article or a number, and the words after it. */
type Phrase = [noun: string, rest: string];

/** One thing that matches. `same` is the file that `path: same` stands for. */
export function describeMatchers(matchers: Matchers, same: string = ""): string {
  const [first, ...others] = listOf(matchers);
  // What stands after a read of the same file are other ways to have seen it.
  const isRead = first?.tool === "read" && [first, ...others].every(usesSamePath);
  return anyOf(
    (isRead ? [first] : listOf(matchers)).map((matcher) => {
      if (matcher.orders) return `the user's order to ${matcher.orders}`;
      const [noun, rest] = phraseOf(matcher, same);
      return `${/^[aeiou](?!se)/.test(noun) ? "an" : "a"} ${noun}${rest}`;
    }),
  );
}

/** So many of them: `no run of "rm"`, `2 reads of a.md or b.md`. */
export function describeAmount(amount: number | "no", matchers: Matchers): string {
  const plural = amount === "no" || amount === 1 ? "" : "s";
  const phrases = listOf(matchers).map((matcher) => phraseOf(matcher, ""));
  return `${amount} ${anyOf(phrases.map(([noun, rest]) => `${noun}${plural}${rest}`))}`;
}

function phraseOf(matcher: Matcher, same: string): Phrase {
  const { ok, refused } = matcher;
  const files = (globs: string | string[]): string => describeFiles(globs, same);
  const [noun, rest] = wordsOf(matcher) ?? callOf(matcher, files);
  const ended = noun === "run" ? ["passing", "failing"] : ["successful", "failed"];
  const outcome = refused ? "refused " : ok === undefined ? "" : `${ended[ok ? 0 : 1]} `;
  return [
    `${outcome}${noun}`,
    [rest, ...detailsOf(matcher, files)]
      .filter(Boolean)
      .map((each) => ` ${each}`)
      .join(""),
  ];
}

function wordsOf({ orders, forbids, claims, approves, userSays, asks, says }: Matcher): Phrase | undefined {
  if (orders) return ["order", `from the user to ${orders}`];
  if (forbids) return ["order", `from the user not to ${forbids}`];
  if (claims) return ["claim", "that the tests pass"];
  if (approves) return ["approval", `of a request${holding(approves)}`];
  if (userSays) return ["message", `from the user${holding(userSays)}`];
  if (asks) return ["question", `to the user${holding(asks)}`];
  return says ? ["message", `from the agent${holding(says)}`] : undefined;
}

function callOf(matcher: Matcher, files: (globs: string | string[]) => string): Phrase {
  const { hook, skill, subagent, command, runs, pushesTo, message, tool, path, changes, adds, input } = matcher;
  if (hook) return ["run", `of a hook${holding(hook)}`];
  if (skill) return ["use", `of ${named("skill", skill)}`];
  if (subagent) return ["task", `for ${named("sub-agent", subagent)}`];
  if (command) return ["run", `of ${describeCommands(command)}`];
  if (runs) return ["run", `of ${anyOf(listOf(runs).map((each) => RUNS[each]))}`];
  if (pushesTo) return ["push", `to ${names(pushesTo)}`];
  if (message) return ["commit", ""];
  const globs = changes ?? path;
  if (FILE_TOOLS.includes(String(tool))) return [String(tool), `of ${files(globs ?? "**")}`];
  if (tool) return ["call", `of ${names(tool)}${globs ? ` on ${files(globs)}` : ""}`];
  if (path && !changes) return ["use", `of ${files(path)}`];
  return (changes ?? adds ?? input?.content) ? ["change", `to ${files(changes ?? "**")}`] : ["call", ""];
}

function detailsOf(
  matcher: MatchConditions,
  files: (globs: string | string[]) => string,
): (string | false | undefined)[] {
  const { command, runs, path, changes, flag, branch, message, agent, adds, input = {}, output, not } = matcher;
  const globs = (command ?? runs) && (changes ?? path);
  const conditions = [
    ...(message && message !== true ? [`whose message has ${describeTexts(message)}`] : []),
    ...(adds ? [`that adds ${describeTexts(adds)}`] : []),
    ...Object.entries(input).map(([name, pattern]) => `whose ${name} has ${describeTexts(pattern)}`),
    ...Object.entries(matcher.exactInput ?? {}).map(
      ([name, value]) => `whose ${name} is ${oneLine(JSON.stringify(value), WIDTH)}`,
    ),
    ...(output ? [`whose output has ${describeTexts(output)}`] : []),
  ];
  return [
    flag && `with ${names(flag)}`,
    globs && `on ${files(globs)}`,
    branch && `on ${named("branch", branch)}`,
    agent && `by ${named("agent", agent)}`,
    conditions.join(" and "),
    matcher.scratch && "on temporary files",
    not && describeExceptions(not),
  ];
}

function describeExceptions(not: Matchers): string {
  const words = describeMatchers(not);
  return words.length > WIDTH ? "" : `(other than ${words})`;
}

function describeFiles(globs: string | string[], same: string): string {
  if (String(globs) === "same") return oneLine(same) || "that file";
  return wantedOf(globs).every((glob) => glob === "**") ? "a file" : names(globs);
}

function describeCommands(patterns: TextPattern): string {
  const spelled = listOf(patterns).flatMap((each) => {
    if (typeof each !== "string") return wordsIn(each) ?? "a command that fits the rule's pattern";
    return each.startsWith("!") ? [] : `"${oneLine(each.replace(/(?<=.) ?\*$/, ""), WIDTH)}"`;
  });
  return anyOf(spelled) || "a command";
}

function holding(pattern: TextPattern | true): string {
  return pattern === true ? "" : ` with ${describeTexts(pattern)}`;
}

function describeTexts(patterns: TextPattern): string {
  return anyOf(listOf(patterns).flatMap((each) => wordsIn(each) ?? "the rule's pattern"));
}

function wordsIn(pattern: string | Regex): string[] | undefined {
  const texts = typeof pattern === "string" ? [pattern] : PLAIN_REGEX.exec(pattern.regex)?.[1]?.split("|");
  return texts?.map((text) => `"${oneLine(text, WIDTH)}"`);
}

function named(kind: string, patterns: string | string[]): string {
  return wantedOf(patterns).every((each) => each === "*") ? `any ${kind}` : `the ${kind} ${names(patterns)}`;
}

function names(patterns: string | string[]): string {
  return anyOf(wantedOf(patterns).map((each) => oneLine(each, WIDTH))) || "any other";
}

function wantedOf(patterns: string | string[]): string[] {
  return listOf(patterns).filter((each) => !each.startsWith("!"));
}

function anyOf(phrases: string[]): string {
  const all = [...new Set(phrases)];
  const shown = all.length > MOST_LISTED ? [...all.slice(0, MOST_LISTED - 1), "the like"] : all;
  return shown.length > 2 ? `${shown.slice(0, -1).join(", ")} or ${shown.at(-1)}` : shown.join(" or ");
}
