// A script that cannot be followed is held to what any command is: it deletes only by naming a way to.
import type { Action } from "../../record/outline.ts";
import { scriptOf } from "../matching/hints.ts";

/** How shells, PowerShell, code and patches spell a deletion, or run text that is not in the record. */
const WAYS_TO_DELETE = [
  /(?:\b|\\n)(?:rm|rimraf|unlink|shred|trash|eval|iex|invoke-expression)(?:dir|tree|_?file|sync)?\b/i,
  /\bremove-item\b(?! env:)|-delete\b|Delete File:|\bgit\b.{0,80}\bclean\b/i,
  // These are also plain words and names, so they count only as a command or a call.
  /(?:^|[;|&{("'`]|\\n|\/c)\s*(?:ri|rd|del|erase)(?:["'`]| +[^\s=])/im,
  /\b(?:remove|delete)(?:dirs?|directory|tree|_?file|sync)?\s*\(/i,
];
const PLAIN_REMOVAL = /(?:\brm(?: -\w+)*|Delete File:)((?: +\/[\w./-]+)+)(?= *(?:&&|;|\n|\\+n))/g;

/** Of an unknown tool, or a program whose name is in a variable, nothing is known. */
export function mayHideDeletion(action: Action, isFree: (path: string) => boolean): boolean {
  const { call, undecoded = "" } = action;
  const { input } = call;
  const isUnparsed = input.shell === "powershell" || undecoded.includes("not valid shell");
  const script = input.source ?? input.chars ?? input.patchText ?? (isUnparsed ? input.command : scriptOf(action));
  if (typeof script !== "string") return true;
  // Only the name of an interpreter is unknown. Each deletion in the line is an operation of its own.
  if (!isUnparsed && undecoded.includes("only the shell knew")) return false;
  const rest = script.replace(PLAIN_REMOVAL, (whole, paths: string) =>
    paths.trim().split(/ +/).every(isFree) ? "" : whole,
  );
  return WAYS_TO_DELETE.some((way) => way.test(rest));
}
