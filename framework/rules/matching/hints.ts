// What some text must hold for a matcher to match what it runs. That spares most calls the full test, and a script that
// cannot be followed the doubt whether it did what it never mentions.

import { listOf } from "../../base/text/lists.ts";
import { remembered } from "../../base/text/remember.ts";
import { takesAway } from "../../base/text/selection.ts";
import { effectsOf } from "../../record/effects.ts";
import type { Operation } from "../../record/operation.ts";
import type { Action } from "../../record/outline.ts";
import type { SimpleCommand } from "../../record/shell/commands.ts";
import { mayBeGitAlias } from "../../record/shell/git-aliases.ts";
import { isInterpreter, isShell } from "../../record/shell/interpreters.ts";
import { purposesOf } from "../../record/shell/purposes.ts";
import { isScript } from "../../record/shell/scripts.ts";
import { isUnknown } from "../../record/shell/words.ts";
import { type Timeline, textInput } from "../../record/timeline.ts";
import { isFileTool, SHELL_TOOL } from "../../record/tools.ts";
import type { Matcher, Regex } from "../language/schema.ts";
import { containsText } from "../language/text-patterns.ts";
import { matchesPath } from "./paths.ts";

/** The plain words with which a regular expression must start, where it has no alternative to them. */
const OPENING_WORDS = /^\^([\w ]+ )(?![?*{])(?:[^|()]|\((?:[^()]|\([^()]*\))*\))*$/;
const MAY_RUN_TESTS = /test|spec|check|verify|\b(?:make|just|mise|task|npm|pnpm|yarn|bun|mvnw?|gradlew?|rake|tox)\b/i;
const NAMES_INTERPRETER = /py|ruby|node|perl/i;
/** An answer or Ctrl-C, typed into an open program. Anything more may be code, which can call what is defined elsewhere. */
const PLAIN_KEYS = /^[\w\s\p{Cc}.,!?']*$/u;
const COMMAND_ENDS = /\\n|[\n;|&"'`]/;
const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`/gs;
const LINE_STARTS = /\\n\+?|^\+|["'`]/gm;

/** Lists of words, all of one of which a matching command has. Absent where it may have any. */
const wordsNeededBy = remembered(({ command, message, pushesTo }: Matcher): string[][] | undefined => {
  if (message !== undefined || pushesTo !== undefined) return [["git", message === undefined ? "push" : "commit"]];
  const needed = listOf(command).flatMap((pattern) => (takesAway(pattern) ? [] : [wordsIn(pattern)]));
  return needed.length > 0 ? needed : undefined;
});

function wordsIn(pattern: string | Regex): string[] {
  const plain = typeof pattern === "string" ? pattern : pattern.flags ? "" : OPENING_WORDS.exec(pattern.regex)?.[1];
  return plain?.match(/\w+/g) ?? [];
}

function hasWords(text: string, lists: string[][] | undefined): boolean {
  return lists?.some((words) => words.every((word) => text.includes(word))) ?? true;
}

function needsCommand({ command, runs, flag, message, pushesTo }: Matcher): boolean {
  return (command ?? runs ?? flag ?? message ?? pushesTo) !== undefined;
}

const textOf = remembered(({ program, spellings, assignments, standardInput }: SimpleCommand) =>
  [...assignments, ...spellings, standardInput && isInterpreter(program) ? standardInput : ""].join(" "),
);

/** A test that is false where an operation that is known in full plainly cannot match. */
export const screenFor = remembered((matcher: Matcher): ((operation: Operation) => boolean) => {
  const words = wordsNeededBy(matcher);
  const wantsCommand = needsCommand(matcher);
  const wantsPurpose = matcher.runs !== undefined;
  const wantsChange = (matcher.changes ?? matcher.adds) !== undefined;
  const wantsFile = matcher.path !== undefined;
  return ({ command, changes, unnamed, reads, mayRead, suspects, remote, opaque }) => {
    if (suspects || remote) return true;
    if (changes.length + unnamed.length === 0 && (wantsChange || (wantsFile && reads.length + mayRead.length === 0)))
      return false;
    if (!command) return !wantsCommand;
    if (wantsPurpose && !opaque && purposesOf(command).length === 0) return false;
    return (
      words === undefined || hasWords(textOf(command), words) || (command.program === "git" && mayBeGitAlias(command))
    );
  };
});

/** False where a call cannot be followed, but its text holds all that it runs, and nothing there could match. */
export function mayHide(matcher: Matcher, action: Action, timeline: Timeline): boolean {
  const { tool: called } = action.call;
  if (isFileTool(called) && needsCommand(matcher)) return false;
  const text = scriptOf(action);
  if (text === undefined) return true;
  const { command, flag, runs, adds, path, changes, named, tool } = matcher;
  const isNamed = (word: string): boolean => matchesPath(path, word.replaceAll("\\", "/"), timeline);
  return (
    hasWords(text, wordsNeededBy(matcher)) &&
    (command === undefined ||
      listOf(command).some((each) => typeof each === "string" || somePartMatches(text, each))) &&
    (changes === undefined || mayHideChange(action)) &&
    (flag === undefined || listOf(flag).some((each) => mentionsFlag(text, each))) &&
    (runs !== "tests" || MAY_RUN_TESTS.test(text)) &&
    (adds === undefined || containsText(text.replace(LINE_STARTS, "\n"), adds)) &&
    (tool !== "edit" || text.includes("patch")) &&
    (!named ||
      path === undefined ||
      path === "same" ||
      [...new Set(text.match(/[\w~/\\.-]*[./][\w.-]+/g))].some(isNamed))
  );
}

export function mayHideChange(action: Action): boolean {
  return action.line !== undefined || scriptOf(action) === undefined || mayChangeFiles(action);
}

function somePartMatches(text: string, pattern: Regex): boolean {
  return text.split(COMMAND_ENDS).some((part) => containsText(part.trim(), pattern));
}

/** Whether a script patches, or holds a string that would change files if it were run as a command. */
const mayChangeFiles = remembered(({ call }: Action): boolean => {
  const source = textInput(call, "source");
  if (source === undefined || source.includes("apply_patch")) return true;
  return (source.match(STRING) ?? []).some((literal) =>
    changesFiles(literal.slice(1, -1).replaceAll("\\n", "\n").replace(/\\(.)/g, "$1")),
  );
});

function changesFiles(command: string): boolean {
  const { operations } = effectsOf({ tool: SHELL_TOOL, input: { command } }, "/");
  return operations.some(({ changes, unnamed }) => changes.length + unnamed.length > 0);
}

function mentionsFlag(text: string, flag: string): boolean {
  return /^-\w$/.test(flag) ? new RegExp(`\\W-\\w*${flag[1]}`).test(text) : takesAway(flag) || text.includes(flag);
}

/** The text of a script. Absent if it may run text from elsewhere. */
export function scriptOf({ call, line }: Action): string | undefined {
  // In PowerShell a statement may start with a variable, and then runs nothing.
  const isPowerShell = call.input.shell === "powershell";
  const runsOtherText = line?.commands.some(
    ({ program, args: [first = ""] }) =>
      // `$PYTHON build.py` runs a script, as any interpreter would.
      (isUnknown(program) && !isPowerShell && !(NAMES_INTERPRETER.test(program) && isScript(first))) ||
      isShell(program) ||
      /^(?:eval|source|iex|invoke-expression)$/i.test(program),
  );
  if (runsOtherText) return undefined;
  const plainKeys = textInput(call, "chars")?.match(PLAIN_KEYS)?.[0];
  const text = line ? textInput(call, "command") : (textInput(call, "source") ?? plainKeys);
  return text === undefined || /\b(?:load|eval)\b/.test(text) ? undefined : text;
}
