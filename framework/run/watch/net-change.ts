import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { diffArrays } from "diff";
import type { Layout, LayoutEntry } from "../../base/files/layout.ts";
import { MEGABYTE } from "../../base/input/text-file.ts";
import type { ChangedFile } from "../../record/end-state.ts";

const MAX_COUNTED_BYTES = 4 * MEGABYTE;
/** Comparing takes time by the square of the difference. Past this many lines, a file counts as rewritten whole. */
const MAX_COMPARED_EDITS = 2000;

/** What a file holds: nothing where there is none, or a mark where it is too large or may not be read. */
type Held = Buffer | "unread" | undefined;

/** Measures how a workspace differs from what the agent was given. A change that was undone is none. */
export class NetChange {
  readonly #root: string;
  readonly #layout: Layout;
  readonly #afterSetup: Map<string, Held>;

  /** Make it before the first turn. `setUp` are the files that no longer are as in `layout`. */
  constructor(root: string, layout: Layout, setUp: string[]) {
    this.#root = root;
    this.#layout = layout;
    this.#afterSetup = new Map(setUp.map((path) => [path, heldAt(join(root, path))]));
  }

  /** Those of the files that were written which differ now. */
  among(written: string[]): ChangedFile[] {
    return [...new Set(written)].sort().flatMap((path): ChangedFile[] => {
      const before = this.#afterSetup.has(path) ? this.#afterSetup.get(path) : heldIn(this.#layout.get(path));
      const after = heldAt(join(this.#root, path));
      if (before === "unread" || after === "unread") return [{ path }];
      if (before && after ? before.equals(after) : before === after) return [];
      return [{ path, lines: linesChanged(before, after) }];
    });
  }
}

function heldIn(entry: LayoutEntry | undefined): Held {
  if (!entry) return undefined;
  return "link" in entry ? Buffer.from(entry.link) : "content" in entry ? entry.content : heldAt(entry.copyOf);
}

function heldAt(file: string): Held {
  try {
    const stats = lstatSync(file);
    if (stats.isSymbolicLink()) return readlinkSync(file, "buffer");
    if (!stats.isFile()) return undefined;
    return stats.size > MAX_COUNTED_BYTES ? "unread" : readFileSync(file);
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
