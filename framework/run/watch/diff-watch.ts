import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Layout } from "../../base/files/layout.ts";
import { isOutside, normalizePath } from "../../base/files/paths.ts";
import { realPathIn } from "../../base/files/real-path.ts";
import { stampOf } from "../../base/files/snapshot.ts";
import { MEGABYTE } from "../../base/input/text-file.ts";
import { unifiedDiff } from "../../record/diffs.ts";
import type { Effects } from "../../record/effects.ts";
import { patchedFiles } from "../../record/patch.ts";
import { textInput } from "../../record/timeline.ts";
import { isFileTool, subjectOf, toolOf } from "../../record/tools.ts";
import type { PendingCall } from "../../runtimes/runtime.ts";
import type { CallNote } from "./call-notes.ts";

const MAX_FILE = MEGABYTE;
/** What one trial may read for its diffs. A command that unpacks a whole tree must not fill the memory. */
const MAX_READ = 16 * MEGABYTE;

/** A file as it was last seen. One that does not exist has an empty text, and one that is not text has none. */
interface Seen {
  stamp?: string;
  text?: string;
}

/** Notes the diff of each call whose arguments do not spell it out: a command, or a write over what a file held. */
export class DiffWatch {
  readonly #root: string;
  readonly #layout: Layout;
  /** The files that may differ from the layout. */
  readonly #seen = new Map<string, Seen>();
  readonly #underWay = new Map<string, { note: CallNote; before: Map<string, Seen> }>();
  #room = MAX_READ;

  constructor(root: string, layout: Layout) {
    this.#root = root;
    this.#layout = layout;
  }

  /** Takes these files as they are now. */
  look(paths: Iterable<string>): void {
    for (const path of paths) this.#textNow(path);
  }

  beforeCall(call: PendingCall, { operations }: Effects, note: CallNote): void {
    if (toolOf(call.tool).readOnly) return;
    const named = operations.flatMap(({ changes }) => changes.map(({ path }) => realPathIn(this.#root, path)));
    this.look(named);
    if (!isFileTool(call.tool)) {
      this.look(this.#seen.keys());
      this.#underWay.set(call.id, { note, before: new Map(this.#seen) });
      return;
    }
    const diffs = wholeTextsOf(call).map(([written, after]) => {
      const path = realPathIn(this.#root, normalizePath(this.#root, written));
      const before = this.#seen.get(path)?.text;
      return before === undefined ? "" : unifiedDiff(path, before, after);
    });
    note.diff = diffs.join("");
  }

  /** Call it once the note says which files the command changed. */
  afterCommand({ id }: PendingCall): void {
    const call = this.#underWay.get(id);
    this.#underWay.delete(id);
    if (!call?.note.changes?.length) return;
    const diffs = call.note.changes.map(({ path, kind }) => {
      const before = kind === "added" ? "" : (call.before.get(path) ?? { text: this.#textLaid(path) }).text;
      const after = this.#textNow(path);
      return before === undefined || after === undefined ? "" : unifiedDiff(path, before, after);
    });
    call.note.diff = diffs.join("");
  }

  #textNow(path: string): string | undefined {
    if (isOutside(path)) return undefined;
    const file = resolve(this.#root, path);
    const [stamp, last] = [stampOf(file), this.#seen.get(path)];
    if (last && last.stamp === stamp) return last.text;
    // A link may lead to a file that the agent itself could not read.
    const text = stamp === undefined ? "" : realPathIn(this.#root, path) === path ? this.#read(file) : undefined;
    this.#seen.set(path, { stamp, text });
    return text;
  }

  #textLaid(path: string): string | undefined {
    const entry = this.#layout.get(path);
    if (!entry || "link" in entry) return undefined;
    return "content" in entry ? this.#decode(entry.content) : this.#read(entry.copyOf);
  }

  #read(file: string): string | undefined {
    try {
      const stats = lstatSync(file);
      return stats.isFile() && this.#fits(stats.size) ? this.#decode(readFileSync(file)) : undefined;
    } catch {
      // The agent has removed it, or made it unreadable.
      return undefined;
    }
  }

  #decode(bytes: Buffer): string | undefined {
    if (!this.#fits(bytes.length) || bytes.includes(0) || !isUtf8(bytes)) return undefined;
    this.#room -= bytes.length;
    return bytes.toString();
  }

  #fits(size: number): boolean {
    return size <= Math.min(MAX_FILE, this.#room);
  }
}

/** The files that a call replaces or deletes whole, each with the text that it will have. */
function wholeTextsOf(call: PendingCall): [path: string, text: string][] {
  const [subject = "", content] = [subjectOf(call), textInput(call, "content")];
  const extent = toolOf(call.tool).changes;
  if (extent !== "patch") return extent === "whole" && content !== undefined ? [[subject, content]] : [];
  return patchedFiles(subject)
    .filter(({ action }) => action !== "update")
    .map(({ path, body }) => [path, [...body.matchAll(/^\+(.*)/gm)].map(([, line]) => `${line}\n`).join("")]);
}
