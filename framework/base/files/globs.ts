import { posix } from "node:path";
import { matchesGlob } from "../text/patterns.ts";
import { recalled } from "../text/remember.ts";
import { selects } from "../text/selection.ts";
import { isWithin } from "./paths.ts";

const MAX_CACHED = 5000;

/** Whether a normalized path falls under a user's list of globs, files and folders. An entry with `!` takes away. */
export function isListed(path: string, entries: readonly string[]): boolean {
  // People write `/src` for the project's own folder, as in .gitignore, and `/etc` for the machine's.
  const under = (entry: string): boolean =>
    isUnder(path, entry) || (/^[\\/]/.test(entry) && isUnder(path, entry.replace(/^[\\/]+/, "")));
  return selects(entries, under);
}

/** Whether a normalized path is the file, lies in the folder, or matches the glob that `entry` names. */
export function isUnder(path: string, entry: string): boolean {
  const { folder, glob } = readEntry(entry);
  // Web frameworks name folders `[id]` and `(auth)`, so the entry is tried as plain text first.
  return isWithin(path, folder) || matchesGlob(path, glob);
}

const readEntry = recalled(MAX_CACHED, (entry) => {
  const pattern = posix.normalize(entry.replace(/\\(?![[\](){}])/g, "/"));
  return { folder: pattern.replace(/\/(?:\*\*)?$/, ""), glob: literalGroups(pattern) };
});

/** A glob in which a name such as `(auth)` stands for itself. */
export function literalGroups(pattern: string): string {
  return pattern.replace(/(?<![\\@!+*?])\(([^()|]*)\)/g, "\\($1\\)");
}
