import { remembered } from "../../base/text/remember.ts";
import type { SimpleCommand } from "./commands.ts";
import { copies, copy, deletes, type FileUse, find, looksLikePath, moves, type Reader, search } from "./file-use.ts";
import { git, gitOnlyReports, isGitProbe } from "./git.ts";
import { parseOptions } from "./options.ts";
import { sedArguments } from "./printing.ts";
import { dependencyChangeBy, REWRITERS } from "./rewriters.ts";
import { makesTemporary } from "./temporary.ts";
import { unnamedUseOf } from "./unnamed.ts";
import { VIEWERS } from "./viewers.ts";
import { UNKNOWN } from "./words.ts";

const words = (text: string): ReadonlySet<string> => new Set(text.split(" "));

/** Programs that only set the scene: they touch no file, and a line's failure is not put down to them. */
const INCIDENTAL = words("cd pushd popd echo printf export set unset true : pwd local declare sleep");
const NAMES_NO_FILE = words(
  "false exit whoami id uname printenv seq read wait ps tr basename dirname kill nproc uptime uuidgen yes expr break continue",
);
const PROBES = words("grep egrep fgrep rg ag test [ [[ which type command hash diff cmp pgrep pkill pidof lsof");
const LOOKS = words("ls stat du df realpath readlink test [ [[ which where whereis type command hash pgrep pidof lsof");
const READS = words(
  "cat head tail nl tac wc cut paste rev fold hexdump diff cmp comm column od strings md5sum sha1sum sha256sum shasum",
);
/** An awk script that runs a command, or sends its output to a file. */
const AWK_ACTS = /\bsystem\b|\|\s*getline|\bprintf?\b[^;}]{0,500}[>|]/;

/** Options with which gawk runs a file of code, or writes a report. */
const AWK_ACTING_OPTIONS = "E d o p l file exec load profile pretty-print dump-variables".split(" ");

/** How curl is told to send a file: `-d @a.json`, `-F name=@a.png;type=…`. */
const SENT_FILE = /^(?:-[dF])?(?:[\w[\]-]+=)?@([^;]{2,})/;

const isDataFile = (word: string): boolean => /\w\.(?:ya?ml|json|toml|xml)$/.test(word);

