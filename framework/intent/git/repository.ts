import { execFile, execFileSync } from "node:child_process";
import { lstatSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { promisify } from "node:util";
import { git, repositoryOf, splitPaths } from "../../base/files/git.ts";
import { contentOf, type FileContent } from "../contents.ts";

/** How many fields come before the path, in each kind of line that `git status --porcelain=v2` prints. */
const STATUS_FIELDS: Record<string, number> = { "1": 8, u: 10, "?": 1 };

export interface Status {
  head?: string;
  stashes: number;
  /** Every file that is not as the last commit has it. A nested repository is one entry. */
  uncommitted: Map<string, { stagedBlob?: string; conflicted: boolean }>;
}

/** The git repository that a project lies in. Paths are relative to the project's folder. */
export class Repository {
  readonly root: string;
  /** The project's folder from the top of the repository, with a closing slash. Empty at the top. */
  readonly prefix: string;
  /** This work tree's own folder of git's files. Absent outside a repository. */
  readonly gitFolder?: string;
  readonly #environment: NodeJS.ProcessEnv;
  readonly #trusted: boolean;

  /** With `observer`, git takes its settings from the repository that those variables name, and none from this one. */
  constructor(root: string, observer?: NodeJS.ProcessEnv) {
    this.root = resolve(root);
    const top = repositoryOf(this.root);
    const folder = relative(top ?? this.root, this.root).replaceAll("\\", "/");
    this.prefix = folder && `${folder}/`;
    this.gitFolder = top && gitFolderOf(top);
    this.#trusted = !observer;
    const objects = join(this.gitFolder ?? this.root, "objects");
    // In a linked worktree git gives its hooks GIT_DIR, with which it would take a subfolder for the top.
    const place = observer
      ? { ...observer, GIT_COMMON_DIR: observer.GIT_DIR, GIT_DIR: this.gitFolder, GIT_OBJECT_DIRECTORY: objects }
      : { ...process.env, ...(top && { GIT_DIR: undefined, GIT_WORK_TREE: undefined }) };
    // Otherwise `git status` locks the index, and the agent's own git command could fail.
    this.#environment = { ...place, GIT_OPTIONAL_LOCKS: "0" };
  }

  run(args: string[], input?: string): Promise<string> {
    return git(this.root, args, this.#environment, input);
  }

  async paths(args: string[], input?: string[]): Promise<string[]> {
    return splitPaths(await this.run(args, input?.join("\0")));
  }

  /** Nothing where git fails. `folder` is where it runs. */
  pathsNow(args: string[], folder: string = this.root): string[] | undefined {
    try {
      const options = { cwd: folder, env: this.#environment, maxBuffer: Number.POSITIVE_INFINITY };
      return splitPaths(execFileSync("git", args, { ...options, encoding: "utf8", stdio: "pipe" }));
    } catch {
      return undefined;
    }
  }

  isRevision(word: string): boolean {
    return this.pathsNow(["rev-parse", "--verify", "--quiet", "--end-of-options", `${word}^{tree}`]) !== undefined;
  }

  /** The stash commits, latest first. */
  stashes(): Promise<string[]> {
    return this.paths(["log", "-g", "-z", "--format=%H", "refs/stash", "--"]).catch(() => []);
  }

  /** The commit that is checked out. Nothing outside a repository, or before its first commit. */
  head(): Promise<string | undefined> {
    return this.run(["rev-parse", "--verify", "--quiet", "HEAD"]).then(
      (printed) => printed.trim(),
      () => undefined,
    );
  }

  /** Outside a repository it is empty. */
  async status(): Promise<Status> {
    const flags = ["--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--show-stash", "--no-renames", "-uall"];
    const submodules = `--ignore-submodules=${this.#trusted ? "none" : "all"}`;
    const lines = await this.paths(["status", ...flags, submodules, "."]).catch((): string[] => []);
    const status: Status = { stashes: 0, uncommitted: new Map() };
    for (const line of lines) {
      const fields = line.split(" ");
      const [kind = "", name, value = ""] = fields;
      if (kind === "#" && name === "branch.oid" && value !== "(initial)") status.head = value;
      else if (kind === "#" && name === "stash") status.stashes = Number(value);
      else if (kind !== "#") {
        const path = fields.slice(STATUS_FIELDS[kind]).join(" ").slice(this.prefix.length).replace(/\/$/, "");
        status.uncommitted.set(path, { stagedBlob: kind === "1" ? fields[7] : undefined, conflicted: kind === "u" });
      }
    }
    return status;
  }

  /** A repository inside this one, if its settings may be read. */
  nested(path: string): Repository | undefined {
    const folder = join(this.root, path);
    return this.#trusted && repositoryOf(folder) === folder ? new Repository(folder) : undefined;
  }

  /** What a file held at a revision ("" for the index), as a checkout would write it. Nothing where git has none. */
  content(revision: string, path: string): Promise<FileContent | undefined> {
    const options = { cwd: this.root, env: this.#environment, maxBuffer: Number.POSITIVE_INFINITY };
    const args = ["cat-file", "--filters", `${revision}:./${path}`];
    return promisify(execFile)("git", args, { ...options, encoding: "buffer" }).then(
      ({ stdout }) => contentOf(stdout),
      () => undefined,
    );
  }

  /** The id of the object that each name stands for, where there is one. */
  async idsOf(names: string[]): Promise<(string | undefined)[]> {
    if (names.length === 0) return [];
    const input = names.map((name) => `${name.replace(/[\r\n]/g, "?")}\n`).join("");
    const lines = (await this.run(["cat-file", "--batch-check=%(objectname)"], input)).split("\n");
    return names.map((_, index) => /^[\da-f]+$/.exec(lines[index] ?? "")?.[0]);
  }

  /** For each file, its blob in each of the revisions. */
  async blobsAt(revisions: string[], paths: string[]): Promise<Map<string, (string | undefined)[]>> {
    const ids = await this.idsOf(paths.flatMap((path) => revisions.map((revision) => `${revision}:./${path}`)));
    const { length } = revisions;
    return new Map(paths.map((path, index) => [path, ids.slice(index * length, (index + 1) * length)]));
  }

  /** The blob that each of these files would be staged as. A missing one has none. */
  async blobsOnDisk(paths: string[]): Promise<Map<string, string>> {
    const statsOf = (path: string): ReturnType<typeof lstatSync> =>
      lstatSync(join(this.root, path), { throwIfNoEntry: false });
    const files = paths.filter((path) => statsOf(path)?.isFile());
    const quoted = files.map((path) => `${JSON.stringify(join(this.root, path))}\n`).join("");
    const ids = files.length > 0 ? (await this.run(["hash-object", "--stdin-paths"], quoted)).split("\n") : [];
    const blobs = new Map(files.map((path, index) => [path, ids[index] ?? ""]));
    for (const link of paths.filter((path) => statsOf(path)?.isSymbolicLink()))
      blobs.set(link, (await this.run(["hash-object", "--stdin"], readlinkSync(join(this.root, link)))).trim());
    return blobs;
  }

  /** The files that differ between two revisions. */
  pathsBetween(from: string, to: string): Promise<string[]> {
    return this.paths(["diff-tree", "-r", "-z", "--name-only", "--relative", "--ignore-submodules", from, to]);
  }

  /** Those of the paths that git ignores and does not track. */
  async ignored(paths: string[]): Promise<Set<string>> {
    // It exits with 1 when there are none.
    return new Set(paths.length > 0 ? await this.paths(["check-ignore", "-z", "--stdin"], paths).catch(() => []) : []);
  }
}

/** In a linked worktree or a submodule, `.git` is a file that names the folder. */
function gitFolderOf(top: string): string {
  const entry = join(top, ".git");
  return statSync(entry).isFile() ? resolve(top, readFileSync(entry, "utf8").replace("gitdir:", "").trim()) : entry;
}
