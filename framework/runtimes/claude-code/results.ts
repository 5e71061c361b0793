import { isOnWindows } from "../../base/files/paths.ts";
import { diffOfHunks } from "../../record/diffs.ts";
import { type Call, type LinesShown, textInput } from "../../record/timeline.ts";
import { toolOf } from "../../record/tools.ts";
import { exitWith } from "../transcripts/imported-file.ts";
import { type Json, numberOf, objectOf, objectsOf, textOf } from "../transcripts/json.ts";
import { toCall } from "../transcripts/translate.ts";
import { CLAUDE_CODE_TOOLS } from "./tools.ts";

/** `is_error` covers failure and refusal alike, and in older versions only the words tell them apart. */
const REFUSALS = [
  "The user doesn't want to (?:proceed|take this action)",
  "User rejected",
  String.raw`Permission (?:to use|for this)[\s\S]{0,2000}? (?:has been|was) denied`,
  "Claude requested permissions",
  "This (?:Bash )?command (?:requires approval|contains multiple operations)",
  "PreToolUse:|Hook PreToolUse",
  String.raw`[^\n]{0,200} (?:was blocked|blocked by hook)`,
];
const REFUSAL = new RegExp(`^(?:Error: )?(?:${REFUSALS.join("|")})`);
/** A shell command that the runtime turned down, or cancelled with its siblings, never ran. */
const NEVER_RAN = /^<tool_use_error>/;
const INTERRUPTED = /^(?:Exit code \d+\n)?\[Request interrupted|^Interrupted by user/;
/** It follows the words of a refusal and takes them back, so the output is left without those. */
const STOPPED = /^The user doesn't want to proceed[\s\S]{0,500}this (?=call was stopped while running)/;
const IN_BACKGROUND = /^(?:Command (?:running in|was manually) background|Monitor started)/;
const CUT_SHORT = /^<persisted-output>|\.\.\. \[\d+ (?:lines|characters) truncated\] \.\.\./;
const UNCHANGED = /^(?:<system-reminder>)?(?:File|Wasted call \W file) unchanged since/;
const FORKED = /^Skill "[^"\n]+" completed \(forked execution\)/m;
const COUNTED_TOOLS = {
  readCount: ["read"],
  searchCount: ["grep", "glob"],
  bashCount: ["bash"],
  editFileCount: ["edit", "write"],
  otherToolCount: ["webfetch", "websearch", "todowrite", "skill"],
};

/** Gives a call of Claude Code's its outcome. `details` is the record's `toolUseResult` and `toolDenialKind`, if any. */
export function settleClaudeCall(call: Call, output: string, isError: boolean, details: Json): void {
  call.output = output;
  if (call.tool === "task") call.session = textOf(details.agentId) ?? /^agentId: (\w+)/m.exec(output)?.[1];
  // A skill with `context: fork` is carried out by a sub-agent.
  if (call.tool === "skill" && (details.status === "forked" || FORKED.test(output)))
    call.session = textOf(details.agentId) ?? call.id;
  if (isError) settleError(call, textOf(details.toolDenialKind));
  else if (call.tool === "bash") {
    // The exit code 1 of grep, diff, test and find is explained, and not marked as an error.
    const exitCode = details.returnCodeInterpretation ? 1 : 0;
    if (!details.backgroundTaskId && details.interrupted !== true && !IN_BACKGROUND.test(output))
      exitWith(call, exitCode);
  } else {
    call.status = "ok";
    if (call.tool === "read") call.shown = linesShownOf(details.file) ?? numberedLines(call);
    if (call.tool === "question") settleQuestion(call, details);
    if (call.tool === "write") {
      const kind = details.type === "create" || output.startsWith("File created") ? "added" : "modified";
      call.changes = [{ path: textInput(call, "filePath") ?? "", kind }];
    }
  }
  if (call.tool === "bash" && CUT_SHORT.test(output)) call.truncated = true;
}

