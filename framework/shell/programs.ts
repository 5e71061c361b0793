import { posix } from "node:path";
import type { SimpleCommand } from "./commands.ts";
import { parseOptions } from "./options.ts";
import { sedArguments } from "./printing.ts";
import { joinFolder } from "./scope.ts";
import { unnamedChangesOf } from "./unnamed.ts";
import { UNKNOWN } from "./words.ts";
import { gitSubcommand } from "./wrappers.ts";

/** What a program does to files, by its arguments as typed. */
export interface FileUse {
  reads?: string[];
  writes?: string[];
  deletes?: string[];
  /** Files that cease to be here but live on under another name. */
  moves?: string[];
  folders?: string[];
  /** Whether it is a program we know nothing about, which may change any file. */
  opaque?: boolean;
}

type Reader = (args: string[]) => FileUse;

const words = (text: string): ReadonlySet<string> => new Set(text.split(" "));

/** Programs that only set the scene: they touch no file, and a line's failure is not put down to them. */
const INCIDENTAL = words("cd pushd popd echo printf export set unset true : pwd local declare sleep");
const NAMES_NO_FILE = words(
  "false exit date whoami id uname hostname env printenv seq read wait ps tr basename dirname kill",
);
const PROBES = words("grep egrep fgrep rg ag test [ [[ which type command hash diff cmp pgrep pidof lsof");
const LOOKS = words("ls tree stat file du df realpath readlink test [ [[ which type command hash pgrep");
const READS = words(
  "cat head tail less more bat nl tac wc cut uniq diff cmp comm column od xxd strings base64 md5sum sha1sum sha256sum shasum",
);
const GIT_PROBES = words("diff grep check-ignore merge-base");
const GIT_LEAVES_FILES = words(
  "status log diff show grep blame branch tag remote add commit push fetch config rev-parse rev-list ls-files ls-tree ls-remote describe shortlog reflog cat-file check-ignore merge-base init",
);

const search: Reader = (args) => {
  const options = parseOptions(args, "e f m A B C g t T regexp file glob type max-count include exclude");
  return { reads: options.operands.slice(options.has("e", "f", "regexp", "file", "files") ? 0 : 1) };
};

function copy(args: string[]): { sources: string[]; targets: string[] } {
  const options = parseOptions(args, "t m o g S target-directory");
  const [folder] = options.values("t", "target-directory");
  const sources = folder === undefined ? options.operands.slice(0, -1) : options.operands;
  const target = folder ?? options.operands.at(-1);
  if (target === undefined) return { sources, targets: [] };
  const intoFolder = folder !== undefined || sources.length > 1 || /(^|\/)\.{0,2}$/.test(target);
  return { sources, targets: intoFolder ? sources.map((source) => `${target}/${posix.basename(source)}`) : [target] };
}

const copies: Reader = (args) => {
  const { sources, targets } = copy(args);
  return { reads: sources, writes: targets };
};

const moves: Reader = (args) => {
  const { sources, targets } = copy(args);
  return { moves: sources, writes: targets };
};

const deletes: Reader = (args) => ({ deletes: parseOptions(args).operands });

const find: Reader = (args) => {
  if (!args.includes("-delete")) return {};
  const firstTest = args.findIndex((arg) => /^[-(!]/.test(arg));
  const names = args.filter((_, index) => /^-i?name$/.test(args[index - 1] ?? ""));
  const starts = firstTest > 0 ? args.slice(0, firstTest) : ["."];
  return {
    deletes: starts.flatMap((start) => (names.length > 0 ? names : ["*"]).map((name) => `${start}/**/${name}`)),
  };
};

const REWRITES_TREE: FileUse = { writes: [`${UNKNOWN}whatever git changes`], opaque: true };

const git: Reader = (args) => {
  const {
    words: [subcommand = "", ...rest],
    folder = ".",
  } = gitSubcommand(args);
  const inFolder = rest.map((arg) => (arg.startsWith("-") ? arg : joinFolder(folder, arg)));
  const options = parseOptions(inFolder, "e s exclude source");
  if (GIT_LEAVES_FILES.has(subcommand)) return {};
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
      // Without `--`, only the repository knows a branch from a file.
      return !options.has("b", "B") && rest.some((arg) => /^\.$|\.[a-z]+$/i.test(arg))
        ? REWRITES_TREE
        : { opaque: true };
    case "reset":
      return options.has("hard") ? REWRITES_TREE : {};
    case "stash":
      return ["list", "show", "drop", "clear"].includes(rest[0] ?? "") ? {} : REWRITES_TREE;
    case "revert":
    case "cherry-pick":
      return REWRITES_TREE;
    case "apply":
      return options.has("check", "stat") ? {} : { writes: [`${UNKNOWN}the files of a patch`] };
    default:
      return { opaque: true };
  }
};

