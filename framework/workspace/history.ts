import { appendFileSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { git } from "../base/files/git.ts";
import { LaidFolder } from "../base/files/laid-folder.ts";
import { differences, type Layout, readTree } from "../base/files/layout.ts";
import { stampOf } from "../base/files/snapshot.ts";
import { removeTree } from "../base/system/scratch.ts";

const SETTINGS =
  "[user]\n\tname = Conduct\n\temail = conduct@example.invalid\n[gc]\n\tauto = 0\n[maintenance]\n\tauto = false\n";
const PLAIN_GIT = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
/** From this many files on, objects are packed, and a commit that differs little is amended. */
const LARGE = 1000;
/** Loose objects are spread over 256 folders. When nearly all exist, there are too many to check at each reset. */
const MOSTLY_LOOSE = 250;

/**
 * A workspace's one commit. It is made in a repository that the agent does not know of, and copied to the workspace's
 * own. So a trial's `git commit` is quick to undo, and files can be listed whatever a trial does to its .git.
 */
export class History {
  /** The variables that point git at the hidden repository. */
  readonly observer: NodeJS.ProcessEnv;
  readonly #folder: string;
  readonly #tree: string;
  readonly #excluded: string[];
  readonly #copy: LaidFolder;
  #committed: Layout = new Map();
  #files: Layout = new Map();
  #stamp?: string;

  /** It is kept in `folder`, for the work tree `tree`, of which the `excluded` paths are never committed. */
  constructor(folder: string, tree: string, excluded: string[]) {
    this.#folder = folder;
    this.#tree = tree;
    this.#excluded = excluded;
    this.#copy = new LaidFolder(join(tree, ".git"));
    this.observer = { ...PLAIN_GIT, GIT_DIR: join(folder, ".git"), GIT_WORK_TREE: tree };
  }

  /** Gives the work tree, which holds `layout`, a .git in which just that is committed. */
  async reset(layout: Layout): Promise<void> {
    const intact = this.#stamp === this.#stampNow();
    const differing = differences(this.#committed, layout);
    if (!intact || differing.length > 0) {
      const amend =
        intact &&
        layout.size >= LARGE &&
        differing.length < LARGE &&
        !differing.some((path) => posix.basename(path) === ".gitignore");
      await (amend ? this.#amend(layout, differing) : this.#create(layout));
      await this.#commit();
      this.#committed = layout;
    }
    await this.#copy.lay(this.#files, ["objects", "refs/heads", "refs/tags"]);
  }

  async #create(layout: Layout): Promise<void> {
    const repository = join(this.#folder, ".git");
    removeTree(this.#folder);
    mkdirSync(join(repository, "info"), { recursive: true });
    await git(this.#folder, ["init", "--quiet", "--template=", "--initial-branch=main"], PLAIN_GIT);
    appendFileSync(join(repository, "config"), SETTINGS);
    const patterns = this.#excluded.map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&")}\n`);
    writeFileSync(join(repository, "info/exclude"), patterns.join(""));
    const large = layout.size >= LARGE;
    // Under this threshold git writes every file straight into one pack.
    await this.#git([...(large ? ["-c", "core.bigFileThreshold=1"] : []), "add", "--all"]);
    await this.#stage([...layout].flatMap(([path, { tracked }]) => (tracked ? path : [])));
  }

  async #amend(layout: Layout, differing: string[]): Promise<void> {
    const present = differing.filter((path) => layout.has(path));
    // It exits with 1 when none is ignored.
    const ignored = await this.#git(["check-ignore", "--no-index", "-z", "--stdin"], present).catch(() => "");
    const wanted = present.filter((path) => layout.get(path)?.tracked || !ignored.split("\0").includes(path));
    await this.#stage(
      differing.filter((path) => !wanted.includes(path)),
      "--force-remove",
    );
    await this.#stage(wanted);
  }

  async #stage(paths: string[], how: string = "--add"): Promise<void> {
    if (paths.length > 0) await this.#git(["update-index", how, "--replace", "-z", "--stdin"], paths);
  }

  async #commit(): Promise<void> {
    const tree = (await this.#git(["write-tree"])).trim();
    const repository = join(this.#folder, ".git");
    writeFileSync(join(repository, "refs/heads/main"), await this.#git(["commit-tree", "-m", "Initial commit", tree]));
    if (readdirSync(join(repository, "objects")).length > MOSTLY_LOOSE)
      await this.#git(["repack", "-d", "-q", "--window=0"]);
    // With its stamp as its origin, a file that git has rewritten is a new entry, and is copied again.
    const files = [...readTree(repository, ".", { root: repository, skip: [] })];
    this.#files = new Map(files.map(([path, entry]) => [path, { ...entry, origin: stampOf(join(repository, path)) }]));
    this.#stamp = this.#stampNow();
  }

  #git(args: string[], input?: string[]): Promise<string> {
    return git(this.#tree, args, this.observer, input?.join("\0"));
  }

  #stampNow(): string {
    return [...this.#files.keys()].map((path) => stampOf(join(this.#folder, ".git", path))).join();
  }
}
