import { posix } from "node:path";
import { isShell } from "./interpreters.ts";
import { parseOptions } from "./options.ts";
import { asPosix } from "./powershell.ts";
import { spelled, UNKNOWN } from "./words.ts";

/** Programs that only run the command after them, each with its options that take a value. */
const WRAPPERS = new Map([
  ["env", "u C S unset chdir split-string"],
  ["sudo", "u g"],
  ["nice", "n"],
  ["nohup", ""],
  ["time", "o f output format"],
  ["timeout", "s k signal kill-after"],
  ["stdbuf", "i o e"],
  ["setsid", ""],
  ["command", ""],
  ["builtin", ""],
  ["exec", "a"],
  ["xargs", "I n P L d a s E"],
  ["doas", "u C"],
  ["ionice", "c n"],
  ["caffeinate", "t w"],
  ["cross-env", ""],
  ["dotenv", "e f v c file"],
  ["dotenv-cli", "e v c"],
  ["rtk", ""],
  ["npx", "p package"],
  ["bunx", "p package"],
]);
/** Package managers' ways to run a program as it is named. */
const RUNNERS = new Set([
  "npm exec",
  "pnpm exec",
  "pnpm dlx",
  "yarn exec",
  "yarn dlx",
  "bun x",
  "uv run",
  "poetry run",
  "bundle exec",
  "pipenv run",
  "conda run",
  "mamba run",
  "micromamba run",
  "rtk proxy",
  "rtk err",
  "rtk test",
  "rtk summary",
]);
const RUNNER_VALUED = "p package with python project directory extra group env-file n name prefix cwd";
const PACKAGE_MANAGERS = new Set(["pnpm", "yarn", "bun"]);
/** A package manager starts these by name, and they take tasks of their own. */
const MONOREPO_RUNNERS = new Set(["turbo", "nx", "lerna"]);
/** Programs that run whatever follows one of these words. */
const COMMAND_MARKS = new Map([
  ["mise exec", ["--"]],
  ["mise x", ["--"]],
  ["uv tool", ["run"]],
  ["dotenvx run", ["--"]],
  ["doppler run", ["--"]],
  ["infisical run", ["--"]],
  ["nix develop", ["-c", "--command"]],
  ["nix shell", ["-c", "--command"]],
]);
const FIND_ACTIONS = new Set(["-exec", "-execdir", "-ok"]);
const ASSIGNMENT = /^\w+=/;
const MAX_LAYERS = 100;
const GIT_VALUED = "C c git-dir work-tree namespace";

export function programOf(words: readonly string[]): string {
  const [typed = ""] = words;
  const name = typed.includes("/") ? posix.basename(typed) : typed;
  return name === "git.exe" ? "git" : name;
}

/** A command as typed, then what is left as each wrapper is taken off. */
export function layersOf(typed: string[]): string[][] {
  const layers = [typed];
  for (let inner = unwrap(typed); inner && layers.length <= MAX_LAYERS; inner = unwrap(inner)) layers.push(inner);
  return layers;
}

export function spellingsOf(layers: string[][]): string[] {
  const forms = new Set<string>();
  const add = (words: string[]): unknown => forms.add(spelled(words.join(" ")));
  for (const words of layers) {
    const program = programOf(words);
    add(words);
    if (program !== words[0]) add([program, ...words.slice(1)]);
    if (program === "git") add([program, ...gitSubcommand(words.slice(1)).words]);
  }
  return [...forms];
}

/** The command that a wrapper such as `env` or `timeout` runs, or nothing when `words` is no wrapper. */
function unwrap(words: string[]): string[] | undefined {
  const program = programOf(words);
  if (program === "git") return words[1] === "-c" ? aliasGivenIn(words) : undefined;
  if (program === "nix-shell") return asScript(parseOptions(words, "run command").values("run", "command"));
  if (RUNNERS.has(`${program} ${words[1]}`)) {
    const { rest } = parseOptions(words.slice(2), RUNNER_VALUED);
    return rest.length > 0 ? rest : undefined;
  }
  if (PACKAGE_MANAGERS.has(program)) {
    const { rest } = parseOptions(words.slice(1), "C F filter dir cwd");
    const inner = rest.slice(rest[0] === "workspace" ? 2 : 0);
    if (inner[0] === "exec" && inner.length > 1) return inner.slice(inner[1] === "--" ? 2 : 1);
    const start = inner[0] === "run" ? 1 : 0;
    if (MONOREPO_RUNNERS.has(inner[start] ?? "")) return inner.slice(start);
  }
  const mark = COMMAND_MARKS.get(`${program} ${words[1]}`) ?? COMMAND_MARKS.get(program) ?? [];
  const marked = words.slice(0, -1).findIndex((word) => mark.includes(word));
  if (marked >= 0) return words.slice(marked + 1);
  if (program === "direnv" && words[1] === "exec" && words.length > 3) return words.slice(3);
  if (program === "rtk" && words[1] === "read")
    return ["cat", ...parseOptions(words.slice(2), "l m level max-lines").operands];
  const valued = WRAPPERS.get(program);
  if (valued === undefined) return asPosix(words);
  if (program === "command" && /^-[vV]$/.test(words[1] ?? "")) return undefined;
  const options = parseOptions(words.slice(1), valued);
  if (program === "env" && /^-S|^--split-string/.test(words[1] ?? ""))
    return asScript([...options.values("S", "split-string"), ...options.rest]);
  const hasOwnWord = program === "timeout" || (program === "dotenv" && options.rest[0] === "run");
  const rest = hasOwnWord ? options.rest.slice(options.rest[1] === "--" ? 2 : 1) : options.rest;
  const start = rest.findIndex((word) => !ASSIGNMENT.test(word));
  if (start < 0) return undefined;
  const inner = rest.slice(start);
  if (program !== "xargs") return inner;
  const placeholder = words.includes("-I") || words.some((word) => word.startsWith("-I")) ? options.values("I")[0] : "";
  return placeholder ? inner.map((word) => word.replaceAll(placeholder, `${UNKNOWN}{}`)) : [...inner, `${UNKNOWN}…`];
}

