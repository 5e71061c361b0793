// Which of the user's files git ignores. They differ from machine to machine, and often hold secrets.
import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { devNull } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isRepository, repositoryOf, splitPaths } from "./git.ts";
import { isWithin } from "./paths.ts";

const LIST = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];

/** Answers for a walk down from one folder. Git is asked once, and again for each link or repository on the way. */
export class GitIgnored {
  readonly #top: string;
  readonly #entered = new Set<string>();
  readonly #ignored = new Set<string>();

  constructor(folder: string) {
    this.#top = realpathSync(folder);
  }

  /** `file` is absolute, with no link among its folders. A tracked file is never ignored. */
  has(file: string): boolean {
    this.#enter(dirname(file));
    return this.#ignored.has(file);
  }

  #enter(folder: string): void {
    if (this.#entered.has(folder)) return;
    if (folder !== this.#top && isWithin(folder, this.#top)) this.#enter(dirname(folder));
    const isListed = this.#entered.has(dirname(folder)) && !this.#ignored.has(folder) && !isRepository(folder);
    this.#entered.add(folder);
    if (!isListed) for (const path of ignoredIn(folder)) this.#ignored.add(resolve(folder, path));
  }
}

function ignoredIn(folder: string): string[] {
  const top = repositoryOf(folder);
  if (!top) return [];
  const listed = gitPaths(folder, LIST);
  if (listed && !listed.includes("./")) return listed;
  // A folder that is ignored whole, such as a generated fixture, was still asked for. It is read as a checkout of its
  // own that tracks nothing, in which a pattern such as `.env` from the folders above still holds.
  const above: string[] = [];
  for (let each = folder; each !== top; each = dirname(each)) above.unshift(join(dirname(each), ".gitignore"));
  const patterns = above.filter(existsSync).map((file) => `--exclude-from=${file}`);
  const asCheckout = [`--git-dir=${join(top, ".git")}`, "--work-tree=.", ...LIST, ...patterns];
  return gitPaths(folder, asCheckout, join(folder, devNull)) ?? [];
}

function gitPaths(folder: string, args: string[], index?: string): string[] | undefined {
  // In a git hook, the environment names a repository that need not be this folder's.
  const env = { ...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: index };
  const options = { cwd: folder, env, encoding: "utf8", maxBuffer: Number.POSITIVE_INFINITY } as const;
  const { status, stdout } = spawnSync("git", args, options);
  return status === 0 ? splitPaths(stdout) : undefined;
}
