// The keys of a matcher that look at a call's text: `command`, `input` and `output`.
import { normalizePath } from "../../base/files/paths.ts";
import { listOf } from "../../base/text/lists.ts";
import { matchesWildcard } from "../../base/text/patterns.ts";
import { selects } from "../../base/text/selection.ts";
import { oneLine } from "../../base/text/terminal.ts";
import { textAddedBy } from "../../record/added-text.ts";
import type { Operation } from "../../record/operation.ts";
import { hasFlag, hiddenFlagsOf } from "../../record/shell/flags.ts";
import { mayBeGitAlias } from "../../record/shell/git-aliases.ts";
import { possibleCommandsOf } from "../../record/shell/possible-commands.ts";
import { spelled } from "../../record/shell/words.ts";
import { hidesCommitMessage, textFedTo } from "../../record/shell/written-text.ts";
import { type Call, lookUp } from "../../record/timeline.ts";
import { toolOf } from "../../record/tools.ts";
import { keptPartsOf } from "../../record/trimmed-output.ts";
import type { Candidate } from "../matching/match.ts";
import { all, type Match } from "../matching/match.ts";
import { changedPaths } from "../matching/paths.ts";
import type { Regex, TextPattern } from "./schema.ts";
import { containsText } from "./text-patterns.ts";

export const UNATTRIBUTED = "the record does not show which program of the command changed the file";
/** The standard input of these programs is a file's content, so `command` patterns do not search it. */
const FILE_WRITERS = new Set(["cat", "tee", "apply_patch"]);
/** The plain words with which an anchored regex starts, less a last letter that may be optional. */
const OPENING = /^\^(?:[\w ](?![?*{]))*/;
/** What a regex needs to reach a commit's message: no anchor, a wildcard, or the message's option. */
const READS_ON = /^[^^]|(?<!\\)\.|\[\^|\[\\[sS]|-\w*[mF]|\\n/;

export function matchesCommand(patterns: TextPattern, { command, suspects, succeeded }: Operation): Match {
  if (suspects) {
    const matching = suspects.filter((suspect) => matchesCommand(patterns, suspect) === true);
    return matching.length === suspects.length || (matching.length > 0 && UNATTRIBUTED);
  }
  if (!command) return false;
  const { spellings, program } = command;
  let fed: string | undefined;
  const fits = (pattern: string | Regex, forms: string[]): boolean => {
    const tried = withAssignments(forms, command.assignments, pattern);
    if (typeof pattern === "string") return tried.some((each) => matchesWildcard(each, pattern));
    fed ??= FILE_WRITERS.has(program) ? "" : textFedTo(command).text;
    return tried.some((each) => containsText(each, pattern) || (fed && containsText(`${each}\n${fed}`, pattern)));
  };
  if (selects(patterns, (pattern) => fits(pattern, spellings))) return true;
  const inner = possibleCommandsOf(command).find((each) =>
    selects(patterns, (pattern) => fits(pattern, [...each.spellings, ...spellings])),
  );
  if (inner) return `Conduct does not know whether ${spelled(program)} runs "${oneLine(inner.spellings[0] ?? "", 60)}"`;
  const isOnGit = (pattern: string | Regex): boolean =>
    /^\^?git /.test(typeof pattern === "string" ? pattern : pattern.regex);
  if (succeeded !== false && mayBeGitAlias(command) && listOf(patterns).some(isOnGit))
    return `the record does not show what "${oneLine(spellings.at(-1) ?? "", 60)}" stands for`;
  const mayFit = (pattern: string | Regex): boolean =>
    typeof pattern !== "string" &&
    READS_ON.test(pattern.regex) &&
    spellings.some((each) => each.startsWith(OPENING.exec(pattern.regex)?.[0].slice(1) ?? ""));
  return (
    hidesCommitMessage(command) && listOf(patterns).some(mayFit) && "the command does not show the commit's message"
  );
}

/**
 * If `patterns` may be about a command that an unknown program runs, that command's flags count too.
 * Flags that the command does not show are a doubt, unless they would be its `excuse`.
 */
export function matchesFlag(
  flags: string | string[],
  patterns: TextPattern | undefined,
  operation: Operation,
  excuse?: boolean,
): Match {
  const { command } = operation;
  if (!command) return false;
  const isInside = patterns !== undefined && typeof matchesCommand(patterns, operation) === "string";
  const commands = [command, ...(isInside ? possibleCommandsOf(command) : [])];
  if (commands.some((each) => selects(flags, (flag) => hasFlag(each, flag)))) return true;
  const hiding = excuse ? undefined : hiddenFlagsOf(command);
  return hiding !== undefined && `the record does not show which flags ${oneLine(hiding, 60)} stands for`;
}

/** A pattern sees the assignments before a command if it asks for one, so that `*test*` does not find `ENV=test`. */
function withAssignments(spellings: string[], assignments: string[], pattern: string | Regex): string[] {
  if (assignments.length === 0) return spellings;
  const text = typeof pattern === "string" ? pattern : pattern.regex;
  const isAskedFor = (assignment: string): boolean =>
    text.includes("=") || text.includes(assignment.replace(/=.*/s, ""));
  if (!assignments.some(isAskedFor)) return spellings;
  const starts = [assignments.join(" "), ...assignments];
  return spellings.concat(starts.flatMap((start) => spellings.map((each) => `${start} ${each}`)));
}

export function matchesInput(patterns: Record<string, TextPattern>, candidate: Candidate): Match {
  return all(Object.entries(patterns).map(([name, pattern]) => matchesArgument(name, pattern, candidate)));
}

function matchesArgument(name: string, pattern: TextPattern, { action, operation, timeline }: Candidate): Match {
  const value = lookUp(action.call.input, name) ?? undefined;
  if (name === "content" && value === undefined) {
    const { text, whole } = textAddedBy(operation, action);
    return (
      (text !== "" && containsText(text, pattern)) || (!whole && "the record does not show the text that it wrote")
    );
  }
  const texts = value === undefined ? [] : [typeof value === "string" ? value : JSON.stringify(value)];
  // Runtimes spell a path argument differently: in full, relative to the workspace, or only inside a patch.
  if (name === "filePath" && toolOf(action.call.tool).changes === "patch") texts.push(...changedPaths(operation));
  else if (name === "filePath") texts.push(...texts.map((path) => normalizePath(timeline.root, path)));
  return texts.some((text) => containsText(text, pattern));
}

export function matchesOutput(pattern: TextPattern, { output, truncated, status }: Call): Match {
  const kept = keptPartsOf(output);
  if ((kept ?? [output]).some((text) => containsText(text, pattern))) return true;
  if (kept !== undefined) return "the stored audit has only part of its output, so audit the transcript again";
  if (truncated) return "its output was cut short";
  return status === "unknown" && "the record does not show all that it returned";
}
