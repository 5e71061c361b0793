import { createHash } from "node:crypto";
import { createReadStream, lstatSync, readFileSync, readlinkSync } from "node:fs";
import { lstat, readFile, readlink } from "node:fs/promises";
import { diffArrays } from "diff";
import { sha256 } from "../base/files/hash.ts";
import { MEGABYTE } from "../base/input/text-file.ts";
import type { TracedRange } from "../record/intents.ts";

const MAX_HELD_BYTES = 16 * MEGABYTE;
/** Past this many changed lines, a file counts as rewritten: the cost of a diff grows with their square. */
const MAX_EDITS = 2000;

/** What a file holds. A file too large to keep in memory has only a hash. */
export interface FileContent {
  hash: string;
  bytes?: Buffer;
}

export function contentOf(data: string | Uint8Array): FileContent {
  return { hash: hashOf(data), bytes: Buffer.from(data) };
}

function hashOf(data: string | Uint8Array): string {
  return `sha256:${sha256(data)}`;
}

/** Nothing where there is no file. As in git, a symbolic link holds the path that it points to. */
export async function readContent(file: string): Promise<FileContent | undefined> {
  const stats = await lstat(file).catch(() => undefined);
  if (stats?.isSymbolicLink()) return contentOf(await readlink(file));
  if (!stats?.isFile()) return undefined;
  if (stats.size <= MAX_HELD_BYTES) return contentOf(await readFile(file));
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return { hash: `sha256:${hash.digest("hex")}` };
}

/** The hash that `readContent` gives, for a caller that cannot wait. */
export function hashNow(file: string): string | undefined {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return hashOf(readlinkSync(file));
  return stats?.isFile() ? hashOf(readFileSync(file)) : undefined;
}

/** Identifies a change wherever in the file it moves to: it hashes the lines removed and added, with one line of context. */
export function changeHash(base: FileContent | undefined, after: FileContent | undefined): string | undefined {
  if (!base?.bytes || !after?.bytes) return undefined;
  const parts = diffArrays(linesOf(base), linesOf(after), { maxEditLength: MAX_EDITS }) ?? [];
  if (!parts.some(({ added, removed }) => added || removed)) return undefined;
  const told = parts.map(({ value, added, removed }, index) =>
    added || removed ? [added, value] : [index > 0 && value[0], index < parts.length - 1 && value.at(-1)],
  );
  return hashOf(JSON.stringify(told.filter((part) => part.some((item) => item !== false))));
}

/** The runs of lines that `after` has and `before` lacks; without `before`, all its lines as one run. */
export function changedRanges(before: FileContent | undefined, after: FileContent): TracedRange[] {
  const lines = linesOf(after);
  const parts = before?.bytes && diffArrays(linesOf(before), lines, { maxEditLength: MAX_EDITS });
  const ranges: TracedRange[] = [];
  let passed = 0;
  for (const { count, added, removed } of parts ?? [{ count: lines.length, added: true, removed: false }]) {
    if (added && count > 0) ranges.push(rangeOf(lines, passed + 1, passed + count));
    if (!removed) passed += count;
  }
  return ranges;
}

/** Lines with their line ends, one character a byte, so that a hash is right in any encoding. Binary files have none. */
export function linesOf({ bytes }: FileContent): string[] {
  return bytes?.length && !bytes.includes(0) ? bytes.toString("latin1").split(/(?<=\n)/) : [];
}

export function rangeOf(lines: string[], start: number, end: number): TracedRange {
  const content_hash = hashOf(Buffer.from(lines.slice(start - 1, end).join(""), "latin1"));
  return { start_line: start, end_line: end, content_hash };
}