const READERS = new Map<string, Reader>(
  Object.entries<Reader>({
    ...Object.fromEntries(["grep", "egrep", "fgrep", "rg", "ag"].map((name) => [name, search])),
    ...Object.fromEntries(["rm", "unlink", "rmdir", "shred", "rimraf", "trash"].map((name) => [name, deletes])),
    ...Object.fromEntries(["cp", "install"].map((name) => [name, copies])),
    rsync: (args) => ({
      ...copies(args),
      deletes: args.some((arg) => arg.startsWith("--delete")) ? [`${UNKNOWN}whatever rsync deletes`] : [],
    }),
    ln: (args) => ({ writes: copy(args).targets }),
    mv: moves,
    find,
    git,
    mkdir: (args) => ({ folders: parseOptions(args, "m mode").operands }),
    tee: (args) => ({ writes: parseOptions(args).operands }),
    touch: (args) => ({ writes: parseOptions(args, "d t r date reference").operands }),
    truncate: (args) => ({ writes: parseOptions(args, "s r size").operands }),
    chmod: (args) => ({ writes: args.filter((arg) => !/^-[Rvfc]+$/.test(arg)).slice(1) }),
    patch: () => ({ writes: [`${UNKNOWN}the files of a patch`] }),
    jq: (args) => ({ reads: parseOptions(args).operands.slice(1) }),
    dd: (args) => {
      const operand = (name: string): string[] =>
        args.filter((arg) => arg.startsWith(name)).map((arg) => arg.slice(name.length));
      return { reads: operand("if="), writes: operand("of=") };
    },
    sort: (args) => {
      const options = parseOptions(args, "o k t output");
      return { reads: options.operands, writes: options.values("o", "output") };
    },
    curl: (args) => ({
      writes: parseOptions(args, "o output")
        .values("o", "output")
        .filter((file) => file !== "-"),
      opaque: true,
    }),
    wget: (args) => {
      const options = parseOptions(args, "O output-document");
      const [file = `${UNKNOWN}whatever wget saves`] = options.values("O", "output-document");
      return { writes: file === "-" || options.has("spider") ? [] : [file], opaque: true };
    },
    sed: (args) => {
      const { files, inPlace } = sedArguments(args);
      return inPlace ? { writes: files } : { reads: files };
    },
    awk: (args) => {
      const options = parseOptions(args, "F v f i");
      const files = options.operands.slice(options.has("f") ? 0 : 1);
      return options.values("i").includes("inplace") ? { writes: files } : { reads: files, opaque: true };
    },
  }),
);

/** What one program does to files, leaving its redirects aside. */
export function fileUseOf(command: SimpleCommand): FileUse {
  const { program, args } = command;
  const reader = READERS.get(program);
  if (reader) return reader(args);
  if (program === "" || INCIDENTAL.has(program) || NAMES_NO_FILE.has(program) || LOOKS.has(program)) return {};
  const { operands } = parseOptions(args, READS.has(program) && program !== "cat" ? "n c lines bytes" : "");
  if (READS.has(program)) return { reads: operands };
  if (program === "perl" && args.some((arg) => /^-[0-9lnpw]*i/.test(arg))) {
    return {
      writes: parseOptions(
        args.map((arg) => arg.replace(/^(-[0-9lnpw]*i)\..*/, "$1")),
        "e E",
      ).operands,
    };
  }
  return { reads: operands.filter(looksLikePath), ...unnamedChangesOf(command), opaque: true };
}

function looksLikePath(word: string): boolean {
  return /^[^\s:]*[./][^\s:]*$/.test(word);
}

export function isIncidental({ program }: SimpleCommand): boolean {
  return INCIDENTAL.has(program);
}

/** Whether a git command does work that can fail, though it leaves the files alone. */
export function isGitWork({ program, args }: SimpleCommand): boolean {
  return program === "git" && ["commit", "push"].includes(gitSubcommand(args).words[0] ?? "");
}

/** Whether a non-zero exit of this command is an answer ("no match", "they differ") rather than a failure. */
export function isProbe({ program, args }: SimpleCommand): boolean {
  return PROBES.has(program) || (program === "git" && GIT_PROBES.has(gitSubcommand(args).words[0] ?? ""));
}
