import { join } from "node:path";
import pLimit from "p-limit";
import type { Intent } from "../record/intents.ts";
import { isFileTool, runsCommands } from "../record/tools.ts";
import type { SeenChanges } from "./change-watch.ts";
import { changeHash, hashNow } from "./contents.ts";
import type { Gatekeeper } from "./gatekeeper.ts";
import type { OwnChange } from "./git/authorship.ts";
import type { GitUse } from "./git/commands.ts";
import type { Repository } from "./git/repository.ts";
import type { MutationClass } from "./ledger/record.ts";
import { appendRecords, derivedClass, type Mutation, type Origin, recipientsOf, tracedFile } from "./ledger/writer.ts";
import { addNotes, readNotes } from "./local-state.ts";
import type { IntentOptions } from "./options.ts";
import { Allowances } from "./policy.ts";
import { namerAt } from "./targets.ts";
import { straysAmong } from "./undoing.ts";

const MAX_READS_AT_ONCE = 8;

/** What was settled about a call before it ran. */
export interface Admission {
  tool: string;
  intentId?: string;
  /** The intent as it was before the call, since a checkout may replace the intents file. */
  intent?: Intent;
  mutationClass?: MutationClass;
  reqId?: string;
  undone: Set<string>;
  git: GitUse;
  /** For a command that uses git's stash: the stash commits that there were before it. */
  stashes?: string[];
  warning?: string;
  ledgerSize: number;
}

/** Those of the files that are build output: the project lists them in `alwaysAllow`, and git ignores them. */
export function buildOutputAmong(
  paths: string[],
  repository: Repository,
  allowances: Allowances,
): Promise<Set<string>> {
  return repository.ignored(paths.filter((path) => allowances.coversPath(path)));
}

/** Enters a finished call's changes in the ledger, and checks them against the scope. */
export class Recorder {
  readonly #repository: Repository;
  readonly #options: IntentOptions;
  readonly #gatekeeper: Gatekeeper;
  readonly #allowances: Allowances;

  constructor(repository: Repository, options: IntentOptions, gatekeeper: Gatekeeper) {
    this.#repository = repository;
    this.#options = options;
    this.#gatekeeper = gatekeeper;
    this.#allowances = new Allowances(options.alwaysAllow);
  }

  /** Returns what the model should be told. */
  async record(admission: Admission, seen: SeenChanges, origin: Origin): Promise<string[]> {
    const { tool, intent, intentId, undone, git } = admission;
    const repository = this.#repository;
    const paths = seen.own.map(({ path }) => path);
    const output = await buildOutputAmong(isFileTool(tool) ? [] : paths, repository, this.#allowances);
    const changes = seen.own.filter(({ path }) => !output.has(path));
    // With the gatekeeper off, nothing asks for an intent.
    const isJudged = intentId !== undefined || this.#options.gatekeeper !== false;
    const named = namerAt(repository.root);
    const isStray = (path: string): boolean =>
      !undone.has(path) && this.#allowances.strays([named(path)], intent).length > 0;
    const strays = new Set(isJudged ? changes.map(({ path }) => path).filter(isStray) : []);
    if (this.#options.tracing !== false && changes.length > 0) {
      const [revision, mutations] = await Promise.all([
        seen.status.head ?? repository.head(),
        pLimit(MAX_READS_AT_ONCE).map(changes, (change) => this.#mutationOf(change, admission, seen, strays)),
      ]);
      await appendRecords(repository.root, mutations, origin, revision);
    }
    const copied = git.onlyFromCommits ? seen.brought.filter((path) => seen.status.uncommitted.has(path)) : [];
    addNotes(
      repository,
      "copies",
      copied.map((path) => [path, { hash: hashNow(join(repository.root, path)) }]),
    );
    if (isFileTool(tool) || strays.size === 0) return [];
    const strayed = changes.filter(({ path }) => strays.has(path));
    const undoable = straysAmong(strayed, seen.before, readNotes(repository, "strays"));
    addNotes(repository, "strays", undoable);
    return admission.warning ? [] : this.#warn(admission, [...strays], undoable.length === strayed.length);
  }

  async #mutationOf(
    { path, before, after, isNew }: OwnChange,
    { tool, intent, intentId, mutationClass }: Admission,
    { before: { status } }: SeenChanges,
    strays: Set<string>,
  ): Promise<Mutation> {
    const wasCommitted = !isFileTool(tool) && !status.uncommitted.has(path);
    const base = wasCommitted || isNew ? before : await this.#repository.content("HEAD", path);
    const marks = { change_hash: changeHash(base, after), out_of_scope: strays.has(path) || undefined };
    return {
      file: { ...tracedFile(path, before, after), ...marks },
      intentId,
      mutationClass: mutationClass ?? derivedClass(isNew),
      recipients: recipientsOf(intent),
    };
  }

  #warn({ tool, intentId }: Admission, strays: string[], canUndo: boolean): string[] {
    const decision = this.#gatekeeper.review(strays, intentId);
    if (decision.allowed) return [];
    const what = runsCommands(tool) ? "command" : "call";
    const undo = canUndo
      ? "You may undo that with git restore, or with rm for a new file."
      : "Some of them held uncommitted work, so do not undo that yourself: tell the user.";
    return [
      `Intent warning (${decision.breach}): this ${what} changed files out of scope. ${decision.message} ${undo}`,
    ];
  }
}