function asScript(words: string[]): string[] | undefined {
  return words.length > 0 ? ["sh", "-c", words.join(" ")] : undefined;
}

/** What `git -c alias.NAME=TEXT NAME` runs. */
function aliasGivenIn(words: string[]): string[] | undefined {
  const [name, ...args] = gitSubcommand(words.slice(1)).words;
  const setting = `alias.${name}=`;
  const text = words.find((word) => word.startsWith(setting))?.slice(setting.length);
  if (text === undefined) return undefined;
  return text.startsWith("!") ? asScript([text.slice(1), ...args]) : ["git", ...text.split(/\s+/), ...args];
}

/** The variables that a command's wrappers set, as in `env CI=1`. */
export function assignedByWrappers(layers: string[][]): string[] {
  return layers
    .slice(1)
    .flatMap((inner, index) => layers[index]?.slice(0, -inner.length).filter((word) => ASSIGNMENT.test(word)) ?? []);
}

/** The files that a command's wrappers write themselves, as in `time -o FILE`. */
export function writtenByWrappers(layers: string[][]): string[] {
  return layers.flatMap((words, index) => {
    if (programOf(words) !== "time") return [];
    const own = words.slice(1, words.length - (layers[index + 1]?.length ?? 0));
    return parseOptions(own, WRAPPERS.get("time")).values("o", "output");
  });
}

/** The script that `sh -c`, `eval` or `trap` is given as an argument. */
export function inlineScript(words: string[]): string | undefined {
  const program = programOf(words);
  if (program === "eval") return words.slice(1).join(" ");
  if (program === "trap" && words.length > 2 && !words[1]?.startsWith("-")) return words[1];
  if (!isShell(program)) return undefined;
  const options = parseOptions(words.slice(1), "o O");
  return options.has("c") ? options.operands[0] : undefined;
}

/** The file whose text a command runs as shell code, or "-" for its standard input. One that is run by its path may be in any language. */
export function scriptFileOf(words: string[]): string | undefined {
  const [typed = "", ...args] = words;
  const program = programOf(words);
  if (!isShell(program) && !isSourcing(program)) return typed.includes("/") ? typed : undefined;
  const { rest } = parseOptions(args, "o O");
  const options = parseOptions(args.slice(0, args.length - rest.length), "o O");
  if (options.has("c", "n", "version", "help")) return undefined;
  const [file = "-"] = options.has("s") ? [] : rest;
  return file === "/dev/stdin" ? "-" : file;
}

export function isSourcing(program: string): boolean {
  return program === "source" || program === ".";
}

/** The commands that `find -exec` runs, with the files it finds as unknown words. */
export function findActions(words: string[]): string[][] {
  if (programOf(words) !== "find") return [];
  const actions: string[][] = [];
  let action: string[] | undefined;
  for (const word of words) {
    if (word === ";" || word === "+") action = undefined;
    else if (action) action.push(word.replaceAll("{}", `${UNKNOWN}{}`));
    else if (FIND_ACTIONS.has(word)) {
      action = [];
      actions.push(action);
    }
  }
  return actions;
}

/** A git command's words from its subcommand on, and the folder that `-C` names. */
export function gitSubcommand(args: string[]): { words: string[]; folder: string | undefined } {
  if (!args[0]?.startsWith("-")) return { words: args, folder: undefined };
  const { rest } = parseOptions(args, GIT_VALUED);
  return { words: rest, folder: parseOptions(args.slice(0, args.length - rest.length), GIT_VALUED).values("C")[0] };
}

/** A git command's subcommand and its arguments. Any other command has none. */
export function gitWordsOf(command: { program: string; args: string[] } | undefined): string[] {
  return command?.program === "git" ? gitSubcommand(command.args).words : [];
}
