// Where the files lie that a program changes without naming them.
import { isOutside, normalizePath } from "../../base/files/paths.ts";
import type { SimpleCommand } from "./commands.ts";
import { foldersFormattedBy, formattedBy } from "./formatters.ts";
import { parseOptions } from "./options.ts";
import { joinFolder } from "./scope.ts";
import { scriptRunBy } from "./scripts.ts";
import { placeTemporary } from "./temporary.ts";
import { isUnknown, UNKNOWN } from "./words.ts";
import { gitSubcommand } from "./wrappers.ts";

const LEADS_OUT = /(?:^|[ =])[/~]|\.\.|\$/;

/** The normalized paths that hold all the files which `word` stands for. Absent where they may lie anywhere in the project. */
export function boundsOf(word: string, command: SimpleCommand, root: string): string[] | undefined {
  const known = word.slice(0, word.lastIndexOf("/", word.indexOf(UNKNOWN)) + 1);
  const typed = known ? [known] : isProgramsChoice(word) ? typedBounds(command, root) : [];
  const places = typed.map((path) => (known ? path : placeTemporary(joinFolder(command.folder, path))));
  if (places.length === 0 || places.some(isUnknown)) return undefined;
  const bounds = places.map((path) => normalizePath(root, path));
  return bounds.some((path) => holdsRoot(path, root)) ? undefined : bounds;
}

function isProgramsChoice(word: string): boolean {
  return !/^\0[$`]/.test(word);
}

function typedBounds(command: SimpleCommand, root: string): string[] {
  const { program, args } = command;
  if (program === "tar" || program === "unzip") {
    const options = parseOptions(args, program === "tar" ? "C f directory" : "d");
    return options.has("P", "absolute-names") ? [] : [options.values("C", "directory", "d").at(-1) ?? "."];
  }
  if (program === "patch") return parseOptions(args, "p i d o r F").operands.slice(0, 1);
  const { words = [], folder = "." } = program === "git" ? gitSubcommand(args) : {};
  const named = words[0] === "checkout" ? parseOptions(words.slice(1)).operands : foldersFormattedBy(command);
  if (named.length > 0) return named.map((path) => joinFolder(folder, path.replace(/^:.*/, "/")));
  // These work on the whole of the project that they are run in, which may be another.
  const keepsToProject =
    program === "git" || formattedBy(command) || (scriptRunBy(command) && !command.spellings[0]?.match(LEADS_OUT));
  return keepsToProject && isOutside(normalizePath(root, joinFolder(command.folder, folder))) ? [folder] : [];
}

function holdsRoot(path: string, root: string): boolean {
  return path === "." || (isOutside(path) && !isOutside(normalizePath(path, root.replaceAll("\\", "/"))));
}
