// The key `adds`: a call leaves more lines with some text than it found.
import { isTemporary } from "../../base/files/paths.ts";
import { listOf } from "../../base/text/lists.ts";
import { editsOf, textAddedBy } from "../../record/added-text.ts";
import { splitDiff } from "../../record/diffs.ts";
import type { Operation } from "../../record/operation.ts";
import { patchedFiles } from "../../record/patch.ts";
import { sedArguments } from "../../record/shell/printing.ts";
import { subjectOf, toolOf } from "../../record/tools.ts";
import type { TextPattern } from "../language/schema.ts";
import { containsText } from "../language/text-patterns.ts";
import type { Candidate, Match } from "./match.ts";

/** These bring or carry text that someone had written already. */
const CARRIERS = new Set(["git", "mv", "ln"]);
const HIDDEN = "the record does not show the text that it wrote";

export function matchesAddition(patterns: TextPattern, candidate: Candidate): Match {
  const { operation, action } = candidate;
  const { command } = operation;
  if (CARRIERS.has(command?.program ?? "")) return false;
  const { text, whole } = textAddedBy(operation, action);
  if (containsText(text, patterns)) {
    const { before, after = text } = versionsOf(candidate);
    return listOf(patterns).some((pattern) => linesWith(pattern, after) > linesWith(pattern, before));
  }
  if (whole) return false;
  // Code that is given to an interpreter holds whatever it is to write.
  const code = [...(command?.args ?? []), command?.standardInput ?? ""].join("\n");
  return (
    (containsText(code, patterns) || operation.changes.some(({ inPlace, path }) => !inPlace && !isTemporary(path))) &&
    HIDDEN
  );
}

/** How many more lines match after a change than before it. */
export function linesGained(patterns: TextPattern, candidate: Candidate): number {
  const { before, after = textAddedBy(candidate.operation, candidate.action).text } = versionsOf(candidate);
  return linesWith(patterns, after) - linesWith(patterns, before);
}

/** Whether a later `sed -i '/TEXT/d'` deletes every matching line that a change added. */
export function deletesAdded(patterns: TextPattern, added: Candidate, { command }: Operation): boolean {
  const scripts =
    command?.program === "sed" ? sedArguments(command.args).scripts.flatMap((each) => each.split(";")) : [];
  // Its pattern is read as plain words with `.*` between them. Any other matches no line here.
  const sought = scripts.flatMap((script) => /^\s*\/\^?(.+?)\$?\/d$/.exec(script)?.[1] ?? []);
  const pieces = sought.map((text) => text.split(/(?:\.|\\s| )\*/).map((piece) => piece.replaceAll("\\", "")));
  if (pieces.length === 0) return false;
  const lines = textAddedBy(added.operation, added.action)
    .text.split("\n")
    .filter((line) => containsText(line, patterns));
  return lines.length > 0 && lines.every((line) => pieces.some((all) => all.every((piece) => line.includes(piece))));
}

function linesWith(pattern: TextPattern, text: string): number {
  return containsText(text, pattern) ? text.split("\n").filter((line) => containsText(line, pattern)).length : 0;
}

/** The text that a call replaced and, where it may repeat some of that, all that it put in its place. */
function versionsOf({ operation: { command, changes, tools }, action: { call } }: Candidate): {
  before: string;
  after?: string;
} {
  if (toolOf(call.tool).changes === "part") {
    const edits = editsOf(call);
    return { before: edits.map(({ before }) => before).join("\n"), after: edits.map(({ after }) => after).join("\n") };
  }
  const isOwn = ({ path }: { path: string }): boolean =>
    path === "" || changes.some((change) => path.replaceAll("\\", "/").endsWith(change.path));
  if (tools.some((tool) => toolOf(tool).changes === "patch")) {
    const patch = (command ? (command.standardInput ?? command.args[0]) : subjectOf(call)) ?? "";
    return sidesOf(
      patchedFiles(patch)
        .filter(isOwn)
        .map(({ body }) => body ?? ""),
    );
  }
  const diffs = splitDiff(call.diff ?? "").filter(isOwn);
  if (diffs.length > 0) return sidesOf(diffs.map(({ lines }) => lines));
  const replaced = command?.program === "sed" ? command.args.map((arg) => /^s(.)(.*?)(?<!\\)\1/.exec(arg)?.[2]) : [];
  return { before: replaced.join("\n").replaceAll("\\", "") };
}

function sidesOf(diffs: string[]): { before: string; after: string } {
  const lines = diffs.flatMap((diff) => diff.split("\n"));
  const marked = (sign: string): string =>
    lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).join("\n");
  return { before: marked("-"), after: marked("+") };
}
