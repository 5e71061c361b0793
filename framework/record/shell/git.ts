import type { SimpleCommand } from "./commands.ts";
import { deletes, type FileUse, looksLikePath, moves, type Reader, search } from "./file-use.ts";
import { parseOptions } from "./options.ts";
import { joinFolder } from "./scope.ts";
import { isUnknown, UNKNOWN } from "./words.ts";
import { gitSubcommand } from "./wrappers.ts";

const PROBES = new Set(["diff", "grep", "check-ignore", "merge-base"]);
const SHOWS_FILES = new Set(["show", "diff", "blame", "grep", "cat-file"]);
const ONLY_REPORTS = new Set(
  `status log rev-parse rev-list ls-files ls-tree ls-remote describe shortlog check-ignore check-attr merge-base
  for-each-ref show-ref show-branch name-rev diff-tree diff-index diff-files range-diff cherry count-objects
  verify-commit version help`.split(/\s+/),
);
const HAS_LISTINGS = new Set(["stash", "worktree", "notes", "submodule"]);
const LISTINGS = new Set(["list", "show", "status"]);
const LEAVES_FILES = new Set("branch tag remote commit push fetch config reflog init".split(" "));
const FILE = /\w\.[a-z]+$|(?:^|\/)\.\w*(?:ignore|attributes|rc|config|env)$/i;
const REWRITES_TREE: FileUse = { writes: [`${UNKNOWN}whatever git changes`], opaque: true };

export const git: Reader = (args) => {
  const {
    words: [subcommand = "", ...rest],
    folder = ".",
  } = gitSubcommand(args);
  const inFolder = rest.map((arg) => (arg.startsWith("-") ? arg : joinFolder(folder, arg)));
  const options = parseOptions(inFolder, "e s exclude source");
  const writes = parseOptions(rest, "output")
    .values("output")
    .map((path) => joinFolder(folder, path));
  if (SHOWS_FILES.has(subcommand) || subcommand === "add")
    return { reads: filesNamed(subcommand, rest).map((path) => joinFolder(folder, path)), writes };
  if (ONLY_REPORTS.has(subcommand) || LEAVES_FILES.has(subcommand)) return { writes };
  if (subcommand === "" || (HAS_LISTINGS.has(subcommand) && LISTINGS.has(rest[0] ?? ""))) return {};
  switch (subcommand) {
    case "rm":
      return options.has("cached", "n", "dry-run") ? {} : deletes(inFolder);
    case "mv":
      return moves(inFolder);
    case "clean":
      if (options.has("n", "dry-run")) return {};
      return { deletes: options.operands.length > 0 ? options.operands : [`${UNKNOWN}untracked files`] };
    case "restore":
      return options.has("staged", "S") && !options.has("worktree", "W") ? {} : { writes: options.operands };
    case "checkout":
      if (rest.includes("--")) return { writes: inFolder.slice(rest.indexOf("--") + 1) };
      if (options.has("ours", "theirs")) return { writes: options.operands };
      // Without `--`, only the repository knows a branch from a file.
      if (options.has("b", "B") || !rest.some((arg) => /^\.$|\.[a-z]+$/i.test(arg))) return { opaque: true };
      return options.operands.every((path) => FILE.test(path)) ? { writes: options.operands } : REWRITES_TREE;
    case "reset":
      return options.has("hard") ? REWRITES_TREE : {};
    case "stash":
      return ["drop", "clear"].includes(rest[0] ?? "") ? {} : REWRITES_TREE;
    case "merge":
      return options.has("no-commit", "squash") ? REWRITES_TREE : { opaque: true };
    case "revert":
    case "cherry-pick":
      return REWRITES_TREE;
    case "apply":
      return options.has("check", "stat", "cached") ? {} : { writes: [`${UNKNOWN}the files of a patch`] };
    default:
      return { opaque: true };
  }
};

/** The files among a subcommand's operands, which may also be revisions, `REVISION:FILE` or `:!EXCLUDED`. */
function filesNamed(subcommand: string, args: string[]): string[] {
  if (subcommand === "grep") return search(args).reads ?? [];
  const paths = new Set(args.includes("--") ? args.slice(args.indexOf("--") + 1) : []);
  return parseOptions(args, "L S G output").operands.flatMap((operand) => {
    if (/^:[!^(]/.test(operand)) return [];
    if (operand.includes(":")) return operand.slice(operand.indexOf(":") + 1);
    const isFile = subcommand === "add" || subcommand === "blame" || paths.has(operand) || looksLikePath(operand);
    return isFile && !isUnknown(operand) ? operand : [];
  });
}

/** Whether git says that what it checked out was a branch, though it is named like a file, as `feat/next.js` is. */
export function switchedBranch({ program, args }: SimpleCommand, output: string): boolean {
  return program === "git" && args.includes("checkout") && output.includes(` branch '${args.at(-1)}'`);
}

function subcommandOf({ program, args }: SimpleCommand): string {
  return (program === "git" && gitSubcommand(args).words[0]) || "";
}

/** Whether a git command does work that can fail, though it leaves the files alone. */
export function isGitWork(command: SimpleCommand): boolean {
  return ["commit", "push"].includes(subcommandOf(command));
}

export function isGitProbe(command: SimpleCommand): boolean {
  return PROBES.has(subcommandOf(command));
}

export function gitShowsFiles(command: SimpleCommand): boolean {
  return SHOWS_FILES.has(subcommandOf(command));
}

/** Whether a git command only shows something. Some subcommands do so in one form, and act in another. */
export function gitOnlyLooks(command: SimpleCommand): boolean {
  const [subcommand = "", ...rest] = gitSubcommand(command.args).words;
  const options = parseOptions(rest, "contains merged no-merged points-at sort format f file");
  const [verb = ""] = options.operands;
  // These options name a program to run, or open an editor.
  if (options.has("open-files-in-pager", "upload-pack", "edit-description")) return false;
  if (subcommand === "grep" && options.has("O")) return false;
  switch (subcommand) {
    case "":
      return true;
    case "branch":
    case "tag":
      return options.has("l", "list") || (!verb && !options.has("u", "set-upstream-to", "unset-upstream"));
    case "remote":
      return ["", "show", "get-url", "update"].includes(verb);
    case "fetch":
      // Only a refspec such as `main:main` moves a branch of the project's.
      return !options.operands.slice(1).some((refspec) => /:(?!refs\/remotes\/)/.test(refspec));
    case "symbolic-ref":
      return options.operands.length === 1 && !options.has("d", "delete");
    case "reflog":
      return !["expire", "delete", "drop"].includes(verb);
    case "config":
      return (
        ["get", "list"].includes(verb) ||
        options.has("get", "get-all", "get-regexp", "l", "list") ||
        (options.operands.length === 1 && verb.includes(".") && !options.has("unset", "unset-all", "remove-section"))
      );
    default:
      return gitOnlyReports(command) || (HAS_LISTINGS.has(subcommand) && LISTINGS.has(verb));
  }
}

export function gitOnlyReports(command: SimpleCommand): boolean {
  return gitShowsFiles(command) || ONLY_REPORTS.has(subcommandOf(command));
}
