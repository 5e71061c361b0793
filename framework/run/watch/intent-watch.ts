import { join } from "node:path";
import type { Layout } from "../../base/files/layout.ts";
import { isOutside } from "../../base/files/paths.ts";
import type { FileChange } from "../../base/files/snapshot.ts";
import { type FileContent, linesOf, rangeOf, readContent } from "../../intent/contents.ts";
import { authorshipOf, type CommandPlan, planOf } from "../../intent/git/authorship.ts";
import { readTreeState, statusOf, type TreeState } from "../../intent/git/tree-state.ts";
import { digestOf } from "../../intent/ledger/sealing.ts";
import type { Note as Stray } from "../../intent/local-state.ts";
import type { IntentOptions } from "../../intent/options.ts";
import { Allowances } from "../../intent/policy.ts";
import { buildOutputAmong } from "../../intent/recorder.ts";
import { placeAt, type TargetPlace, targetsOf } from "../../intent/targets.ts";
import { straysAmong, undoneBy } from "../../intent/undoing.ts";
import { isWatchedTool } from "../../intent/watched-tools.ts";
import { intentsOfLayout } from "../../project/intents.ts";
import type { Effects } from "../../record/effects.ts";
import type { IntentFacts, TracedFile, TraceRecord } from "../../record/intents.ts";
import type { Call, Touch } from "../../record/timeline.ts";
import { isFileTool } from "../../record/tools.ts";
import type { PendingCall } from "../../runtimes/runtime.ts";
import { LedgerWatch } from "./ledger-watch.ts";

type Note = Pick<Call, "changes" | "touched">;

interface OpenCommand {
  note: Note;
  before: TreeState;
  plan: CommandPlan;
  named: Set<string>;
  undone: Set<string>;
}

/** The harness's own view of what a trial writes, taken without the plugin's help, for the ledger to be held against. */
export class IntentWatch {
  readonly #place: TargetPlace;
  readonly #allowances: Allowances;
  readonly #hasEnded: (callId: string) => boolean;
  readonly #ledger: LedgerWatch;
  readonly #contents = new Map<string, FileContent>();
  /** Every hash that each file was seen to have. */
  readonly #seen = new Map<string, Set<string | null>>();
  /** The files whose last state is no call's own work, as after a merge or an undoing. */
  readonly #unauthored = new Map<string, string | null>();
  readonly #undoable = new Map<string, Stray>();
  readonly #commands = new Map<string, OpenCommand>();
  #writes: { id: string; touched: Touch[] }[] = [];
  #usedGit = false;

  /** `observer` keeps git from running whatever the agent may have put in its repository's settings. */
  constructor(
    root: string,
    hasEnded: (callId: string) => boolean,
    options: IntentOptions = {},
    observer?: NodeJS.ProcessEnv,
  ) {
    this.#place = placeAt(root, root, observer);
    this.#allowances = new Allowances(options.alwaysAllow);
    this.#hasEnded = hasEnded;
    this.#ledger = new LedgerWatch(this.#place.repository);
  }

