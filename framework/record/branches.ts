// Which branch each command ran on, from what the runtime recorded, what git printed and the commands before it.
import { foldersOf, isOutside, isTemporary, isWithin, normalizePath } from "../base/files/paths.ts";
import type { Checkout, Operation } from "./operation.ts";
import type { Action } from "./outline.ts";
import type { SimpleCommand } from "./shell/commands.ts";
import { parseOptions } from "./shell/options.ts";
import { joinFolder } from "./shell/scope.ts";
import { placeTemporary } from "./shell/temporary.ts";
import { isUnknown } from "./shell/words.ts";
import { gitSubcommand } from "./shell/wrappers.ts";
import { type Timeline, textInput } from "./timeline.ts";

const DETACHED = "HEAD";
const COMMITTED_ON = /^\[(?:detached )?(\S+)(?: \(root-commit\))? [0-9a-f]{7,40}\] /gm;
const STATUS_ON = /^(?:On branch |## (?:No commits yet on )?)([\w/+@-]+(?:\.[\w/+@-]+)*)(?:$|\.\.\.)/gm;
const SWITCHED_TO = /^(?:Switched to (?:a new |and reset )?branch|Already on|Reset branch) '(.+)'/gm;
/** A repository with such a remote is real work, wherever it was made. */
const HOSTED = /^(?:https?:|ssh:|\w+@)/;
const SUB_AGENTS_WORKTREE = /\/worktrees\/agent-\w+$/;
const COMPLAINT = /^(?:fatal|error): /m;

/** Gives each operation its checkout. */
export function noteBranches(actions: Action[], timeline: Timeline): void {
  const branches = new Branches(timeline);
  for (const action of actions) branches.note(action);
}

class Branches {
  readonly #timeline: Timeline;
  readonly #byFolder = new Map<string, Checkout>();
  readonly #recorded = new Map<string, string>();
  /** The worktrees that the agent added, and whether it has changed a file there since its last commit. */
  readonly #added = new Map<string, { dirty: boolean }>();

  constructor(timeline: Timeline) {
    this.#timeline = timeline;
    this.#byFolder.set(".", { branch: timeline.sessions[0]?.branch });
  }

  note({ call, operations }: Action): void {
    const start = this.#topOf(call.input.workdir ? this.#placed(textInput(call, "workdir") ?? ".") : ".");
    // Some runtimes go on recording the branch that the session began on, so only a new value counts.
    if (call.branch && (this.#timeline.source === "live" || this.#recorded.get(start) !== call.branch)) {
      this.#recorded.set(start, call.branch);
      this.#update(start, { branch: call.branch });
    }
    for (const operation of operations) {
      const { command, changes } = operation;
      for (const [folder, worktree] of this.#added)
        worktree.dirty ||= changes.some(({ path }) => isWithin(path, folder));
      if (command?.program === "git") this.#noteGit(operation, command, call.output, operations);
      else {
        const top = command && command.folder !== "." ? this.#topOf(this.#placed(command.folder)) : start;
        operation.checkout = this.#byFolder.get(top);
        if (command?.spellings.at(-1)?.startsWith("gh pr checkout"))
          this.#update(top, { branch: soleBranchIn(call.output, SWITCHED_TO) });
        if (command?.spellings.at(-1)?.startsWith("gh repo create")) this.#update(top, { scratch: undefined });
      }
    }
  }

  #noteGit(operation: Operation, command: SimpleCommand, output: string, all: Operation[]): void {
    const { words, folder: named = "." } = gitSubcommand(command.args);
    const [subcommand = "", ...args] = words;
    const within = (path: string): string => this.#placed(joinFolder(joinFolder(command.folder, named), path));
    const top = this.#topOf(within("."));
    const shown = branchShownBy(words, output, all);
    if (shown) this.#update(top, { branch: shown });
    operation.checkout = this.#byFolder.get(top);
    if (
      subcommand === "worktree" &&
      args[0] === "remove" &&
      this.#holdsNoWork(within(parseOptions(args).operands[1] ?? "."))
    )
      operation.checkout = { ...operation.checkout, scratch: true };
    if (operation.ran === false || operation.succeeded === false) return;
    const options = parseOptions(args, "b B c C orphan create initial-branch");
    const [made] = options.values("b", "B", "c", "C", "orphan", "create", "initial-branch");
    const [first, second, third] = options.operands;
    if (subcommand === "init") {
      const folder = within(first ?? ".");
      if (isOutside(folder) || isUnknown(folder)) this.#byFolder.set(folder, { branch: made, scratch: true });
    } else if (subcommand === "remote" && first === "add" && HOSTED.test(third ?? "")) {
      this.#update(top, { scratch: undefined });
    } else if (subcommand === "worktree" && first === "add" && second) {
      this.#byFolder.set(within(second), { ...operation.checkout, branch: made ?? third });
      this.#added.set(within(second), { dirty: false });
    } else if (subcommand === "commit" && this.#added.has(top)) {
      this.#added.set(top, { dirty: false });
    } else if (subcommand === "branch" && options.has("m", "M") && !second) {
      this.#update(top, { branch: first });
    } else if (subcommand === "switch" || (subcommand === "checkout" && switches(args, made))) {
      const target = options.has("detach") ? DETACHED : (made ?? first);
      const isSure = operation.succeeded || !COMPLAINT.test(output);
      const isNamed = isSure && target !== "-" && !isUnknown(target ?? "") && !options.has("t", "track");
      this.#update(top, { branch: isNamed ? target : soleBranchIn(output, SWITCHED_TO) });
    }
  }

  #holdsNoWork(worktree: string): boolean {
    const isThrowaway = isTemporary(worktree) || SUB_AGENTS_WORKTREE.test(worktree);
    return isThrowaway || this.#added.get(worktree)?.dirty === false;
  }

  #update(top: string, change: Checkout): void {
    this.#byFolder.set(top, { ...this.#byFolder.get(top), ...change });
  }

  #placed(folder: string): string {
    const path = placeTemporary(folder);
    return isUnknown(path) ? path : normalizePath(this.#timeline.root, path);
  }

  /** The nearest folder that is known to be the top of a checkout. */
  #topOf(folder: string): string {
    const known = [folder, ...foldersOf(folder)].find((each) => this.#byFolder.has(each));
    if (known) return known;
    return isOutside(folder) || isUnknown(folder) ? folder : ".";
  }
}

/** `git checkout` also restores files. */
function switches(args: string[], made: string | undefined): boolean {
  const { operands } = parseOptions(args);
  if (made !== undefined) return true;
  return !args.includes("--") && operands.length === 1 && !/^\.|\.[a-z]+$|\/$/i.test(operands[0] ?? "");
}

function branchShownBy([subcommand, ...args]: string[], output: string, all: Operation[]): string | undefined {
  if (subcommand === "commit") return soleBranchIn(output, COMMITTED_ON);
  if (subcommand === "status") return soleBranchIn(output, STATUS_ON);
  const asks = args.includes("--show-current") || args.join(" ") === "--abbrev-ref HEAD";
  return asks && all.length === 1 ? /^\S+$/.exec(output.trim())?.[0] : undefined;
}

function soleBranchIn(output: string, sign: RegExp): string | undefined {
  const [branch, other] = new Set(Array.from(output.matchAll(sign), ([, name]) => name));
  return other === undefined ? branch : undefined;
}
