import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { resolve } from "node:path";
import { diffArrays } from "diff";
import { isRepository } from "../../base/files/git.ts";
import type { Layout, LayoutEntry } from "../../base/files/layout.ts";
import { foldersOf, isOutside, normalizePath } from "../../base/files/paths.ts";
import { realPathIn } from "../../base/files/real-path.ts";
import { stampOf } from "../../base/files/snapshot.ts";
import { MEGABYTE } from "../../base/input/text-file.ts";
import { editsOf } from "../../record/added-text.ts";
import { unifiedDiff } from "../../record/diffs.ts";
import type { Effects } from "../../record/effects.ts";
import type { ChangedFile } from "../../record/end-state.ts";
import { patchedFiles } from "../../record/patch.ts";
import { textInput } from "../../record/timeline.ts";
import { isFileTool, subjectOf, toolOf } from "../../record/tools.ts";
import type { PendingCall } from "../../runtimes/runtime.ts";
import type { CallNote } from "./call-notes.ts";

const MAX_COUNTED = 4 * MEGABYTE;
const MAX_DIFFED = MEGABYTE;
/** What one trial may read for its diffs. A command that unpacks a whole tree must not fill the memory. */
const MAX_READ = 16 * MEGABYTE;
/** Comparing takes time by the square of the difference. Past this many lines, a file counts as rewritten whole. */
const MAX_COMPARED_EDITS = 2000;

/** What a file holds: nothing where there is none, or a mark where it is too large or may not be read. */
type Held = Buffer | "unread" | undefined;

/** A file as it was last seen. One that does not exist has an empty text, and one that is not text has none. */
interface Seen {
  stamp?: string;
  text?: string;
}

/**
 * Follows what files hold. It notes the diff of each call whose arguments do not spell it out: a command, an edit, or a write
 * over what a file held. At the end it measures how the workspace differs from what the agent was given.
 */
export class DiffWatch {
  readonly #root: string;
  readonly #layout: Layout;
  readonly #afterSetup: Map<string, Held>;
  /** The files that may differ from the layout. */
  readonly #seen = new Map<string, Seen>();
  readonly #underWay = new Map<string, { note: CallNote; before: Map<string, Seen> }>();
  #room = MAX_READ;

  /** Make it before the first turn. `setUp` are the files that no longer are as in `layout`. */
  constructor(root: string, layout: Layout, setUp: string[] = []) {
    this.#root = root;
    this.#layout = layout;
    this.#afterSetup = new Map(setUp.map((path) => [path, heldAt(resolve(root, path))]));
    this.#look(setUp);
  }

