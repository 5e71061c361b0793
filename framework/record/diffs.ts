// A call's `diff`: a unified diff of one or more files, each under a line "Index: PATH".
import { type StructuredPatchHunk, structuredPatch } from "diff";
import { printable } from "../base/text/terminal.ts";

/** Past this many changed lines a file is shown as rewritten, since the cost of a diff grows with their square. */
const MAX_EDITS = 1000;
const RULE = "=".repeat(67);
const HEADER = /^Index: (.*)\n=+\n(?:--- .*\n\+\+\+ .*\n)?/m;

/** One file's part of a diff. Empty when the texts are the same. */
export function unifiedDiff(path: string, before: string, after: string): string {
  if (before === after) return "";
  const { hunks = [rewritten(before, after)] } =
    structuredPatch(path, path, before, after, "", "", { context: 3, maxEditLength: MAX_EDITS }) ?? {};
  return diffOfHunks(path, hunks);
}

/** The same, from hunks that a runtime has worked out. */
export function diffOfHunks(path: string, hunks: StructuredPatchHunk[]): string {
  const name = printable(path).replaceAll("\n", "\\n");
  const parts = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${oldLines > 0 ? oldStart : oldStart - 1},${oldLines} +${newLines > 0 ? newStart : newStart - 1},${newLines} @@`,
    lines.join("\n"),
  ]);
  return [`Index: ${name}`, RULE, `--- ${name}`, `+++ ${name}`, ...parts, ""].join("\n");
}

function rewritten(before: string, after: string): StructuredPatchHunk {
  const [removed = [], added = []] = [before, after].map((text) => (text ? text.replace(/\n$/, "").split("\n") : []));
  const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines };
}

/** The lines of each file, without their header. Those that stand under no header have an empty path. */
export function splitDiff(diff: string): { path: string; lines: string }[] {
  const [loose = "", ...pieces] = diff.split(HEADER);
  const files = loose.trim() ? [{ path: "", lines: loose.replace(/^--- .*\n\+\+\+ .*\n/, "") }] : [];
  for (let index = 0; index < pieces.length; index += 2)
    files.push({ path: pieces[index] ?? "", lines: pieces[index + 1] ?? "" });
  return files;
}
