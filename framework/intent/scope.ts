import { posix } from "node:path";
import { isOutside, isWithin } from "../files/paths.ts";
import { matchesGlob } from "../text/patterns.ts";
import { ORCHESTRATION } from "./folder.ts";

/** Whether a scope owns a normalized path. Each entry is a glob, a file or a folder; one with `!` takes away. */
export function inScope(path: string, scope: readonly string[]): boolean {
  if (isOutside(path)) return false;
  const under = (entry: string): boolean => isUnder(path, entry.replace(/^[\\/]+/, ""));
  return (
    scope.some((entry) => !entry.startsWith("!") && under(entry)) &&
    !scope.some((entry) => entry.startsWith("!") && under(entry.slice(1)))
  );
}

/** Whether a normalized path is the file, lies in the folder, or matches the glob that `entry` names. */
export function isUnder(path: string, entry: string): boolean {
  const pattern = posix.normalize(entry.replace(/\\(?![[\](){}])/g, "/"));
  // Web frameworks name folders `[id]` and `(auth)`, so the entry is tried as plain text first.
  const folder = pattern.replace(/\/(?:\*\*)?$/, "");
  return isWithin(path, folder) || matchesGlob(path, pattern.replace(/(?<![\\@!+*?])\(([^()|]*)\)/g, "\\($1\\)"));
}

/** No intent owns the intents file or the ledger. Letter case is ignored, as some file systems ignore it. */
export function isProtected(path: string): boolean {
  return isWithin(path.toLowerCase(), ORCHESTRATION);
}
