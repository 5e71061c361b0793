// A repository's linked worktrees, read from its files without running git.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { repositoryOf } from "./git.ts";
import { realPathIn } from "./real-path.ts";

export interface Worktree {
  /** The folder there that answers to the one asked about, normalized against that one. */
  folder: string;
  /** When git had finished writing its files, in milliseconds. */
  checkedOutAt: number;
}

/** The linked worktrees of the repository that holds `root`, less the one that holds it. */
export function worktreesOf(root: string): Worktree[] {
  const top = repositoryOf(root) ?? root;
  const records = join(commonFolderOf(top), "worktrees");
  if (!statSync(records, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(records).flatMap((name) => {
    const link = textAt(join(records, name, "gitdir"));
    if (!link) return [];
    const there = dirname(resolve(records, name, link));
    const folder = realPathIn(root, join(there, relative(top, root)));
    // The reset that fills a new worktree ends by writing ORIG_HEAD.
    const checkedOutAt = statSync(join(records, name, "ORIG_HEAD"), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    return folder !== "." && existsSync(join(there, ".git")) ? { folder, checkedOutAt } : [];
  });
}

/** The tops of the linked worktrees that git has on record, even those that were deleted since. */
export function recordedWorktrees(top: string): string[] {
  const records = join(commonFolderOf(top), "worktrees");
  return (existsSync(records) ? readdirSync(records) : []).flatMap((name) => {
    const link = textAt(join(records, name, "gitdir"));
    return link ? dirname(resolve(records, name, link)) : [];
  });
}

/** The git folder that all of a repository's checkouts share. */
export function commonFolderOf(top: string): string {
  const own = resolve(top, textAt(join(top, ".git"))?.replace(/^gitdir: /, "") ?? ".git");
  return resolve(own, textAt(join(own, "commondir")) ?? ".");
}

/** A normalized path as it is called in the innermost of some checkouts that holds it. */
export function withinCheckout(path: string, checkouts: string[]): string {
  const holders = checkouts.filter((folder) => path.startsWith(`${folder}/`));
  return path.slice(Math.max(0, ...holders.map((folder) => folder.length + 1)));
}

function textAt(file: string): string | undefined {
  try {
    return statSync(file).isFile() ? readFileSync(file, "utf8").trim() : undefined;
  } catch {
    return undefined;
  }
}
