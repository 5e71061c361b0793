import { existsSync, lstatSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isRepository } from "./git.ts";
import { isOutside } from "./paths.ts";
import { listNames } from "./remembered-listings.ts";
import { type Worktree, worktreesOf } from "./worktrees.ts";

/** File times come from a coarser clock than ours, and may lag it by this many milliseconds. */
export const CLOCK_TICK = 10;
const UNIGNORED = ["--cached", "--others", "--exclude-standard"];

/** For each file of a work tree, a stamp that differs once the file has been written. */
export class Snapshot extends Map<string, string> {
  readonly takenAt = Date.now();
  /** The linked worktrees within it. */
  worktrees: Worktree[] = [];
}

export interface FileChange {
  path: string;
  kind: "added" | "modified" | "deleted";
}

/** The stamp of one file or link, or nothing where there is none. */
export function stampOf(path: string): string | undefined {
  try {
    const stats = lstatSync(path, { bigint: true });
    return stats.isDirectory() ? undefined : `${stats.ino}:${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}`;
  } catch {
    return undefined;
  }
}

/**
 * Stamps every file under `root` that git tracks or does not ignore, in nested repositories and worktrees too. Commits and staging
 * do not show in it. With `observer`, git uses the repository that those variables name, and reads no other's settings.
 */
export async function takeSnapshot(root: string, observer?: NodeJS.ProcessEnv): Promise<Snapshot> {
  const snapshot = new Snapshot();
  // The observer's index lists the outer folder's files, so a nested one gets an index that does not exist.
  const nested = observer && { ...observer, GIT_WORK_TREE: ".", GIT_INDEX_FILE: `${observer.GIT_DIR}/no-index` };
  const add = async (folder: string, env?: NodeJS.ProcessEnv): Promise<void> => {
    for (const name of await listNames(join(root, folder), UNIGNORED, env)) {
      const path = join(folder, name);
      const stamp = stampOf(join(root, path));
      if (stamp !== undefined) snapshot.set(path, stamp);
      else if (isRepository(join(root, path))) await add(path, nested);
    }
  };
  await add(".", observer);
  // Git is usually told to ignore the folder that holds worktrees.
  snapshot.worktrees = worktreesOf(root).filter(({ folder }) => !isOutside(folder) && existsSync(join(root, folder)));
  for (const { folder } of snapshot.worktrees) await add(folder, nested);
  return snapshot;
}

/** A file that has only become git-ignored, or ceased to be, has not changed. */
export function changesBetween(root: string, before: Snapshot, after: Snapshot): FileChange[] {
  const changes = [...new Set([...after.keys(), ...before.keys()])]
    .flatMap((path) => changeOf(path, before.get(path), after.get(path) ?? stampOf(join(root, path))) ?? [])
    .filter((change) => !cameWithWorktree(change, root, before, after));
  if (!changes.some(({ path }) => basename(path) === ".gitignore")) return changes;
  const isOld = (path: string): boolean =>
    (lstatSync(join(root, path), { throwIfNoEntry: false })?.ctimeMs ?? Number.NaN) < before.takenAt - CLOCK_TICK;
  return changes.filter(({ path, kind }) => kind !== "added" || !isOld(path));
}

/** Adding or removing a worktree changes no file of the project. */
function cameWithWorktree({ path, kind }: FileChange, root: string, before: Snapshot, after: Snapshot): boolean {
  const [was, is] = [before, after].map(({ worktrees }) =>
    worktrees.find(({ folder }) => path.startsWith(`${folder}/`)),
  );
  if (kind === "deleted") return was !== undefined && is === undefined;
  if (was || !is) return false;
  const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
  if (stats?.mtimeMs !== is.checkedOutAt) return stats !== undefined && stats.mtimeMs < is.checkedOutAt;
  // Within one tick of the clock, only the text can tell git's writing from the next command's.
  const original = join(root, path.slice(is.folder.length));
  const isComparable = stats.isFile() && lstatSync(original, { throwIfNoEntry: false })?.isFile();
  return !isComparable || readFileSync(original).equals(readFileSync(join(root, path)));
}

/** What became of a file, by its stamps before and after. */
export function changeOf(path: string, before: string | undefined, after: string | undefined): FileChange | undefined {
  if (before === after) return undefined;
  return { path, kind: before === undefined ? "added" : after === undefined ? "deleted" : "modified" };
}
