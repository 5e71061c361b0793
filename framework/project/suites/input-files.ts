// The files that a case brings into its workspace.
import { realpathSync, statSync } from "node:fs";
import { posix, resolve } from "node:path";
import { type LayoutEntry, readTree, staysInWorkspace } from "../../base/files/layout.ts";
import { isOutside, normalizePath } from "../../base/files/paths.ts";
import { isCaseFolder, isSavedResult, isSuiteFile } from "./suite-files.ts";
import { exists, type Suite } from "./translation.ts";

/** A file or folder of the project, looked for from each base and laid at `place`. Nothing where there is none. */
export function readInput(
  suite: Suite,
  written: string,
  bases: string[],
  place: string,
): [string, LayoutEntry][] | undefined {
  const { root } = suite.project;
  const origin = bases
    .map((base) => normalizePath(root, written, base))
    .find((path) => exists(suite, path) && !isOutside(normalizePath(root, realpathSync(resolve(root, path)))));
  if (origin === undefined) return undefined;
  const source = resolve(root, origin);
  const givesAnswers = (path: string): boolean => isSuiteFile(root, path) || isCaseFolder(path);
  if (statSync(source).isFile()) return givesAnswers(source) ? [] : [[place, { origin, copyOf: realpathSync(source) }]];
  // A case may be about saved results, and then it names them.
  const hidesResults = !isSavedResult(root, origin);
  const leavesOut = (path: string): boolean =>
    givesAnswers(path) || (hidesResults && isSavedResult(root, normalizePath(root, path)));
  return [...readTree(source, place, { root, skip: [".git", ".conduct"], leavesOut, confinedTo: root })];
}

/** Where the agent will look for an input: at the longest end of its path that the prompt spells, else at all of it. */
export function placeOfInput(written: string, prompt: string): string {
  const parts = posix
    .normalize(written)
    .split("/")
    .filter((part) => !["", ".", ".."].includes(part));
  const ends = parts.map((_, index) => parts.slice(index).join("/")).filter(staysInWorkspace);
  const words = prompt.split(/[\s`'"(),;:<>[\]@]+/).map((word) => word.replace(/^\.\/|[/.?!]+$/g, ""));
  // A folder's bare name, such as `app`, may be just a word of the prompt.
  return ends.find((end) => /[/.]/.test(end) && words.includes(end)) ?? ends[0] ?? ".";
}
