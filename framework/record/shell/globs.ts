import { posix } from "node:path";
import { matchesGlob } from "../../base/text/patterns.ts";

/** Stands for files of which nothing is known. */
export const ANY_FILE = "**";

export function isGlob(path: string): boolean {
  return /[*?]/.test(path);
}

/** Whether the shell would expand `glob` to `path`. Its wildcards pass over dot files. */
export function expandsTo(glob: string, path: string): boolean {
  const hidden = (name: string): boolean => posix.basename(name).startsWith(".");
  return (hidden(glob) || !hidden(path)) && matchesGlob(path, glob);
}

/**
 * Whether a shell glob may cover a file that a rule's glob names. A bare `*` is taken to mean its folder, and no
 * particular name, unless the rule names that folder too.
 */
export function mayReach(glob: string, wanted: string): boolean {
  if (glob === ANY_FILE) return true;
  if (!isGlob(glob)) return false;
  if (expandsTo(glob, wanted)) return true;
  const namesake = posix.join(posix.dirname(glob), posix.basename(wanted));
  const isSpecific = posix.basename(glob) !== "*" || wanted.includes(`/${posix.basename(posix.dirname(glob))}/`);
  return isSpecific && expandsTo(glob, namesake) && matchesGlob(namesake, wanted);
}

/** Whether a rule's glob may match a file with this ending. It may, unless it spells out another ending. */
export function mayEndIn(wanted: string, ending: string | undefined): boolean {
  const name = posix.basename(wanted);
  return !ending || name.includes(ending.slice(1)) || !/^\.\w|\.[\w{][\w,}]+$/.test(name);
}

/** Globs filed under the folder that they start from, so that a path is tried only on those that could hold it. */
export class GlobIndex {
  readonly #byFolder = new Map<string, Set<string>>();

  add(glob: string): void {
    const folder = glob.slice(0, glob.lastIndexOf("/", glob.search(/[*?]/)) + 1);
    this.#byFolder.set(folder, (this.#byFolder.get(folder) ?? new Set<string>()).add(glob));
  }

  expandingTo(path: string): string[] {
    const folders = ["", ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1))];
    return folders.flatMap((folder) => [...(this.#byFolder.get(folder) ?? [])]).filter((glob) => expandsTo(glob, path));
  }
}