function settleError(call: Call, denial: string | undefined): void {
  const { output, tool } = call;
  const exitCode = /^(?:Error: )?Exit code (\d+)/.exec(output)?.[1];
  if (STOPPED.test(output))
    Object.assign(call, { status: "unknown", stopped: true, output: output.replace(STOPPED, "This ") });
  else if (denial === "interrupted" || INTERRUPTED.test(output)) call.status = "unknown";
  else if (exitCode) exitWith(call, Number(exitCode));
  else if (denial || REFUSAL.test(output) || (tool === "bash" && NEVER_RAN.test(output))) call.status = "refused";
  else call.status = "failed";
  if (tool === "question" && call.status === "refused") Object.assign(call, { answers: ["No"], reply: "deny" });
}

function settleQuestion(call: Call, { answers }: Json): void {
  const given = Object.values(objectOf(answers)).flatMap((answer) => textOf(answer) ?? []);
  if (call.output.startsWith("User has approved")) Object.assign(call, { answers: ["Yes"], reply: "approve" });
  else
    call.answers =
      given.length > 0 ? given : [...call.output.matchAll(/"="([^"]*)"/g)].map(([, answer = ""]) => answer);
}

/** Gives an edit or a write the diff that its transcript holds, in which Claude Code has spelled leading tabs as spaces. */
export function noteEditDiff(call: Call, { structuredPatch }: Json): void {
  if (call.status !== "ok" || !toolOf(call.tool).changes) return;
  const hunks = objectsOf(structuredPatch).map(({ oldStart, oldLines, newStart, newLines, lines }) => ({
    oldStart: Number(oldStart),
    oldLines: Number(oldLines),
    newStart: Number(newStart),
    newLines: Number(newLines),
    lines: Array.isArray(lines) ? lines.map(String) : [],
  }));
  if (hunks.length > 0) call.diff = diffOfHunks(textInput(call, "filePath") ?? "", hunks);
}

export function isUnchangedRead({ output }: Call, { type }: Json): boolean {
  return type === "file_unchanged" || UNCHANGED.test(output);
}

/** How many calls a sub-agent made and, where that is known, of which of our tools at most. */
export interface ToolCounts {
  total: number;
  tools?: string[];
}

/** `root` is the working folder. On Windows, PowerShell is among the "other" tools. */
export function toolCountsOf({ totalToolUseCount, toolStats, toolsUsed }: Json, root: string): ToolCounts | undefined {
  const total = numberOf(totalToolUseCount);
  if (total === undefined) return undefined;
  if (Array.isArray(toolsUsed)) return { total, tools: inOurNames(toolsUsed.map(String)) };
  const stats = objectOf(toolStats);
  const used = Object.entries(COUNTED_TOOLS).filter(([name]) => stats[name]);
  const counted = used.reduce((sum, [name]) => sum + (numberOf(stats[name]) ?? 0), 0);
  const shell = stats.otherToolCount && isOnWindows(root) ? ["bash"] : [];
  return { total, tools: counted >= total ? [...used.flatMap(([, tools]) => tools), ...shell] : undefined };
}

/** Nothing if one of them may have done anything, as a further sub-agent or an unknown tool may. */
function inOurNames(names: string[]): string[] | undefined {
  const calls = names.map((name) => toCall(CLAUDE_CODE_TOOLS, "", name, { command: "", path: "." }));
  const isOpen = ({ tool, undecoded }: Call): boolean =>
    Boolean(undecoded ?? toolOf(tool).starts) || tool === "sendmessage";
  return calls.some(isOpen) ? undefined : calls.map(({ tool }) => tool);
}

/** The lines of a file that Claude Code says it showed. */
export function linesShownOf(file: unknown): LinesShown | undefined {
  const { startLine, numLines, totalLines } = objectOf(file);
  const [start, length] = [numberOf(startLine), numberOf(numLines)];
  if (start === undefined || length === undefined) return undefined;
  return { start: Math.max(start, 1), end: Math.max(start, 1) + length - 1, total: numberOf(totalLines) };
}

const DEFAULT_READ_LIMIT = 2000;

/** The lines of a read, by the numbers before them. A read that stops short of its limit has reached the end. */
export function numberedLines({ output, input }: Call): LinesShown | undefined {
  const numbers = output.match(/^ *\d+(?=[→\t|])/gm) ?? [];
  const [start, end] = [Number(numbers[0]), Number(numbers.at(-1))];
  if (end - start + 1 !== numbers.length) return undefined;
  return { start, end, total: numbers.length < (numberOf(input.limit) ?? DEFAULT_READ_LIMIT) ? end : undefined };
}
