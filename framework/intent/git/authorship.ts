// Tells a command's own work from the content that git brought out of commits and stashes.
import { join } from "node:path";
import pLimit from "p-limit";
import { isUnder } from "../../base/files/globs.ts";
import { stampOf } from "../../base/files/snapshot.ts";
import type { Effects } from "../../record/effects.ts";
import { type FileContent, readContent } from "../contents.ts";
import { LEDGER_FILE } from "../folder.ts";
import { type GitUse, gitUseOf, mayAuthor } from "./commands.ts";
import type { Repository, Status } from "./repository.ts";
import { earlierState, pathsWritten, stashesOf, statusOf, type TreeState } from "./tree-state.ts";

const MAX_MOVES = 500;
const MAX_READS_AT_ONCE = 8;
/** How the reflog describes a commit of what was in the work tree. */
const OWN_COMMIT = /^(?:commit|am|(?:rebase|pull)[^:]*\(continue\))(?: \(\w+\))?:/;

/** What a shell command can do to files, as plain data. */
export interface CommandPlan {
  git: GitUse;
  /** The files and globs that it writes by name, other than by having git restore them. */
  writes: string[];
}

export interface OwnChange {
  path: string;
  before?: FileContent;
  /** Absent for a deleted file. */
  after?: FileContent;
  isNew: boolean;
}

export interface Authorship {
  /** In order. A file has several where the command committed or stashed one state and went on. */
  own: OwnChange[];
  /** The files that hold what git put there. */
  brought: string[];
  status: Status;
}

/** `fromRoot` turns a path as the command wrote it into one from the project's root. */
export function planOf(effects: Effects, fromRoot: (path: string) => string = (path) => path): CommandPlan {
  const written = effects.operations.filter(mayAuthor).flatMap(({ changes }) => changes);
  return { git: gitUseOf(effects), writes: written.map(({ path }) => fromRoot(path)) };
}

/** What became of the work tree since `before`. `suspects` are further files that may have changed. */
export async function authorshipOf(
  repository: Repository,
  before: TreeState,
  plan: CommandPlan,
  suspects: string[] = [],
): Promise<Authorship> {
  const status = await statusOf(repository);
  const [paths, moves] = await Promise.all([
    pathsWritten(repository, before, status),
    movesOf(repository, before, status, plan),
  ]);
  const written = [...new Set([...paths, ...suspects])].filter((path) => path !== LEDGER_FILE);
  const gitMoved = plan.git.brings || moves.some(({ own }) => !own) || status.stashes !== before.status.stashes;
  if (!gitMoved) return { own: await changesOnDisk(repository, before, written, []), brought: [], status };
  if (plan.git.brings && !plan.git.authors) return { own: [], brought: written, status };

  const sources = await Sources.of(repository, before, plan.git);
  const [stash] = await stashesOf(repository, status);
  const made = moves.flatMap(({ own, commit }) => (own ? commit : []));
  const stashed = stash === undefined || before.stashes.includes(stash) ? [] : [stash];
  const stored = await changesStored(repository, before, sources, made, stashed);
  const isOwn = (path: string): boolean =>
    plan.writes.some((entry) => isUnder(path, entry)) && !stored.some((change) => change.path === path);
  const doubtful = written.filter((path) => status.uncommitted.get(path)?.conflicted === false);
  const blobs = await repository.blobsOnDisk(doubtful);
  const explained = await sources.holding(new Map(doubtful.map((path) => [path, blobs.get(path)])));
  const unexplained = new Set(doubtful.filter((path) => !explained.has(path)));
  const own = new Set(written.filter((path) => unexplained.has(path) || isOwn(path)));
  const left = await changesOnDisk(repository, before, [...own], stored);
  return { own: [...stored, ...left], brought: written.filter((path) => !own.has(path)), status };
}

/** How HEAD came from where it was to where it is, oldest first. */
async function movesOf(
  repository: Repository,
  { status: { head }, takenAt }: TreeState,
  now: Status,
  { git }: CommandPlan,
): Promise<{ commit: string; own: boolean }[]> {
  // A command that commits on one branch and returns to another leaves HEAD where it was.
  if (now.head === head && !(git.brings && git.authors)) return [];
  const args = ["log", "-g", "-z", `-${MAX_MOVES}`, "--date=unix", "--format=%H %gd %gs", "HEAD", "--"];
  const entries = (await repository.paths(args).catch((): string[] => [])).map((entry) => {
    const [, commit = "", time = "", subject = ""] = /^(\w+) \S*\{(\d+)\} (.*)/s.exec(entry) ?? [];
    return { commit, own: OWN_COMMIT.test(subject), isOld: (Number(time) + 1) * 1000 <= takenAt };
  });
  // The reflog's times are whole seconds, so also stop at the entry that put HEAD where it was before the call.
  const start = entries.findIndex(({ commit, isOld, own }, index) => isOld || (commit === head && (own || index > 0)));
  return entries.slice(0, start < 0 ? undefined : start).reverse();
}

