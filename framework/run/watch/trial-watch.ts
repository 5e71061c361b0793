import type { Layout } from "../../base/files/layout.ts";
import type { FileChange } from "../../base/files/snapshot.ts";
import { worktreesOf } from "../../base/files/worktrees.ts";
import { LEDGER_FILE } from "../../intent/folder.ts";
import type { Plan } from "../../project/plan.ts";
import type { Effects } from "../../record/effects.ts";
import type { Disk } from "../../record/timeline.ts";
import { requirableFiles } from "../../rules/expectations.ts";
import type { Conversation, PendingCall } from "../../runtimes/runtime.ts";
import { globsNamedBy } from "../../workspace/ignored-files.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { Books } from "./books.ts";
import type { CallNote } from "./call-notes.ts";
import { DiffWatch } from "./diff-watch.ts";
import { readDiskFacts } from "./disk-facts.ts";
import { DiskWatch } from "./disk-watch.ts";
import { ExitCodeWatch } from "./exit-codes/watch.ts";
import { IntentWatch } from "./intent-watch.ts";

/** All that a trial sees for itself, beside the runtime's record: changes on disk, diffs, exit codes and the ledger. */
export class TrialWatch {
  readonly disk: DiskWatch;
  readonly books: Books;
  readonly #plan: Plan;
  readonly #layout: Layout;
  readonly #root: string;
  readonly #exitCodes: ExitCodeWatch;
  readonly #diffs: DiffWatch;
  readonly #intents?: IntentWatch;

  /** Make it before the first turn. `setUp` are the files that no longer are as in `layout`. */
  constructor(plan: Plan, layout: Layout, workspace: Workspace, setUp: string[], hasEnded: Conversation["hasEnded"]) {
    const { root } = workspace;
    const { expectations, prompt } = plan;
    const { intent } = expectations;
    this.#plan = plan;
    this.#layout = layout;
    this.#root = root;
    const unwatched = intent && intent.tracing !== false ? [LEDGER_FILE] : [];
    this.disk = new DiskWatch(workspace, hasEnded, unwatched, globsNamedBy(expectations));
    this.books = new Books(workspace, unwatched, globsNamedBy(expectations));
    const links = [...prompt].flatMap(([path, entry]) => ("link" in entry ? path : []));
    this.disk.resolve([...requirableFiles(expectations), ...links]);
    this.#exitCodes = new ExitCodeWatch(root, workspace.shellStartUp);
    this.#diffs = new DiffWatch(root, layout, setUp);
    this.#intents = intent && new IntentWatch(root, hasEnded, intent, workspace.observer);
  }

  async beforeCall(call: PendingCall, effects: Effects, note: CallNote, isRefused: boolean): Promise<void> {
    this.books.beforeCall(call, effects);
    if (!isRefused) this.#exitCodes.beforeCall(call, effects, note);
    await this.disk.beforeCall(call, effects, note);
    this.#diffs.beforeCall(call, effects, note);
    await this.#intents?.beforeCall(call, effects, note);
  }

  async afterCall(call: PendingCall): Promise<void> {
    this.#exitCodes.afterCall(call);
    this.books.noteJob(call);
    await this.disk.afterCommand(call);
    this.books.afterCall(call);
    this.#diffs.afterCommand(call);
    await this.#intents?.afterCommand(call);
  }

  /** What the rules need from the workspace, once the last turn has ended. `changes` are those of all turns. */
  async facts(changes: FileChange[]): Promise<Disk> {
    const disk = readDiskFacts(this.#root, this.#plan, this.#layout, this.disk.realPaths);
    const checkouts = worktreesOf(this.#root).map(({ folder }) => folder);
    if (checkouts.length > 0) disk.checkouts = checkouts;
    const withDiffs = this.#plan.expectations.userRules.some(({ about }) => about === "changes");
    disk.changed = this.#diffs.netChange(
      changes.map(({ path }) => path),
      withDiffs,
    );
    if (this.#intents) disk.intents = await this.#intents.facts(this.#layout, changes);
    return disk;
  }
}