  async beforeCall(call: PendingCall, effects: Effects, note: Note): Promise<void> {
    if (!isWatchedTool(call.tool)) return;
    await this.#lookAtWrites();
    const { repository } = this.#place;
    const undone = undoneBy(call, effects, this.#place, this.#undoable);
    const named = new Set(targetsOf(call, effects, this.#place));
    note.touched = [...named].flatMap((path) => (undone.has(path) ? [] : { path }));
    if (isFileTool(call.tool)) return void this.#writes.push({ id: call.id, touched: note.touched });
    const inside = [...named].filter((path) => !isOutside(path));
    const before = await readTreeState(repository, inside, await statusOf(repository));
    this.#commands.set(call.id, { note, before, plan: planOf(effects), named, undone });
  }

  /** Call once the command's `changes` are in its note. */
  async afterCommand({ id }: PendingCall): Promise<void> {
    const open = this.#commands.get(id);
    if (!open) return;
    this.#commands.delete(id);
    const { note, before, plan, named, undone } = open;
    const { repository } = this.#place;
    const stamped = (note.changes ?? []).map(({ path }) => path);
    const ignored = await repository.ignored(stamped.filter((path) => !named.has(path)));
    const suspects = new Set(stamped.filter((path) => !ignored.has(path)));
    const { own, status } = await authorshipOf(repository, before, plan, [...suspects]);
    this.#usedGit ||= plan.git.needsCleanLedger || status.head !== before.status.head;
    const output = await buildOutputAmong(
      own.map(({ path }) => path),
      repository,
      this.#allowances,
    );
    // The disk watch has left out what the calls beside this one named.
    const isThisCalls = (path: string): boolean =>
      !note.changes || plan.git.brings || suspects.has(path) || named.has(path);
    const changes = own.filter(({ path }) => isThisCalls(path) && !output.has(path));
    const changed = new Set(changes.map(({ path }) => path));
    note.touched = [
      ...(note.touched ?? []).filter(({ path }) => !changed.has(path)),
      ...changes.map(({ path, after }) => ({
        path,
        hashes: [this.#note(path, after)],
        undone: undone.has(path) || undefined,
      })),
    ];
    for (const [path, stray] of straysAmong(changes, before, this.#undoable)) this.#undoable.set(path, stray);
    const last = new Map(changes.map(({ path, after }) => [path, after?.hash ?? null]));
    for (const path of stamped) {
      const hash = await this.#hashOf(path);
      if (last.get(path) === hash) this.#unauthored.delete(path);
      else this.#unauthored.set(path, hash);
    }
  }

  /** What the rules need once the trial has ended. `changes` are those of all its turns. */
  async facts(layout: Layout, changes: FileChange[]): Promise<IntentFacts> {
    await this.#lookAtWrites();
    const finalHashes = new Map<string, string | null>();
    for (const { path } of changes) {
      const hash = await this.#hashOf(path);
      if (this.#unauthored.get(path) !== hash) finalHashes.set(path, hash);
    }
    const added = await this.#ledger.added(this.#usedGit);
    const records = added.records.map((record) => this.#withSealedFiles(record));
    return {
      ...added,
      records,
      intents: intentsOfLayout(layout) ?? [],
      finalHashes: Object.fromEntries(finalHashes),
      rangeHashes: Object.fromEntries(records.flatMap(({ files }) => files.flatMap((file) => this.#rangesOf(file)))),
    };
  }

  /** A sealed record is not opened. Its digests tell which of the states that were seen it stands for. */
  #withSealedFiles(record: TraceRecord): TraceRecord {
    if (!record.sealed) return record;
    const files = record.sealed.files.flatMap(({ salt, digest }) =>
      [...this.#seen].flatMap(([path, hashes]) =>
        [...hashes]
          .filter((hash) => digestOf(salt, path, hash) === digest)
          .map((hash): TracedFile => ({ path, ...(hash ? { content_hash: hash } : { deleted: true }), ranges: [] })),
      ),
    );
    return { ...record, files };
  }

  /** The harness is not told when a file tool ends, so it looks at its files before each later call until it has. */
  async #lookAtWrites(): Promise<void> {
    const writes = this.#writes;
    this.#writes = writes.filter(({ id }) => !this.#hasEnded(id));
    for (const touch of writes.flatMap(({ touched }) => touched)) {
      if (isOutside(touch.path)) continue;
      const hash = await this.#hashOf(touch.path);
      touch.hashes = [...new Set([...(touch.hashes ?? []), hash])];
    }
  }

  async #hashOf(path: string): Promise<string | null> {
    return this.#note(path, await readContent(join(this.#place.root, path)).catch(() => undefined));
  }

  #note(path: string, content: FileContent | undefined): string | null {
    if (content) this.#contents.set(content.hash, content);
    const hash = content?.hash ?? null;
    this.#seen.set(path, (this.#seen.get(path) ?? new Set()).add(hash));
    return hash;
  }

  #rangesOf({ content_hash = "", ranges }: TracedFile): [string, string | null][] {
    const content = this.#contents.get(content_hash);
    const lines = content ? linesOf(content) : [];
    return (content?.bytes ? ranges : []).map(({ start_line: start, end_line: end }) => [
      `${content_hash} ${start}-${end}`,
      (start >= 1 && start <= end && end <= lines.length && rangeOf(lines, start, end).content_hash) || null,
    ]);
  }
}