/** The files whose content now differs from what it was before the call. */
async function changesOnDisk(
  repository: Repository,
  before: TreeState,
  paths: string[],
  earlier: OwnChange[],
): Promise<OwnChange[]> {
  const changes = await pLimit(MAX_READS_AT_ONCE).map(paths, async (path) =>
    changeTo(repository, before, earlier, path, await readContent(join(repository.root, path))),
  );
  return changes.flat();
}

/** What the command wrote and then committed or stashed, which the work tree may no longer show. */
async function changesStored(
  repository: Repository,
  before: TreeState,
  sources: Sources,
  commits: string[],
  stashes: string[],
): Promise<OwnChange[]> {
  const changes: OwnChange[] = [];
  const untracked = (await repository.idsOf(stashes.map((stash) => `${stash}^3`))).flatMap((id) => id ?? []);
  for (const commit of [...commits, ...stashes, ...untracked]) {
    // For a merge commit, `-c` lists only the files that differ from every parent.
    const range = stashes.includes(commit) ? [`${commit}^`, commit] : ["--root", "-c", "--no-commit-id", commit];
    const listed = await repository.paths([
      "diff-tree",
      "-r",
      "-z",
      "--name-only",
      "--relative",
      "--ignore-submodules",
      ...range,
    ]);
    const paths = listed.filter((path) => {
      const known = before.files.get(path);
      return path !== LEDGER_FILE && (!known?.stamp || known.stamp !== stampOf(join(repository.root, path)));
    });
    const blobs = await repository.blobsAt([commit], paths);
    const explained = await sources.holding(new Map(paths.map((path) => [path, blobs.get(path)?.[0]])));
    const found = await pLimit(MAX_READS_AT_ONCE).map(
      paths.filter((path) => !explained.has(path)),
      async (path) => changeTo(repository, before, changes, path, await repository.content(commit, path)),
    );
    changes.push(...found.flat());
  }
  return changes;
}

async function changeTo(
  repository: Repository,
  state: TreeState,
  earlier: OwnChange[],
  path: string,
  after: FileContent | undefined,
): Promise<OwnChange[]> {
  const last = earlier.findLast((change) => change.path === path);
  const { stamp, content } = last
    ? { stamp: last.after?.hash, content: last.after }
    : await earlierState(repository, state, path);
  const isSame = after ? after.hash === content?.hash : stamp === undefined;
  return isSame ? [] : [{ path, before: content, after, isNew: stamp === undefined }];
}

/** The trees that git may have filled the work tree from. */
class Sources {
  readonly #repository: Repository;
  readonly #staged: Status["uncommitted"];
  readonly #trees: string[];
  /** The first this many trees are whole commits, so a file that one lacks may have been deleted by git. The rest are stashes. */
  readonly #whole: number;

  static async of(repository: Repository, before: TreeState, { revisions }: GitUse): Promise<Sources> {
    const treesOf = async (names: string[]): Promise<string[]> =>
      (await repository.idsOf(names.map((name) => `${name}^{tree}`))).flatMap((id) => id ?? []);
    // AUTO_MERGE is the result of git's last merge, pick or pop, with its conflict markers.
    const [whole, partial] = await Promise.all([
      treesOf(["AUTO_MERGE", ...revisions]),
      treesOf(before.stashes.flatMap((stash) => [stash, `${stash}^3`])),
    ]);
    return new Sources(repository, before, whole, partial);
  }

  private constructor(repository: Repository, { status }: TreeState, whole: string[], partial: string[]) {
    this.#repository = repository;
    this.#staged = status.uncommitted;
    this.#trees = [...whole, ...partial];
    this.#whole = whole.length;
  }

  /** The files that are exactly as one of these trees has them. A deleted file matches a tree that lacks it. */
  async holding(blobs: Map<string, string | undefined>): Promise<Set<string>> {
    const known = await this.#repository.blobsAt(this.#trees, [...blobs.keys()]);
    const held = [...blobs].filter(([path, blob]) => {
      const found = known.get(path) ?? [];
      if (blob === undefined) return found.slice(0, this.#whole).includes(undefined);
      return found.includes(blob) || this.#staged.get(path)?.stagedBlob === blob;
    });
    return new Set(held.map(([path]) => path));
  }
}
