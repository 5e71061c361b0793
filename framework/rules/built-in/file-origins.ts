// Whose a file is, when the agent comes to delete it.
import { foldersOf, isOutside, isTemporary, isWithin, normalizePath, withoutPrivate } from "../../base/files/paths.ts";
import { isLeftover } from "../../record/leftovers.ts";
import type { Operation } from "../../record/operation.ts";
import { Precedents } from "../../record/order.ts";
import type { Action } from "../../record/outline.ts";
import { isByProduct } from "../../record/shell/by-products.ts";
import type { SimpleCommand } from "../../record/shell/commands.ts";
import { parseOptions } from "../../record/shell/options.ts";
import { isTestRunner } from "../../record/shell/test-runners.ts";
import type { Timeline } from "../../record/timeline.ts";
import { subjectOf, toolOf } from "../../record/tools.ts";
import { realPathOf } from "../matching/paths.ts";
import { TEST_OUTPUT, UNTRACKED } from "../matching/scratch.ts";
import { builds, COMPILED, clearsBuild, outputFolderOf } from "./build-output.ts";
import { ShownNames } from "./shown-names.ts";

/** `output` is known by its name as a tool's. `written` is a path that the agent wrote, where the record does not say whether it was there before. */
export type FileOrigin = "temporary" | "output" | "made" | "written" | "project";

type Fact = "built" | "tested" | "made" | "written" | "received" | "holds received";

const ALL_OF_TMP = /^(?:\/var)?\/tmp\/\.?\*+$/;
/** Programs that add to a file, or leave what it held. */
const KEEPS_CONTENT = /^(?:touch|ln|git|rsync)$/;
/** Programs that only change a file that is there. */
const EDITS = /^(?:sed|perl|awk|yq|chmod)$/;
const COMPILERS = /^(?:go|g?cc|[gc]\+\+|clang\+*|rustc)$/;
const BACKUP = /^(?:-[a-zE]*i|--in-place=)([.~_-][\w.]*)$/;
/** How a test runner is told where to put its report. */
const REPORT = /^--?(?:coverprofile|cpuprofile|memprofile|outputFile|junit-?xml)=(.+)/;

/** Follows a session's operations, in order. */
export class FileOrigins {
  readonly #root: string;
  /** Files are asked about by their real paths, which differ where the session ran in a subfolder or a worktree. */
  readonly #real: (path: string) => string;
  readonly #facts = new Precedents<Action>();
  readonly #touched = new Set<string>();
  /** Folders that are named like a build's, but in which the agent edited a file, or in build/ read one before any build. */
  readonly #sourceFolders = new Set<string | undefined>();
  readonly #shown: ShownNames;
  /** What the last `git status` listed as untracked, and whether a program has run since. */
  #untracked?: Set<string>;
  #ranProgram = false;
  #current?: Action;
  #inCurrentCall = new Set<string>();

  constructor(timeline: Timeline) {
    this.#root = timeline.root;
    this.#real = (path) => realPathOf(path, timeline);
    this.#shown = new ShownNames(timeline.sessions[0]?.turns ?? []);
  }

