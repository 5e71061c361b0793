// Checks that the ledger has a record of each change in a work tree.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, messageOf } from "../base/input/problem.ts";
import type { Intent, TracedFile, TraceRecord } from "../record/intents.ts";
import { changeHash, type FileContent, readContent } from "./contents.ts";
import { LEDGER_FILE } from "./folder.ts";
import { Repository } from "./git/repository.ts";
import { readIntents } from "./intents-file.ts";
import { type LedgerQuery, readLedger } from "./ledger/reader.ts";
import { digestOf } from "./ledger/sealing.ts";
import { readNotes } from "./local-state.ts";
import { isInOwnedScope, isProtected } from "./scope.ts";

export interface CheckedFile {
  path: string;
  /** The intents whose scope holds it. */
  intents: string[];
  /** Null for a file that was deleted. */
  hash: string | null;
  /** `stale` has records, but none of its present content. `out-of-scope` holds a change that its intent did not allow. */
  state: "recorded" | "stale" | "unrecorded" | "out-of-scope";
}

/** A changed file, and what the ledger has been found to say of it. */
interface Entry extends Omit<CheckedFile, "hash"> {
  hash?: string | null;
  changeHash?: string;
}

/** Each changed file inside an intent's scope, and whether the ledger has its present content; and each stray change. */
export async function verifyChanges(
  root: string,
  { staged = false, onProblem }: { staged?: boolean } & Pick<LedgerQuery, "onProblem">,
): Promise<CheckedFile[]> {
  const intents = readIntents(root);
  const repository = new Repository(root);
  const { changed, contentOf } = await changesIn(repository, staged);
  const merged = await mergedAmong(repository, changed, staged);
  const entries = new Map<string, Entry>();
  for (const path of changed.filter((each) => !merged.has(each) && each !== LEDGER_FILE))
    entries.set(path, { path, intents: ownersOf(path, intents).map(({ id }) => id), state: "unrecorded" });
  const hashed = async (entry: Entry): Promise<void> => {
    if (entry.hash === undefined) entry.hash = (await contentOf(entry.path))?.hash ?? null;
  };
  const copies = readNotes(repository, "copies");
  for (const entry of entries.values()) {
    if (entry.intents.length > 0) await hashed(entry);
    if (copies.has(entry.path) && (copies.get(entry.path)?.hash ?? null) === entry.hash) entries.delete(entry.path);
  }
  if (entries.size === 0) return [];
  await consult(readLedger(root, { onProblem }), entries, hashed);

  // Git may have carried a recorded change onto a newer commit, as `git stash pop` does after a pull.
  const doubtful = [...entries].filter(([, { state, hash }]) => hash && (state === "stale" || state === "unrecorded"));
  for (const [path, entry] of doubtful)
    entry.changeHash = changeHash(await repository.content("HEAD", path), await contentOf(path));
  if (doubtful.some(([, entry]) => entry.changeHash)) await consult(readLedger(root), new Map(doubtful), hashed);
  return [...entries.values()]
    .filter(({ intents, state }) => intents.length > 0 || state === "out-of-scope")
    .map(({ path, intents, hash = null, state }) => ({ path, intents, hash, state }));
}

/** The last record of a file's present content decides its state. A file in no scope is hashed only if a record calls it a stray. */
async function consult(
  records: AsyncIterable<TraceRecord>,
  entries: Map<string, Entry>,
  hashed: (entry: Entry) => Promise<void>,
): Promise<void> {
  const settle = (entry: Entry, strayed: boolean | undefined, intentId: string | undefined): void => {
    // The user may have widened the scope since.
    const isOwned = intentId === undefined ? entry.intents.length > 0 : entry.intents.includes(intentId);
    entry.state = strayed && !isOwned ? "out-of-scope" : "recorded";
  };
  for await (const { files, sealed, no_change, intent_id } of records) {
    for (const file of no_change ? [] : files) {
      const entry = entries.get(file.path);
      if (!entry) continue;
      if (file.out_of_scope) await hashed(entry);
      if (holds(file, entry)) settle(entry, file.out_of_scope, file.intent_id ?? intent_id);
      else if (entry.state === "unrecorded") entry.state = "stale";
    }
    for (const { salt, digest, change_digest, out_of_scope } of sealed?.files ?? []) {
      for (const entry of entries.values()) {
        if (out_of_scope) await hashed(entry);
        else if (entry.state === "recorded") continue;
        const { path, hash, changeHash: change } = entry;
        const isCarried = change !== undefined && digestOf(salt, path, change) === change_digest;
        if (isCarried || (hash !== undefined && digestOf(salt, path, hash) === digest))
          settle(entry, out_of_scope, intent_id);
      }
    }
  }
}

