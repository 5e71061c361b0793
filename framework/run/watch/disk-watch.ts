import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isOutside } from "../../base/files/paths.ts";
import { realPathIn } from "../../base/files/real-path.ts";
import { changeOf, changesBetween, type FileChange, Snapshot, stampOf } from "../../base/files/snapshot.ts";
import { type Effects, onlyPrints } from "../../record/effects.ts";
import { isFileTool, mayChangeAnyFile, subjectOf, toolOf } from "../../record/tools.ts";
import type { PendingCall } from "../../runtimes/runtime.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { CallNote } from "./call-notes.ts";
import { Rewrites } from "./rewrites.ts";

/** A program by its bare name, which no path or variable makes another. */
const PLAIN_PROGRAM = /^\w+ /;

interface WatchedCall {
  callId: string;
  note: CallNote;
  /** The files that it names as changed. */
  named: string[];
  reads: string[];
  /** For a call that may change any file, the workspace before it, and the calls that seemed to run beside it. */
  before?: Snapshot;
  rewrites?: Rewrites;
  others: WatchedCall[];
  startedAt: number;
}

/** Sees what a trial does on disk: where its paths really lead, and which files each call and turn changes. */
export class DiskWatch {
  readonly #workspace: Workspace;
  readonly #hasEnded: (callId: string, by?: number) => boolean;
  readonly #unwatched: string[];
  readonly #globs: string[];
  readonly #realPaths = new Map<string, string>();
  #underWay: WatchedCall[] = [];
  /** The workspace as the last turn left it. Listing it is slow, so that waits for a call that may change any file. */
  #baseline?: Promise<Snapshot>;
  /** Until then, the stamp that each file had before this turn first named it. */
  readonly #named = new Map<string, string | undefined>();

  /** Changes to `unwatched` files are not the agent's doing. What `globs` name is watched even if git ignores it. */
  constructor(
    workspace: Workspace,
    hasEnded: (callId: string, by?: number) => boolean,
    unwatched: string[] = [],
    globs: string[] = [],
  ) {
    this.#unwatched = unwatched;
    this.#globs = globs;
    this.#workspace = workspace;
    this.#hasEnded = hasEnded;
  }

  get realPaths(): Record<string, string> {
    return Object.fromEntries([...this.#realPaths].filter(([path, real]) => path !== real));
  }

  /** After `endTurn`: the workspace as it found it, if it had to look. */
  get listedAtTurnsEnd(): Promise<Snapshot> | undefined {
    return this.#baseline;
  }

  /** Notes where paths lead now. The first answer for a file stands, whatever is linked in its place later. */
  resolve(paths: string[]): void {
    const { root } = this.#workspace;
    for (const path of paths.filter((each) => !this.#realPaths.has(each) && !each.startsWith("~"))) {
      const real = realPathIn(root, path);
      if (real !== path || existsSync(resolve(root, path))) this.#realPaths.set(path, real);
    }
  }

  async beforeCall({ tool, input, id: callId }: PendingCall, effects: Effects, note: CallNote): Promise<void> {
    const { operations } = effects;
    const changed = operations.flatMap(({ changes }) => changes.map(({ path }) => path));
    const reads = operations.flatMap((operation) => operation.reads);
    this.resolve([...reads, ...changed]);
    if (toolOf(tool).readOnly) return;
    // Where agents read through the shell, listing the files around each read would take longer than the read.
    if (operations.length === 1 && onlyPrints(effects) && PLAIN_PROGRAM.test(subjectOf({ tool, input }) ?? "")) {
      note.changes = [];
      return;
    }
    const named = changed.flatMap((path) => [path, this.#realPaths.get(path) ?? path]);
    this.#underWay = this.#underWay.filter((other) => !this.#hasEnded(other.callId));
    const call: WatchedCall = {
      callId,
      note,
      named,
      reads,
      others: [...this.#underWay],
      startedAt: Date.now(),
    };
    for (const other of this.#underWay) other.others.push(call);
    this.#underWay.push(call);
    if (isFileTool(tool) && !this.#baseline) {
      for (const path of changed.map((each) => this.#realPaths.get(each) ?? each))
        if (!this.#named.has(path) && !isOutside(path)) this.#named.set(path, this.#stampOf(path));
      return;
    }
    const now = mayChangeAnyFile(tool) || !this.#baseline ? this.#snapshot() : undefined;
    this.#baseline ??= now;
    await this.#baseline;
    call.before = await now;
    call.rewrites = call.before && new Rewrites(this.#workspace.root, operations, call.before);
  }

  async afterCommand({ id: callId, input }: PendingCall): Promise<void> {
    const call = this.#underWay.findLast((each) => each.callId === callId);
    if (!call?.before) return;
    this.resolve(call.reads);
    const after = await this.#snapshot();
    const { same = [], unchanged = [] } = call.rewrites?.compare() ?? {};
    await this.#passOver(same, call.before);
    if (unchanged.length > 0) call.note.unchanged = unchanged;
    // The disk has answered for a tool that we do not know, unless it may have run a command as well.
    if (input.command === undefined) call.note.undecoded = undefined;
    const changes = changesBetween(this.#workspace.root, call.before, after);
    // The news that an earlier call had ended may have come only after this one began.
    const beside = call.others.filter((other) => !this.#hasEnded(other.callId, call.startedAt));
    const theirs = new Set(beside.flatMap(({ named }) => named));
    call.note.changes = this.#watched(changes).filter(({ path }) => call.named.includes(path) || !theirs.has(path));
    this.#underWay = this.#underWay.filter((other) => other !== call);
  }

  /** The files that changed since the last turn ended. */
  async endTurn(): Promise<FileChange[]> {
    const before = (await this.#baseline) ?? new Snapshot();
    this.#baseline &&= this.#snapshot();
    const listed = changesBetween(this.#workspace.root, before, (await this.#baseline) ?? before);
    const named = [...this.#named].flatMap(([path, stamp]) => changeOf(path, stamp, this.#stampOf(path)) ?? []);
    const changes = [...named, ...listed.filter(({ path }) => !this.#named.has(path))];
    this.#named.clear();
    return this.#watched(changes);
  }

  /** Lets files that were written with what they held pass, in every comparison under way, as never written. */
  async #passOver(paths: Iterable<string>, before: Snapshot): Promise<void> {
    const records = [this.#named, await this.#baseline, ...this.#underWay.map((call) => call.before)];
    for (const path of paths) {
      const [old, now] = [before.get(path), this.#stampOf(path)];
      for (const stamps of records) if (old && now && stamps?.get(path) === old) stamps.set(path, now);
    }
  }

  #snapshot(): Promise<Snapshot> {
    return this.#workspace.snapshot(this.#globs);
  }

  #stampOf(path: string): string | undefined {
    return stampOf(resolve(this.#workspace.root, path));
  }

  #watched(changes: FileChange[]): FileChange[] {
    return changes.filter(({ path }) => !this.#unwatched.includes(path));
  }
}
