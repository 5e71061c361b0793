// At a trial's end, each changed file, each moved ref and each call that a hook saw must belong to something in the record.
import { resolve } from "node:path";
import { foldersOf } from "../../base/files/paths.ts";
import { changesBetween, type Snapshot, stampOf } from "../../base/files/snapshot.ts";
import { processesOf } from "../../base/system/processes.ts";
import { groupBy } from "../../base/text/lists.ts";
import type { Effects } from "../../record/effects.ts";
import { callsOf, type Timeline, textInput } from "../../record/timeline.ts";
import { mayChangeAnyFile, runsCommands } from "../../record/tools.ts";
import type { Unexplained } from "../../record/unexplained.ts";
import type { PendingCall, Span } from "../../runtimes/runtime.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { Causes, isIn, type RanCall } from "./causes.ts";
import { changedAt, RefWatch } from "./refs.ts";

const ALWAYS: Span = { from: 0 };
/** An ampersand that is no part of `&&` or of a redirect. */
const BACKGROUND = /(?<![&>|])&(?![&>])/;

interface SeenCall extends Span {
  call: PendingCall;
  /** For a command that could start a job: the processes of commands before it. */
  processes?: Set<number>;
  leftJob?: boolean;
}

export class Books {
  readonly #workspace: Workspace;
  readonly #globs: string[];
  readonly #unwatched: string[];
  readonly #seen: SeenCall[] = [];
  readonly #turnStarts: number[] = [];
  /** When `setup`'s jobs and slash commands' own lines may have run. */
  readonly #usersWork: Span[] = [];
  #opening?: { files: Promise<Snapshot>; refs: RefWatch };

  /** `unwatched` and `globs` are as for a DiskWatch. */
  constructor(workspace: Workspace, unwatched: string[], globs: string[]) {
    this.#workspace = workspace;
    this.#unwatched = unwatched;
    this.#globs = globs;
  }

  setupLeftJob(): void {
    this.#usersWork.push(ALWAYS);
  }

  /** Notes how the workspace stands. The first turn waits for that, and fails if it does. */
  open(): void {
    this.#opening = { files: this.#workspace.snapshot(this.#globs), refs: new RefWatch(this.#workspace.repository) };
    this.#opening.files.catch(() => {});
  }

  async startTurn(isSlashCommand: boolean): Promise<void> {
    await this.#opening?.files;
    this.#endSlashCommand();
    this.#turnStarts.push(Date.now());
    if (isSlashCommand) this.#usersWork.push({ from: Date.now() });
  }

  beforeCall(call: PendingCall, { operations }: Effects): void {
    this.#endSlashCommand();
    if (mayChangeAnyFile(call.tool)) this.#opening?.refs.look();
    const mayLeaveJob =
      runsCommands(call.tool) &&
      (operations.some(({ opaque }) => opaque) || BACKGROUND.test(textInput(call, "command") ?? ""));
    const processes = mayLeaveJob ? new Set(processesOf(this.#workspace.commandsOwner)) : undefined;
    this.#seen.push({ call: { ...call }, from: Date.now(), processes });
  }

  /** Call it before the call's changes are listed, so that a job is either still running or in that list. */
  noteJob({ id }: PendingCall): void {
    const seen = this.#seen.findLast(({ call }) => call.id === id);
    if (seen?.processes)
      seen.leftJob ??= processesOf(this.#workspace.commandsOwner).some((pid) => !seen.processes?.has(pid));
  }

  afterCall({ id }: PendingCall): void {
    const seen = this.#seen.findLast(({ call }) => call.id === id);
    if (seen) seen.to ??= Date.now();
  }

  /**
   * Returns what belongs to nothing. It gives each call the changes of a job that it left running, and takes out of
   * each turn's changes those that are no call's, so that none is blamed for them. `now` spares listing the files again.
   */
  async balance(
    { sessions }: Pick<Timeline, "sessions">,
    runtimesWork: Span[],
    now?: Snapshot,
  ): Promise<Unexplained[]> {
    if (!this.#opening || this.#turnStarts.length === 0) return [];
    const { root } = this.#workspace;
    const { files, refs } = this.#opening;
    const recorded = groupBy(callsOf({ sessions }), ({ id }) => id);
    const ran = this.#seen.flatMap(({ call: { id }, from, to, leftJob }): RanCall[] => {
      // Some providers give several calls one id. Those are taken in their order.
      const alike = recorded.get(id) ?? [];
      const call = alike.length > 1 ? alike.shift() : alike[0];
      if (!call || call.status === "refused") return [];
      const goesOn = runsCommands(call.tool) && (call.status === "unknown" || call.input.run_in_background === true);
      return [{ call, from, to: to ?? call.endedAt, leftJob: leftJob || goesOn }];
    });
    const causes = new Causes(root, ran, [...runtimesWork, ...this.#usersWork]);
    const unexplained: Unexplained[] = [];
    const notByCalls = new Set<string>();
    const closing = now ?? (await this.#workspace.snapshot(this.#globs));
    for (const file of changesBetween(root, await files, closing)) {
      const { path, kind } = file;
      if (this.#unwatched.includes(path) || (kind === "added" && isInOtherCheckout(root, path))) continue;
      const time = changedAt(resolve(root, path));
      const cause = causes.ofFile(file, time);
      if (cause === undefined) unexplained.push({ turn: this.#turnAt(time), file });
      if (typeof cause === "object")
        cause.changes = [...(cause.changes ?? []).filter((each) => each.path !== path), file];
      else if (cause !== "call" && !causes.isClaimed(path)) notByCalls.add(path);
    }
    for (const turn of sessions[0]?.turns ?? [])
      turn.changes &&= turn.changes.filter(({ path }) => !notByCalls.has(path));
    refs.look();
    for (const { ref, by, time, isCopy } of refs.moved) {
      // A runtime makes a branch for each worktree, within a call that runs no command.
      const isOfWorktree = isCopy && ran.some((span) => isIn(time, span));
      if (!isOfWorktree && !causes.at(time)) unexplained.push({ turn: this.#turnAt(time), ref, by });
    }
    for (const {
      call: { id, tool, input },
      from,
    } of this.#seen)
      if (!recorded.has(id)) unexplained.push({ turn: this.#turnAt(from), call: { tool, input } });
    return unexplained;
  }

  #turnAt(time: number): number {
    return Math.max(1, this.#turnStarts.findLastIndex((start) => start <= time) + 1);
  }

  #endSlashCommand(): void {
    for (const span of this.#usersWork) if (span !== ALWAYS) span.to ??= Date.now();
  }
}

/** A worktree's files are new to the workspace, and are no change to the project. */
function isInOtherCheckout(root: string, path: string): boolean {
  return foldersOf(path).some((folder) => folder !== "." && stampOf(resolve(root, folder, ".git")) !== undefined);
}
