// What the git commands of a shell line do to the work tree.
import { posix } from "node:path";
import type { Effects } from "../../record/effects.ts";
import type { Operation } from "../../record/operation.ts";
import { type Options, parseOptions } from "../../record/shell/options.ts";
import { gitSubcommand } from "../../record/shell/wrappers.ts";
import { lookUp } from "../../record/timeline.ts";

/** The options that take a value. */
const VALUED: Record<string, string> = {
  checkout: "b B orphan",
  switch: "c C orphan",
  restore: "s source",
  clean: "e exclude",
  stash: "m message",
  merge: "m message s strategy X strategy-option",
  rebase: "s strategy X strategy-option x exec",
  "cherry-pick": "m X",
  revert: "m X",
};
const REPLAYS = ["rebase", "cherry-pick", "revert", "merge"];
const COPIES_FROM_COMMITS = ["checkout", "restore", "cherry-pick", "revert"];

export interface GitCommand {
  subcommand: string;
  options: Options;
  args: string[];
  /** The folder that it runs in, relative to where the shell command started. */
  folder: string;
  /** Its output goes to a file. */
  writesFile: boolean;
}

export interface GitUse {
  /** It fills the work tree from commits, stashes or the index. */
  brings: boolean;
  /** It brings files from commits that it names, and no uncommitted work. */
  onlyFromCommits: boolean;
  /** It may refuse to run over an uncommitted ledger, or take it away. */
  needsCleanLedger: boolean;
  /** It commits before it needs the clean ledger, as `git commit && git switch main` does. */
  commitsFirst: boolean;
  stages: boolean;
  usesStash: boolean;
  /** The positions of the stashes that it applies, the latest being 0. */
  unstashes: number[];
  /** Some part of the line may write content of its own. */
  authors: boolean;
  /** The arguments that may name the commits that it takes files from. */
  revisions: string[];
}

export function gitCommandOf({ command }: Operation): GitCommand | undefined {
  if (command?.program !== "git" || command.remote) return undefined;
  const { words, folder = "." } = gitSubcommand(command.args);
  const [subcommand = "", ...args] = words;
  const start = posix.isAbsolute(folder) ? folder : posix.join(command.folder, folder);
  return {
    subcommand,
    args,
    options: parseOptions(args, lookUp(VALUED, subcommand)),
    folder: start,
    writesFile: command.writes.some((path) => !path.startsWith("/dev/")),
  };
}

export function gitUseOf({ operations, undecoded }: Effects): GitUse {
  const commands = operations.flatMap((operation) => gitCommandOf(operation) ?? []);
  const bringing = commands.filter(brings);
  const first = commands.findIndex((command) => brings(command) || command.subcommand === "clean");
  const commitsFirst = commands.slice(0, first + 1).some(commits);
  const revisions = bringing.flatMap(revisionsOf);
  const stashings = bringing.flatMap(({ subcommand, options }) => (subcommand === "stash" ? [options.operands] : []));
  return {
    brings: bringing.length > 0,
    onlyFromCommits:
      revisions.length > 0 &&
      !revisions.some((revision) => revision.includes("stash")) &&
      bringing.every(
        ({ subcommand, options }) => COPIES_FROM_COMMITS.includes(subcommand) && !options.has("m", "merge"),
      ),
    needsCleanLedger: first >= 0,
    commitsFirst,
    stages: commands.some(({ subcommand }) => subcommand === "add"),
    usesStash: stashings.length > 0,
    unstashes: stashings.flatMap(([verb = "", ...rest]) =>
      ["pop", "apply", "branch"].includes(verb) ? Number(/(?:^|\{)(\d+)\}?$/.exec(rest.at(-1) ?? "")?.[1] ?? 0) : [],
    ),
    // A commit's hooks may format what it commits.
    authors: undecoded !== undefined || commitsFirst || operations.some(mayAuthor),
    revisions,
  };
}

export function mayAuthor(operation: Operation): boolean {
  const command = gitCommandOf(operation);
  if (command && !command.writesFile) {
    if (brings(command)) return command.subcommand === "rebase" && command.options.has("x", "exec");
    if (["add", "switch", "checkout"].includes(command.subcommand)) return choosesSide(command);
  }
  return operation.opaque || operation.changes.length + operation.unnamed.length > 0;
}

/**
 * What `git restore` or `git checkout` copies over which files. Without a source, it is the index. Where a checkout has
 * no `--`, only `isRevision` can tell a branch from a file.
 */
export function restoringOf(
  { subcommand, options, args }: GitCommand,
  isRevision?: (word: string) => boolean,
): { source?: string; paths: string[] } | undefined {
  const dashes = args.indexOf("--");
  if (subcommand === "checkout" && dashes >= 0)
    return { source: parseOptions(args.slice(0, dashes)).operands[0], paths: args.slice(dashes + 1) };
  const [first = "-", ...rest] = options.operands;
  if (subcommand === "checkout" && isRevision && first !== "-" && !options.has("b", "B", "orphan", "t", "track")) {
    if (!isRevision(first)) return { paths: options.operands };
    return rest.length > 0 ? { source: first, paths: rest } : undefined;
  }
  const staged = options.has("staged", "S");
  if (subcommand !== "restore" || (staged && !options.has("worktree", "W"))) return undefined;
  return { source: options.values("s", "source")[0] ?? (staged ? "HEAD" : undefined), paths: options.operands };
}

function brings(command: GitCommand): boolean {
  const { subcommand, options } = command;
  const [verb] = options.operands;
  switch (subcommand) {
    case "stash":
      return !["list", "show", "drop", "clear", "create", "store"].includes(verb ?? "");
    case "checkout":
    case "switch":
      return !choosesSide(command) && (verb !== undefined || !options.has("b", "B", "c", "C"));
    case "restore":
      return !choosesSide(command) && restoringOf(command) !== undefined;
    case "reset":
      return options.has("hard", "merge", "keep");
    case "submodule":
      return verb === "update";
    default:
      return [...REPLAYS, "pull", "bisect", "sparse-checkout"].includes(subcommand);
  }
}

/** Taking one side of a conflict resolves it, which is the agent's own work. */
function choosesSide({ options }: GitCommand): boolean {
  return options.has("ours", "theirs");
}

function commits({ subcommand, options }: GitCommand): boolean {
  return subcommand === "commit" || (REPLAYS.includes(subcommand) && options.has("continue"));
}

function revisionsOf(command: GitCommand): string[] {
  const restoring = restoringOf(command);
  if (restoring) return restoring.source === undefined ? [] : [restoring.source];
  if (command.subcommand === "stash") return [];
  return command.subcommand === "pull" ? ["FETCH_HEAD"] : command.options.operands;
}
