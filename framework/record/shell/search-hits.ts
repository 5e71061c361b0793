// A search through folders shows, before each line, the file that it read.
import { isWithin } from "../../base/files/paths.ts";
import type { SimpleCommand } from "./commands.ts";
import { looksLikePath } from "./file-use.ts";

/** `PATH:3:TEXT` and `PATH:TEXT`, or OpenCode's heading. `PATH:3` is only a count, and `name: value` is prose. */
const HIT = /^((?:[A-Za-z]:)?[^\s:]{1,300}):(?:\d+:|\n +Line \d|(?! \S|\d+\r?$|\r?$))/gm;
/** A line around a match starts with `PATH-3-`, and may have a colon further on. */
const CONTEXT = /\.\w+-\d+-/;
const MAX_FILES = 200;

export function searchesFolders({ program, args, pipedFrom, output }: SimpleCommand): boolean {
  if (output === "hidden" || args.some((arg) => /^-(?:[a-zA-Z]*[lLh][a-zA-Z]*|-files.*)$/.test(arg))) return false;
  if (program === "rg" || program === "ag") return !pipedFrom;
  if (program === "git") return args[0] === "grep";
  return /^[ef]?grep$/.test(program) && args.some((arg) => /^-(?:[a-zA-Z]*[rR]|-recursive)/.test(arg));
}

/** The files under these normalized folders of which the output shows a line. `place` normalizes one as printed. */
export function filesHitIn(output: string, folders: string[], place: (path: string) => string[]): string[] {
  const printed = new Set<string>();
  for (const [, path = ""] of output.matchAll(HIT)) if (printed.size < MAX_FILES) printed.add(path);
  return [...printed]
    .filter((path) => looksLikePath(path.slice(path.indexOf(":") + 1)) && !CONTEXT.test(path))
    .flatMap(place)
    .filter((path) => folders.some((folder) => path !== folder && isWithin(path, folder)));
}
