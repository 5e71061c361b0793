import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** The branch that is checked out in a workspace, or HEAD for none. It is read before every call, so no git is started. */
export function branchAt(folder: string): string | undefined {
  const head = join(folder, ".git/HEAD");
  if (existsSync(head)) return /^ref: refs\/heads\/(.+)/.exec(readFileSync(head, "utf8"))?.[1] ?? "HEAD";
  // A package of a larger repository lies under its top.
  return dirname(folder) === folder || existsSync(join(folder, ".git")) ? undefined : branchAt(dirname(folder));
}
