import { remembered } from "../../base/text/remember.ts";
import { mayBeGitAlias } from "./git-aliases.ts";
import type { PossibleCommand } from "./possible-commands.ts";
import { spelled, UNKNOWN } from "./words.ts";
import { gitWordsOf } from "./wrappers.ts";

/** The options that take a value, by git's subcommand. The word after one is no flag, whatever it looks like. */
const GIT_VALUED = new Map([
  ["commit", "-m -F -C -c -t --message --file --author --date --trailer --fixup --squash"],
  ["merge", "-m -F -s -X --message"],
  ["tag", "-m -F -u --message"],
  ["stash", "-m --message"],
  ["push", "-o --push-option --repo"],
  ["clean", "-e --exclude"],
  ["checkout", "-b -B"],
  ["switch", "-c -C"],
  ["log", "-S -G -n --grep"],
]);
const USUALLY_VALUED = "--message --title --body --regexp";
/** Their long options have one dash, so `-name` holds no `-n`. */
const ONE_DASH = new Set("find go java javac mvn mvnw gcc clang ffmpeg openssl terraform xcodebuild pwsh".split(" "));
const SHORTEST_ABBREVIATION = 5;
const NAMED_FOR_FLAGS = /flag|opts|option|args|param|force|extra|verify|^\$\{?[@*]/i;

export function hasFlag(command: PossibleCommand, wanted: string): boolean {
  // Git takes the start of a long option for the whole. `--force` is no start of `--force-with-lease`.
  const abbreviates = (given: string): boolean =>
    command.program === "git" &&
    given.length >= SHORTEST_ABBREVIATION &&
    wanted.startsWith(given) &&
    wanted[given.length] !== "-";
  return flagsOf(command).some((given) => given === wanted || abbreviates(given));
}

/** A word that may stand for flags which the command does not show: `$FLAGS`, or a git alias. */
export function hiddenFlagsOf(command: PossibleCommand): string | undefined {
  const [subcommand, ...gitArgs] = gitWordsOf(command);
  if (mayBeGitAlias(command)) return spelled(`git ${subcommand}`);
  // A push is seldom given its remote by a variable, and often its branch.
  const remote = subcommand === "push" ? gitArgs.find((arg) => !arg.startsWith("-")) : undefined;
  const hiding = flagsOf(command).find(
    (word) =>
      word.startsWith(UNKNOWN) &&
      (NAMED_FOR_FLAGS.test(spelled(word)) || (word === remote && !/remote|url|origin/i.test(word))),
  );
  return hiding && spelled(hiding);
}

/** Each flag of a command: as typed, without its value, and one for each letter of `-uf`. A word that only the shell knew stays as it is. */
const flagsOf = remembered(({ program, args }: PossibleCommand): string[] => {
  const [subcommand] = gitWordsOf({ program, args });
  const valued = (GIT_VALUED.get(subcommand ?? "") ?? USUALLY_VALUED).split(" ");
  const flags: string[] = [];
  let isValue = false;
  for (const arg of args) {
    // Package managers hand what follows `--` to the script.
    if (arg === "--" && !["npm", "pnpm", "yarn", "cargo"].includes(program)) break;
    // The `-u` of `git commit -uno` takes a value only where that is joined to it.
    const typed = subcommand === "commit" ? arg.replace(/^-u(?:no|normal|all)$/, "-u") : arg;
    const own: string[] = isValue ? [] : flagsIn(typed, ONE_DASH.has(program), valued);
    flags.push(...own);
    const last = own.at(-1) ?? "";
    isValue = valued.includes(last) && (arg === last || arg === `-${own.map((flag) => flag[1]).join("")}`);
  }
  return flags;
});

function flagsIn(arg: string, hasOneDash: boolean, valued: string[]): string[] {
  if (arg.startsWith(UNKNOWN)) return [arg];
  const [name] = /^--?\w[\w.-]*(?==|$)/.exec(arg) ?? [];
  if (arg.startsWith("--") || hasOneDash) return name ? [...new Set([arg, name])] : [];
  const letters = Array.from(/^-([a-z\d]+)/i.exec(arg)?.[1] ?? "", (letter) => `-${letter}`);
  const end = letters.findIndex((flag) => valued.includes(flag));
  if (end >= 0) return letters.slice(0, end + 1);
  return name ? [name, ...letters] : [];
}
