// The text that passes through a command, as far as the command line shows it.
import type { SimpleCommand } from "./commands.ts";
import { parseOptions } from "./options.ts";
import { sedArguments } from "./printing.ts";
import { isUnknown, spelled } from "./words.ts";
import { gitWordsOf } from "./wrappers.ts";

export interface ShownText {
  text: string;
  /** Whether there is no more of it than this. */
  whole: boolean;
}

export const NO_TEXT: ShownText = { text: "", whole: true };
const HIDDEN: ShownText = { text: "", whole: false };
const ADDS_NOTHING = new Set(["", ":", "true", "touch", "truncate", "chmod"]);
const SED_SUBSTITUTION =
  /^(?:[\d,$]*|\/(?:\\.|[^\\/])*\/) ?s(.)(?:\\.|(?!\1)[^\\])*\1((?:\\.|(?!\1)[^\\])*)\1[gIi\d]*$/s;
const SED_INSERTION = /^(?:[\d,$]*|\/(?:\\.|[^\\/])*\/) ?(?:[aic]\\?\s*(.*)|d)$/s;

export function joinTexts(parts: ShownText[]): ShownText {
  return { text: parts.map(({ text }) => text).join("\n"), whole: parts.every(({ whole }) => whole) };
}

/** What a command puts in the files that it writes. */
export function textWrittenBy(command: SimpleCommand): ShownText {
  const { program, args } = command;
  if (ADDS_NOTHING.has(program)) return NO_TEXT;
  const sed = program === "sed" ? sedArguments(args) : undefined;
  return sed?.inPlace ? joinTexts(sed.scripts.map(addedBySed)) : textPrintedBy(command);
}

/** What a command is given on its standard input, by a here-document or a pipe. */
export function textFedTo({ standardInput, pipedFrom, inputs }: SimpleCommand): ShownText {
  if (standardInput !== undefined) return { text: standardInput, whole: true };
  return pipedFrom && inputs.length === 0 ? textPrintedBy(pipedFrom) : HIDDEN;
}

/** Whether a commit takes its message from somewhere that the command line does not show: a file, or a variable. */
export function hidesCommitMessage(command: SimpleCommand): boolean {
  const [subcommand, ...args] = gitWordsOf(command);
  if (subcommand !== "commit") return false;
  const options = parseOptions(args, "m F C c message file trailer reuse-message reedit-message");
  return (
    options.has("C", "c", "reuse-message", "reedit-message") ||
    options.values("m", "message", "trailer").some(isUnknown) ||
    options.values("F", "file").some((file) => !["-", "/dev/stdin"].includes(file) || !textFedTo(command).whole)
  );
}

function textPrintedBy(command: SimpleCommand): ShownText {
  const { program, args } = command;
  if (program === "echo") return shownIn(args.filter((arg) => !/^-[neE]+$/.test(arg)).join(" "));
  if (program === "printf") return shownIn(formatted(args));
  const passesOn = program === "tee" || (program === "cat" && args.every((arg) => arg === "-"));
  return passesOn ? textFedTo(command) : HIDDEN;
}

/** printf uses its format again for as long as it has values left. */
/** What `printf` makes of its arguments, with its escapes as they were typed. */
export function formatted(args: string[]): string {
  const [format = "", ...values] = args[0] === "--" ? args.slice(1) : args;
  let [text, used] = ["", 0];
  do text += format.replace(/%[sbd]/g, () => values[used++] ?? "");
  while (used > 0 && used < values.length);
  return text;
}

function addedBySed(script: string): ShownText {
  const addedBy = (instruction: string): ShownText => {
    const substitution = SED_SUBSTITUTION.exec(instruction);
    const insertion = SED_INSERTION.exec(instruction);
    if (!substitution && !insertion) return HIDDEN;
    return shownIn((substitution?.[2] ?? insertion?.[1] ?? "").replace(/\\([^n])/g, "$1"));
  };
  const asOne = addedBy(script.trim());
  return asOne === HIDDEN ? joinTexts(script.split(/;\s*(?=s\W)/).map(addedBy)) : asOne;
}

function shownIn(word: string): ShownText {
  return { text: spelled(word).replaceAll("\\n", "\n"), whole: !isUnknown(word) };
}