/** Other tools give only a range's hash, which for a write is the whole file's. */
function holds(
  { content_hash, change_hash, deleted, ranges }: TracedFile,
  { hash, changeHash: change }: Entry,
): boolean {
  if (!hash) return hash === null && deleted === true;
  if (change !== undefined && change === change_hash) return true;
  return content_hash ? content_hash === hash : ranges.some((range) => range.content_hash === hash);
}

/** The files that differ from the last commit, in the work tree or in the index, and how to read one there. */
export async function changesIn(
  repository: Repository,
  staged: boolean,
): Promise<{ changed: string[]; contentOf(path: string): Promise<FileContent | undefined> }> {
  const diff = (...args: string[]): Promise<string[]> =>
    repository.paths(["diff", "-z", "--name-only", "--no-renames", "--relative", "--ignore-submodules", ...args]);
  const onDisk = (path: string): Promise<FileContent | undefined> => readContent(join(repository.root, path));
  try {
    const untracked = await repository.paths(["ls-files", "-z", "--others", "--exclude-standard"]);
    const [cached, modified, removed] = await Promise.all([
      diff("--cached"),
      diff(),
      diff("--cached", "--diff-filter=D"),
    ]);
    const unstaged = new Set([...modified, ...removed]);
    if (staged)
      return {
        changed: cached,
        contentOf: (path) => (unstaged.has(path) ? repository.content("", path) : onDisk(path)),
      };
    const tracked = (await repository.head()) ? await diff("HEAD", "--") : cached;
    // A nested repository is listed as a folder.
    const changed = [...new Set([...tracked, ...untracked])].filter((path) => !path.endsWith("/"));
    return { changed: changed.sort(), contentOf: onDisk };
  } catch (error) {
    throw new InputError(`The changed files cannot be listed: ${messageOf(error)}`);
  }
}

/** While a merge, pick or revert waits for its commit: the files that are as git itself merged them. */
async function mergedAmong(repository: Repository, paths: string[], staged: boolean): Promise<Set<string>> {
  const noteOf = (name: string): string | undefined => {
    const file = join(repository.gitFolder ?? repository.root, name);
    return existsSync(file) ? readFileSync(file, "utf8") : undefined;
  };
  const squash = noteOf("SQUASH_MSG");
  if ((squash ?? noteOf("MERGE_MSG") ?? noteOf("MERGE_HEAD")) === undefined) return new Set();
  // Git leaves its result in AUTO_MERGE, except where it had only to copy the other side.
  const sides = ["AUTO_MERGE", "MERGE_HEAD", /^commit (\w+)/m.exec(squash ?? "")?.[1] ?? "MERGE_HEAD"];
  const result = (await repository.idsOf(sides)).find(Boolean);
  if (result === undefined) return new Set();
  const blobs = await repository.blobsAt([result, ":0"], paths);
  const onDisk = staged ? undefined : await repository.blobsOnDisk(paths);
  return new Set(
    paths.filter((path) => {
      const [theirs, inIndex] = blobs.get(path) ?? [];
      return theirs === (onDisk ? onDisk.get(path) : inIndex);
    }),
  );
}

export function ownersOf(path: string, intents: Intent[]): Intent[] {
  return isProtected(path) ? [] : intents.filter(({ owned_scope }) => isInOwnedScope(path, owned_scope));
}