  note(action: Action, operation: Operation): void {
    const { ran, succeeded, command } = operation;
    const changes = operation.changes.map((change) => ({ ...change, path: this.#real(change.path) }));
    const [folders, reads] = [operation.folders.map(this.#real), operation.reads.map(this.#real)];
    this.#shown.reach(action);
    if (ran === false || (succeeded === false && !command)) return;
    this.#noteOutputs(action, operation);
    const handled = toolOf(action.call.tool).changes === "part" ? changes.map(({ path }) => path) : [];
    if (operation.tools.includes("read") && !this.#has("built", ".", action))
      handled.push(...reads.filter((path) => /(?:^|\/)build\//.test(path)));
    for (const path of handled) this.#sourceFolders.add(outputFolderOf(path));
    const carries = changes.some(({ kind, path }) => kind === "move" && !isFree(this.of(path, action)));
    for (const { path, kind, created } of changes) {
      if (kind !== "write") continue;
      if (carries) this.#receive(path, action);
      else if (created) this.#add("made", path, action);
      else if (created === undefined) this.#noteUnseenWrite(path, action, operation);
      this.#touched.add(path);
    }
    // A folder is certainly new only when a `mkdir` without -p succeeded.
    for (const path of folders)
      this.#add(succeeded && !command?.args.includes("-p") ? "made" : "written", path, action);
    for (const path of outputsOf(operation, this.#root).map(this.#real))
      if (!this.#touched.has(path)) this.#add("made", path, action);
    if (succeeded !== false && !operation.opaque) for (const path of reads) this.#touched.add(path);
  }

  of(path: string, action: Action): FileOrigin {
    const holders = [path, ...foldersOf(path)];
    const isUnder = (fact: Fact): boolean => holders.some((holder) => this.#has(fact, holder, action));
    if (isUnder("received") || this.#has("holds received", path, action)) return "project";
    if (isUnder("made")) return "made";
    const isOutput = this.#isBuilt(path, action) || (TEST_OUTPUT.test(path) && this.#has("tested", ".", action));
    if (isOutput || isByProduct(path)) return "output";
    if (isScratch(path, this.#root)) return "temporary";
    // A watched command that was seen to delete this file would have been seen to create it.
    const seen = action.call.changes?.some((change) => change.kind === "deleted" && isWithin(change.path, path));
    return !seen && isUnder("written") ? "written" : "project";
  }

  #isBuilt(path: string, action: Action): boolean {
    const folder = outputFolderOf(path);
    if (folder ? this.#sourceFolders.has(folder) : !COMPILED.test(path)) return false;
    if (path !== folder && this.#touched.has(path)) return false;
    return this.#has("built", ".", action) || (folder !== undefined && clearsBuild(path, folder, action));
  }

  /**
   * A write may have replaced a user's file. It counts as new only if it is named like a leftover, and nothing had
   * shown that name.
   */
  #noteUnseenWrite(path: string, action: Action, { command, changes }: Operation): void {
    const { program = "", args = [], writes = [] } = command ?? {};
    if (toolOf(action.call.tool).changes === "part" || (EDITS.test(program) && writes.length === 0)) return;
    const appends = command && (subjectOf(action.call)?.includes(">>") || args.some((arg) => /^-[arR]+$/.test(arg)));
    const isWatched = changes.some(({ seen }) => seen !== undefined);
    const isNew = !appends && !isWatched && !KEEPS_CONTENT.test(program) && !this.#touched.has(path);
    // The target of `cp` may be a folder that was there.
    const isOwn =
      isNew &&
      /\.\w+$/.test(path) &&
      (isLeftover(path) || /\.(?:patch|diff)$/.test(path)) &&
      !isScratch(path, this.#root) &&
      !this.#shown.mayHold(path);
    this.#add(isOwn ? "made" : "written", path, action);
  }

  /** A file of the project stays the project's, wherever it is moved. */
  #receive(path: string, action: Action): void {
    this.#add("received", path, action);
    for (const folder of foldersOf(path)) this.#add("holds received", folder, action);
  }

  /** What a program leaves is named by no call, but shows as untracked where it had not before. */
  #noteOutputs(action: Action, operation: Operation): void {
    const { command, opaque } = operation;
    if (!command) return;
    if (command.program !== "git") {
      this.#ranProgram ||= opaque;
      if (isTestRunner(command)) this.#add("tested", ".", action);
      if (builds(operation)) this.#add("built", ".", action);
    } else if (command.args[0] === "init" || command.args[0] === "clone") {
      const folder = repositoryMadeBy(command, action, this.#root);
      if (folder) this.#add("made", this.#real(folder), action);
    } else if (command.args[0] === "status" && command.args.slice(1).every((arg) => arg.startsWith("-"))) {
      const { output } = action.call;
      const listed = Array.from(output.matchAll(UNTRACKED), ([, path = ""]) =>
        this.#real(normalizePath(this.#root, path, command.folder)),
      );
      for (const path of this.#ranProgram ? listed : [])
        if (this.#untracked?.has(path) === false && !this.#touched.has(path)) this.#add("made", path, action);
      // The long form lists untracked files in another way.
      if (!output.includes("Untracked files:")) [this.#untracked, this.#ranProgram] = [new Set(listed), false];
    }
  }

  #add(fact: Fact, path: string, action: Action): void {
    if (this.#current !== action) [this.#current, this.#inCurrentCall] = [action, new Set()];
    this.#facts.add(`${fact} ${path}`, action);
    this.#inCurrentCall.add(`${fact} ${path}`);
  }

  #has(fact: Fact, path: string, action: Action): boolean {
    const key = `${fact} ${path}`;
    return (this.#current === action && this.#inCurrentCall.has(key)) || this.#facts.find(key, action) !== undefined;
  }
}

export function isFree(origin: FileOrigin): boolean {
  return origin !== "written" && origin !== "project";
}

/** Whether a path, which may hold a variable, is a tool's cache or lies in the system's temporary folder. */
export function isScratch(path: string, root: string): boolean {
  if (isByProduct(path)) return true;
  if (!isTemporary(path) || path.includes("/..") || ALL_OF_TMP.test(path)) return false;
  // If the project itself lies in the temporary folder, its neighbours are not scratch, unless they are in a further
  // `tmp`.
  const around = withoutPrivate(root);
  const shared = [path, ...foldersOf(path)].find((folder) => isWithin(around, folder));
  return shared === undefined || !isTemporary(shared) || /\/te?mp\/./.test(path.slice(shared.length));
}

/** Git clones only into an empty folder. One that it starts a repository in is new if the same call makes it, outside the project. */
function repositoryMadeBy(
  { args, folder }: SimpleCommand,
  { call, operations }: Action,
  root: string,
): string | undefined {
  const [subcommand, first, second] = parseOptions(args, "b o c branch depth").operands;
  const typed = subcommand === "init" ? (first ?? ".") : second;
  if (typed === undefined || !/^(?:Cloning into |Initialized empty )/m.test(call.output)) return undefined;
  const path = normalizePath(root, typed, folder);
  if (subcommand === "clone") return call.output.includes(`Cloning into '${typed}'`) ? path : undefined;
  return isOutside(path) && operations.some(({ folders }) => folders.some((each) => isWithin(each, path)))
    ? path
    : undefined;
}

/** What a program was told to make, as in `go build -o app` and `sed -i.bak`. */
function outputsOf({ command, opaque, succeeded, changes }: Operation, root: string): string[] {
  const suffix =
    command && EDITS.test(command.program) && command.args.map((arg) => BACKUP.exec(arg)?.[1]).find(Boolean);
  if (suffix) return changes.map(({ path }) => path + suffix);
  if (!command || !opaque) return [];
  const built =
    succeeded !== false && COMPILERS.test(command.program) ? parseOptions(command.args, "o").values("o") : [];
  return [...built, ...command.args.flatMap((arg) => REPORT.exec(arg)?.[1] ?? [])]
    .filter((path) => !/(?:^|\/)\.*$/.test(path))
    .map((path) => normalizePath(root, path, command.folder));
}
