import { posix } from "node:path";
import { parseOptions } from "./options.ts";
import { findActions } from "./wrappers.ts";

/** What a program does to files, by its arguments as typed. */
export interface FileUse {
  reads?: string[];
  /** Files, or globs of files, that it gives a sign of reading. */
  mayRead?: string[];
  writes?: string[];
  /** Files that it is known to have made anew. */
  creates?: string[];
  /** Whether it edits those files in place, and so may leave them as they were. */
  rewrites?: boolean;
  deletes?: string[];
  /** Files that cease to be here but live on under another name. */
  moves?: string[];
  /** Folders that it makes, or removes while they are empty. */
  folders?: string[];
  /** Whether it is a program we know nothing about, which may change any file. */
  opaque?: boolean;
}

export type Reader = (args: string[]) => FileUse;

export const search: Reader = (args) => {
  const options = parseOptions(args, "e f m A B C g t T regexp file glob type max-count include exclude exclude-dir");
  const reads = options.operands.slice(options.has("e", "f", "regexp", "file", "files") ? 0 : 1);
  const names = options.values("include", "g", "glob").filter((name) => !name.startsWith("!"));
  return { reads, mayRead: namedUnder(reads, names), opaque: options.has("pre", "pager", "hostname-bin") };
};

export function copy(args: string[]): { sources: string[]; targets: string[] } {
  const options = parseOptions(args, "t m o g S target-directory");
  const [folder] = options.values("t", "target-directory");
  const sources = folder === undefined ? options.operands.slice(0, -1) : options.operands;
  const target = folder ?? options.operands.at(-1);
  if (target === undefined) return { sources, targets: [] };
  const intoFolder = folder !== undefined || sources.length > 1 || /(^|\/)\.{0,2}$/.test(target);
  return { sources, targets: intoFolder ? sources.map((source) => `${target}/${posix.basename(source)}`) : [target] };
}

export const copies: Reader = (args) => {
  const { sources, targets } = copy(args);
  return { reads: sources, writes: targets };
};

export const moves: Reader = (args) => {
  const { sources, targets } = copy(args);
  return { moves: sources, writes: targets };
};

export const deletes: Reader = (args) => ({ deletes: parseOptions(args).operands });

export const find: Reader = (args) => ({
  writes: args.filter((_, index) => /^-f(?:print[0f]?|ls)$/.test(args[index - 1] ?? "")),
  deletes: args.includes("-delete") ? foundBy(args) : [],
  mayRead: findActions(["find", ...args]).length > 0 ? foundBy(args) : [],
});

/** Globs that cover what `find` lists. */
export function foundBy(args: string[]): string[] {
  const firstTest = args.findIndex((arg) => /^[-(!]/.test(arg));
  const skips = (index: number): boolean => args[index] === "-prune" && /^-or?$/.test(args[index + 1] ?? "");
  const names = args.filter(
    (_, index) =>
      /^-i?name$/.test(args[index - 1] ?? "") && !/^(?:!|-not)$/.test(args[index - 2] ?? "") && !skips(index + 1),
  );
  // Each `-o` starts a branch, and one that tests no name may find anything.
  const branches = 1 + args.filter((arg, index) => /^-or?$/.test(arg) && !skips(index - 1)).length;
  return namedUnder(firstTest < 0 ? args : args.slice(0, firstTest), names.length >= branches ? names : ["*"]);
}

export function namedUnder(folders: string[], names: string[]): string[] {
  return (folders.length > 0 ? folders : ["."]).flatMap((folder) => names.map((name) => `${folder}/**/${name}`));
}

export function looksLikePath(word: string): boolean {
  return /^[^\s:]+$/.test(word) && /[./]/.test(word);
}
