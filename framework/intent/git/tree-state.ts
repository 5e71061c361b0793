// A work tree before a call, and what differs from that afterwards.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { CLOCK_TICK, stampOf } from "../../base/files/snapshot.ts";
import { MEGABYTE } from "../../base/input/text-file.ts";
import { type FileContent, readContent } from "../contents.ts";
import { LEDGER_FILE } from "../folder.ts";
import type { Repository, Status } from "./repository.ts";

/** How much of the files' earlier content is kept while a call runs. Past it, a changed file counts as rewritten. */
const MAX_KEPT_BYTES = 32 * MEGABYTE;
const MAX_KEPT_FILES = 2000;
const MAX_STASHES = 20;

export const NO_STATUS: Status = { stashes: 0, uncommitted: new Map() };

/** Plain data, since a hook's process hands it to the next one. */
export interface TreeState {
  takenAt: number;
  status: Status;
  /** The latest stash commits. */
  stashes: string[];
  /** The files that the call names, and the uncommitted ones. Every other file is as `status.head` has it. */
  files: Map<string, FileState>;
}

/** A missing file has no stamp and no content. A file past the limits on what is kept has only a stamp. */
export interface FileState {
  stamp?: string;
  content?: FileContent;
}

/** Git's status, in which each nested repository is replaced by its own uncommitted files. */
export async function statusOf(repository: Repository): Promise<Status> {
  const status = await repository.status();
  for (const path of [...status.uncommitted.keys()]) {
    if (!statsOf(repository, path)?.isDirectory()) continue;
    status.uncommitted.delete(path);
    const nested = repository.nested(path);
    for (const [inner, entry] of nested ? (await statusOf(nested)).uncommitted : [])
      status.uncommitted.set(`${path}/${inner}`, entry);
  }
  return status;
}

export async function stashesOf(repository: Repository, { stashes }: Status): Promise<string[]> {
  return stashes > 0 ? (await repository.stashes()).slice(0, MAX_STASHES) : [];
}

export async function readTreeState(
  repository: Repository,
  named: Iterable<string>,
  status: Status,
): Promise<TreeState> {
  const takenAt = Date.now();
  const files = new Map<string, FileState>();
  let room = MAX_KEPT_BYTES;
  for (const path of new Set([...named, ...status.uncommitted.keys()])) {
    const file = join(repository.root, path);
    const stamp = stampOf(file);
    const keeps = room > 0 && files.size < MAX_KEPT_FILES && path !== LEDGER_FILE;
    const content = keeps ? await readContent(file).catch(() => undefined) : undefined;
    room -= content ? (content.bytes?.length ?? MAX_KEPT_BYTES / 2) : 0;
    files.set(path, { stamp, content });
  }
  return { takenAt, status, files, stashes: await stashesOf(repository, status) };
}

/** The files that may have been written since `before`. */
export async function pathsWritten(repository: Repository, before: TreeState, now: Status): Promise<string[]> {
  const [from, to] = [before.status.head, now.head];
  const committed = to === undefined || to === from ? [] : await pathsCommitted(repository, from, to);
  return [...new Set([...before.files.keys(), ...now.uncommitted.keys(), ...committed])].filter((path) => {
    const known = before.files.get(path);
    if (known) return known.stamp !== stampOf(join(repository.root, path));
    // A file can also cease to be ignored, or to be committed, without being written.
    return Number(statsOf(repository, path)?.ctimeMs ?? Number.POSITIVE_INFINITY) >= before.takenAt - CLOCK_TICK;
  });
}

/** What a file held before the call. */
export async function earlierState(repository: Repository, before: TreeState, path: string): Promise<FileState> {
  const known = before.files.get(path);
  const { head } = before.status;
  if (known || head === undefined) return known ?? {};
  const content = await repository.content(head, path);
  return { content, stamp: content && head };
}

function pathsCommitted(repository: Repository, from: string | undefined, to: string): Promise<string[]> {
  return from ? repository.pathsBetween(from, to) : repository.paths(["ls-tree", "-r", "-z", "--name-only", to]);
}

function statsOf({ root }: Repository, path: string): ReturnType<typeof lstatSync> {
  try {
    return lstatSync(join(root, path));
  } catch {
    return undefined;
  }
}