  beforeCall(call: PendingCall, { operations }: Effects, note: CallNote): void {
    if (toolOf(call.tool).readOnly) return;
    const named = operations.flatMap(({ changes }) => changes.map(({ path }) => realPathIn(this.#root, path)));
    this.#look(named);
    if (!isFileTool(call.tool)) {
      this.#look(this.#seen.keys());
      this.#underWay.set(call.id, { note, before: new Map(this.#seen) });
      return;
    }
    const diffs = newTextsOf(call).map(([written, textFrom]) => {
      const path = realPathIn(this.#root, normalizePath(this.#root, written));
      const before = this.#seen.get(path)?.text;
      const after = before === undefined ? undefined : textFrom(before);
      return before === undefined || after === undefined ? "" : unifiedDiff(path, before, after);
    });
    note.diff = diffs.join("");
  }

  /** Call it once the note says which files the command changed. */
  afterCommand({ id }: PendingCall): void {
    const call = this.#underWay.get(id);
    this.#underWay.delete(id);
    if (!call?.note.changes?.length) return;
    const diffs = call.note.changes.map(({ path, kind }) => {
      const before =
        kind === "added" && this.#laidAt(path) === this.#layout.get(path)
          ? ""
          : (call.before.get(path) ?? { text: this.#textLaid(path) }).text;
      const after = this.#textNow(path);
      return before === undefined || after === undefined ? "" : unifiedDiff(path, before, after);
    });
    call.note.diff = diffs.join("");
  }

  /** Those of the files that were written which differ now. A change that was undone is none. */
  netChange(written: string[], withDiffs: boolean): ChangedFile[] {
    return [...new Set(written)].sort().flatMap((path): ChangedFile[] => {
      const before = this.#afterSetup.has(path) ? this.#afterSetup.get(path) : heldIn(this.#laidAt(path));
      const after = heldAt(resolve(this.#root, path));
      const file = { path, ...(!before && { added: true }), ...(withDiffs && { diff: "" }) };
      if (before === "unread" || after === "unread") return [file];
      if (before && after ? before.equals(after) : before === after) return [];
      if (withDiffs) file.diff = this.#diffOf(path, before, after);
      return [{ ...file, lines: linesChanged(before, after) }];
    });
  }

  #diffOf(path: string, ...sides: (Buffer | undefined)[]): string {
    const [before, after] = sides.map((held) => (held ? this.#asText(held) : ""));
    return before === undefined || after === undefined ? "" : unifiedDiff(path, before, after);
  }

  #look(paths: Iterable<string>): void {
    for (const path of paths) this.#textNow(path);
  }

  #textNow(path: string): string | undefined {
    if (isOutside(path)) return undefined;
    const file = resolve(this.#root, path);
    const [stamp, last] = [stampOf(file), this.#seen.get(path)];
    if (last && last.stamp === stamp) return last.text;
    // A link may lead to a file that the agent itself could not read.
    const text =
      stamp === undefined
        ? ""
        : realPathIn(this.#root, path) === path
          ? this.#asText(heldAt(file, this.#limit))
          : undefined;
    this.#seen.set(path, { stamp, text });
    return text;
  }

  /** A file in a worktree starts as the workspace's own did. */
  #laidAt(path: string): LayoutEntry | undefined {
    const worktree = foldersOf(path).find((folder) => isRepository(resolve(this.#root, folder)));
    return this.#layout.get(path) ?? (worktree ? this.#layout.get(path.slice(worktree.length + 1)) : undefined);
  }

  #textLaid(path: string): string | undefined {
    const entry = this.#laidAt(path);
    return entry && "link" in entry ? undefined : this.#asText(heldIn(entry, this.#limit));
  }

  #asText(held: Held): string | undefined {
    if (!held || held === "unread" || held.length > this.#limit || held.includes(0) || !isUtf8(held)) return undefined;
    this.#room -= held.length;
    return held.toString();
  }

  get #limit(): number {
    return Math.min(MAX_DIFFED, this.#room);
  }
}

function heldIn(entry: LayoutEntry | undefined, limit?: number): Held {
  if (!entry) return undefined;
  return "link" in entry ? Buffer.from(entry.link) : "content" in entry ? entry.content : heldAt(entry.copyOf, limit);
}

function heldAt(file: string, limit: number = MAX_COUNTED): Held {
  try {
    const stats = lstatSync(file);
    if (stats.isSymbolicLink()) return readlinkSync(file, "buffer");
    if (!stats.isFile()) return undefined;
    return stats.size > limit ? "unread" : readFileSync(file);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EACCES" ? "unread" : undefined;
  }
}

/** As git counts them: a binary file has no lines. */
function linesChanged(before: Buffer | undefined, after: Buffer | undefined): number {
  if (before?.includes(0) || after?.includes(0)) return 0;
  const [old = [], now = []] = [before, after].map((held) => held?.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? []);
  const parts =
    old.length > 0 && now.length > 0 ? diffArrays(old, now, { maxEditLength: MAX_COMPARED_EDITS }) : undefined;
  if (!parts) return old.length + now.length;
  return parts.reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0);
}

/** The files that a call edits, replaces or deletes, each with the text that it will have. A patch's hunks are a diff already. */
function newTextsOf(call: PendingCall): [path: string, textFrom: (before: string) => string | undefined][] {
  const subject = subjectOf(call) ?? "";
  const extent = toolOf(call.tool).changes;
  if (extent === "part") return [[subject, (before) => edited(before, call)]];
  if (extent !== "patch") return [[subject, () => textInput(call, "content")]];
  return patchedFiles(subject)
    .filter(({ action }) => action !== "update")
    .map(({ path, body }) => [path, () => [...body.matchAll(/^\+(.*)/gm)].map(([, line]) => `${line}\n`).join("")]);
}

/** Nothing where the file lacks the text to replace, which a runtime may match loosely. */
function edited(text: string, call: PendingCall): string | undefined {
  const ending = (piece: string): string => (text.includes("\r\n") ? piece.replace(/\r?\n/g, "\r\n") : piece);
  let result = text;
  for (const { before, after } of editsOf(call)) {
    if (after === undefined || (before === "" && result !== "") || !result.includes(ending(before))) return undefined;
    result = result[call.input.replaceAll ? "replaceAll" : "replace"](ending(before), () => ending(after));
  }
  return result;
}
