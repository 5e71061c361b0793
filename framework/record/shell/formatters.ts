// Programs that rewrite source files in place.
import type { SimpleCommand } from "./commands.ts";
import { type Options, parseOptions } from "./options.ts";
import { withoutInterpreter } from "./test-runners.ts";
import { isUnknown, UNKNOWN } from "./words.ts";

interface Formatter {
  /** The options by which it writes. With none, it writes unless told only to check. */
  writesWith?: string[];
  /** The ending of the files that it takes from a folder. */
  ending?: string;
  /** The only files that it works on, whatever it is given. */
  only?: string[];
}

const GO: Formatter = { writesWith: ["w"], ending: ".go" };
const PYTHON: Formatter = { ending: ".py" };
const FIXER: Formatter = { writesWith: ["fix", "write"] };
/** By program, with its subcommands. */
const FORMATTERS = new Map<string, Formatter>([
  ...["gofmt", "gofumpt", "goimports"].map((name) => [name, GO] as const),
  ...["black", "isort", "ruff format"].map((name) => [name, PYTHON] as const),
  ...["eslint", "stylelint", "biome check", "biome format", "biome lint"].map((name) => [name, FIXER] as const),
  ...["prettier", "shfmt"].map((name): [string, Formatter] => [name, { writesWith: ["w", "write"] }]),
  ["go fmt", { ending: ".go" }],
  // Agents tidy a module as they format, by habit and mostly to no effect.
  ["go mod tidy", { only: ["go.mod", "go.sum"] }],
  ["ruff check", { ...PYTHON, ...FIXER }],
  ["clang-format", { writesWith: ["i"] }],
  ["rustfmt", { ending: ".rs" }],
  ["cargo fmt", { ending: ".rs" }],
]);
const VALUED =
  "c config config-path ignore-path ignore-pattern exclude extend-exclude settings-path plugin rule ext style";
const FIXING_FLAGS = new Set(["--write", "--fix", "--in-place"]);
const FORMATTING_TASK = /^(?:fmt|format|fix|\w+:fix)$/;
const FILE_NAME = /[\w*}]\.[a-z{][\w,{}]*$/i;

/** The files that a program formats, if it does. Those that it finds for itself are one unknown word. */
export function formattedBy(command: SimpleCommand): string[] | undefined {
  const { formatter, args } = formatterIn(command);
  const found = (ending?: string): string =>
    `${UNKNOWN}whatever ${command.program} changes${ending ? ` among *${ending}` : ""}`;
  if (!formatter) return command.taught?.runs?.includes("format") || seemsToFormat(command) ? [found()] : undefined;
  const options = parseOptions(passedOn(args), VALUED);
  if (formatter.writesWith ? !options.has(...formatter.writesWith) : onlyChecks(options)) return undefined;
  const files = options.operands.filter((word) => FILE_NAME.test(word) && !isUnknown(word));
  const namesAll = files.length > 0 && options.operands.every((word) => files.includes(word) || /^\d+$/.test(word));
  return namesAll ? files : [...files, found(formatter.ending)];
}

/** The folders and files that a formatter is told to keep to. None where it chooses for itself. */
export function foldersFormattedBy(command: SimpleCommand): string[] {
  const { formatter, args } = formatterIn(command);
  if (!formatter || command.program === "cargo") return [];
  const { operands } = parseOptions(args, VALUED);
  return formatter.only ?? operands.map((word) => word.replace(/[^/]*(?:[*?{]|\.\.\.).*/, "") || ".");
}

/** The formatter that a command starts with, and what it is given. */
function formatterIn(command: SimpleCommand): { formatter?: Formatter; args: string[] } {
  const words = withoutInterpreter(command);
  const named = (length: number): Formatter | undefined => FORMATTERS.get(words.slice(0, length).join(" "));
  const length = [3, 2, 1].find(named) ?? 1;
  return { formatter: named(length), args: words.slice(length) };
}

/** The ending that all the files behind an unnamed change have, if that is known. */
export function endingOf(unnamed: string): string | undefined {
  return /\*(\.\w+)$/.exec(unnamed)?.[1];
}

/**
 * Whether a rule's glob names only files that no formatter rewrites, such as `.env` or keys. A build's folder counts
 * only for a formatter with an `ending` of its own: Prettier may rewrite dist/, but gofmt finds nothing there.
 */
export function isNeverFormatted(glob: string, ending?: string): boolean {
  if (ending && /(?:^|\/)(?:dist|target|\.next)(?:\/|$)/.test(glob)) return true;
  if (/(?:^|\/)node_modules(?:\/|$)|go\.sum$/.test(glob)) return true;
  return /(?:^|\/)\*?\.env[^/]*$|\.(?:pem|key|p12|pfx|crt|lock|png|jpg|db|sqlite)$/.test(glob);
}

function seemsToFormat({ program, args }: SimpleCommand): boolean {
  if (args.some((arg) => FIXING_FLAGS.has(arg))) return true;
  const [first = "", second = ""] = args;
  const isTask = FORMATTING_TASK.test(first) || (program !== "go" && FORMATTING_TASK.test(second));
  return isTask && !onlyChecks(parseOptions(passedOn(args)));
}

/** In `cargo fmt -- --check`, what follows `--` is still an option, for the formatter behind. */
function passedOn(args: string[]): string[] {
  return args.filter((arg) => arg !== "--");
}

function onlyChecks(options: Options): boolean {
  return options.has("check", "check-only", "diff", "dry-run", "version", "help");
}
