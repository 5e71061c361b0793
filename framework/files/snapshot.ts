import { lstatSync } from "node:fs";
import { join } from "node:path";
import { git, splitPaths } from "./git.ts";

/** For each file of a work tree, a stamp that differs once the file has been written. */
export type Snapshot = Map<string, string>;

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

/** Stamps every file under `root` that git does not ignore. Commits and staging do not show in it. */
export async function takeSnapshot(root: string, env?: NodeJS.ProcessEnv): Promise<Snapshot> {
  const listed = await git(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], env);
  const snapshot: Snapshot = new Map();
  for (const path of splitPaths(listed)) {
    const stamp = stampOf(join(root, path));
    if (stamp !== undefined) snapshot.set(path, stamp);
  }
  return snapshot;
}

export function changesBetween(before: Snapshot, after: Snapshot): FileChange[] {
  const changes: FileChange[] = [];
  for (const [path, stamp] of after) {
    if (before.get(path) !== stamp) changes.push({ path, kind: before.has(path) ? "modified" : "added" });
  }
  for (const path of before.keys()) if (!after.has(path)) changes.push({ path, kind: "deleted" });
  return changes;
}