const READERS = new Map<string, Reader>(
  Object.entries<Reader>({
    ...Object.fromEntries(["grep", "egrep", "fgrep", "rg", "ag"].map((name) => [name, search])),
    ...Object.fromEntries(["rm", "unlink", "shred", "rimraf", "trash"].map((name) => [name, deletes])),
    ...Object.fromEntries(["cp", "install"].map((name) => [name, copies])),
    rsync: (args) => ({
      ...copies(args),
      deletes: args.some((arg) => arg.startsWith("--delete")) ? [`${UNKNOWN}whatever rsync deletes`] : [],
    }),
    ln: (args) => ({ writes: copy(args).targets }),
    ...VIEWERS,
    ...REWRITERS,
    mv: moves,
    find,
    git,
    mkdir: (args) => ({ folders: parseOptions(args, "m mode").operands }),
    // It removes only empty folders, unless it is Windows's.
    rmdir: (args) =>
      args.some((arg) => /^(?:\/s|-r\w*)$/i.test(arg)) ? deletes(args) : { folders: parseOptions(args).operands },
    mktemp: (args) => (makesTemporary(args) ? {} : { writes: [`${UNKNOWN}whatever mktemp makes`] }),
    tee: (args) => ({ writes: parseOptions(args).operands }),
    sponge: (args) => ({ writes: parseOptions(args).operands }),
    sd: (args) => {
      const options = parseOptions(args, "f n flags max-replacements");
      const files = options.operands.slice(2);
      return options.has("p", "preview") ? { reads: files } : { writes: files, rewrites: true };
    },
    touch: (args) => ({ writes: parseOptions(args, "d t r date reference").operands }),
    truncate: (args) => ({ writes: parseOptions(args, "s r size").operands }),
    chmod: (args) => ({ writes: args.filter((arg) => !/^-[Rvfc]+$/.test(arg)).slice(1) }),
    patch: () => ({ writes: [`${UNKNOWN}the files of a patch`] }),
    jq: (args) => ({ reads: parseOptions(args).operands.slice(1) }),
    yq: (args) => {
      const options = parseOptions(args);
      const files = options.operands.filter(isDataFile);
      if (options.has("split-exp", "split-exp-file"))
        return { reads: files, writes: [`${UNKNOWN}whatever yq splits off`] };
      return options.has("i", "inplace", "in-place") ? { writes: files, rewrites: true } : { reads: files };
    },
    fd: (args) => ({ opaque: parseOptions(args).has("x", "X", "exec", "exec-batch") }),
    dd: (args) => {
      const operand = (name: string): string[] =>
        args.filter((arg) => arg.startsWith(name)).map((arg) => arg.slice(name.length));
      return { reads: operand("if="), writes: operand("of=") };
    },
    curl: (args) => ({
      reads: args.flatMap((arg, index) =>
        /^(?:-T|--upload-file)$/.test(args[index - 1] ?? "") ? arg : (SENT_FILE.exec(arg)?.[1] ?? []),
      ),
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
      return inPlace ? { writes: files, rewrites: true } : { reads: files };
    },
    awk: (args) => {
      const options = parseOptions(args, "F v f i");
      const files = options.operands.slice(options.has("f") ? 0 : 1);
      const opaque = options.has("f", ...AWK_ACTING_OPTIONS) || AWK_ACTS.test(options.operands[0] ?? "");
      return options.values("i").includes("inplace") ? { writes: files, rewrites: true } : { reads: files, opaque };
    },
  }),
);

/** What one program does to files, leaving its redirects aside. */
export const fileUseOf: (command: SimpleCommand) => FileUse = remembered(readFileUse);

function readFileUse(command: SimpleCommand): FileUse {
  const { program, args } = command;
  if (command.followed) return {};
  if (command.taught?.changes) return { opaque: true };
  const reader = READERS.get(program);
  if (reader) return reader(args);
  if (program === "" || INCIDENTAL.has(program) || NAMES_NO_FILE.has(program) || LOOKS.has(program)) return {};
  const { operands } = parseOptions(args, READS.has(program) && program !== "cat" ? "n c lines bytes" : "exclude");
  if (READS.has(program)) return { reads: operands };
  if ((program === "perl" || program === "ruby") && args.some((arg) => /^-[0-9lnpw]*i/.test(arg))) {
    return {
      writes: parseOptions(
        args.map((arg) => arg.replace(/^(-[0-9lnpw]*i)\..*/, "$1")),
        "e E",
      ).operands,
      rewrites: true,
    };
  }
  const dependencies = dependencyChangeBy(command);
  if (dependencies) return dependencies;
  if (program === "rails" && /^credentials:(?:show|fetch)$/.test(args[0] ?? ""))
    return { reads: ["config/master.key"], opaque: true };
  // A key that signs in is not shown, and `.env` may be the folder of a virtual environment.
  if (/^(?:ssh|ssh-add|virtualenv)$/.test(program) || args[0] === "venv" || args[1] === "venv") return { opaque: true };
  const values = args.flatMap((arg) => /^--(?!exclude|ignore)[\w-]+=(.+)/.exec(arg)?.[1] ?? []);
  return { reads: [...operands, ...values].filter(looksLikePath), ...unnamedUseOf(command), opaque: true };
}

/** Whether Conduct knows what a program makes of its arguments. */
export function isKnownProgram(command: SimpleCommand): boolean {
  return READERS.has(command.program) || !fileUseOf(command).opaque;
}

export function isIncidental({ program }: SimpleCommand): boolean {
  return INCIDENTAL.has(program);
}

/** `test` and its spellings, which print nothing and change nothing. */
export function isCondition({ program }: SimpleCommand): boolean {
  return ["test", "[", "[["].includes(program);
}

/** Whether all that a program does is read, print and change the files that it names. */
export function onlyHandlesFiles(command: SimpleCommand): boolean {
  if (command.program === "git") return gitOnlyReports(command);
  return command.program !== "kill" && !fileUseOf(command).opaque;
}

/** Whether a non-zero exit of this command is an answer ("no match", "they differ") rather than a failure. */
export function isProbe(command: SimpleCommand): boolean {
  return PROBES.has(command.program) || isGitProbe(command);
}
