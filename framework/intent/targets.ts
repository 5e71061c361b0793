import { lstatSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { normalizePath } from "../files/paths.ts";
import { realPathIn } from "../files/real-path.ts";
import { type Attempt, type Change, type Effects, isGlob, type Operation } from "../timeline/operations.ts";
import { textInput } from "../timeline/timeline.ts";
import { ORCHESTRATION } from "./folder.ts";

/** The tools that change the files they name, and so take `intent_id` and `mutation_class`. */
export const FILE_TOOLS: ReadonlySet<string> = new Set(["write", "edit", "apply_patch"]);
export const GATED_TOOLS: ReadonlySet<string> = new Set([...FILE_TOOLS, "bash"]);

const COPIERS = ["cp", "mv", "ln", "install", "rsync", "git"];

/** `directory` is where the agent works; `root` holds `.orchestration`, and paths are told from there. */
export interface Place {
  root: string;
  directory: string;
}

/** The files that a call is about to change, as far as it names them: links followed, folders and globs opened. */
export function targetsOf(call: Attempt, { operations }: Effects, { root, directory }: Place): string[] {
  const typed = textInput(call, "filePath") ?? "";
  const files =
    // OpenCode hands an absolute path to the system untidied, and there `link/..` is the parent of the link's target.
    (call.tool === "write" || call.tool === "edit") && isAbsolute(typed)
      ? [
          realPathIn(
            root,
            typed.split(/(?<=[\\/])\.\.[\\/]/).reduce((at, rest) => join(dirname(real(at)), rest)),
          ),
        ]
      : operations.flatMap((operation) =>
          operation.changes.flatMap((change) => {
            if (change.path.startsWith("~")) return change.path;
            const named = operation.command ? expand(change, operation, directory) : [resolve(directory, change.path)];
            return named.map((file) => (change.kind === "write" ? realPathIn(root, file) : placeOf(root, file)));
          }),
        );
  // `.orchestration` may itself be a link.
  const folder = `${realPathIn(root, ORCHESTRATION)}/`;
  const respelled = files.map((path) =>
    path.startsWith(folder) ? `${ORCHESTRATION}/${path.slice(folder.length)}` : path,
  );
  return [...new Set(respelled)].filter((path) => !path.startsWith("/dev/"));
}

/** Where a file is, without following it if it is a link: removing a link leaves its target alone. */
export function placeOf(root: string, file: string): string {
  return normalizePath(real(root), join(real(dirname(file)), basename(file)));
}

function real(path: string): string {
  return resolve("/", realPathIn("/", path));
}

function expand({ path, kind }: Change, operation: Operation, directory: string): string[] {
  const find = (pattern: string, cwd: string): string[] =>
    globSync(pattern, {
      cwd,
      dot: pattern === "**",
      absolute: true,
      onlyFiles: false,
      expandDirectories: false,
      followSymbolicLinks: false,
    }).map((found) => resolve(found));
  const matches = (each: string): string[] => (isGlob(each) ? find(each, directory) : [resolve(directory, each)]);
  const { command, reads, changes } = operation;
  const sources = COPIERS.includes(command?.program ?? "")
    ? [...reads, ...changes.flatMap((change) => (change.kind === "move" ? change.path : []))].flatMap(matches)
    : [];
  // What a file copied into a folder will be called. The glob of `cp *.md docs/` stands for the sources' names.
  const into = (folder: string): string[] => sources.map((source) => join(folder, basename(source)));
  if (kind === "write" && isGlob(basename(path)) && sources.length > 0) return into(resolve(directory, dirname(path)));
  return matches(path).flatMap((file) => {
    if (kind === "write") return isFolder(file, statSync) ? into(file) : file;
    return isFolder(file, lstatSync) ? find("**", file).filter((each) => !isFolder(each, lstatSync)) : file;
  });
}

function isFolder(file: string, stat: typeof statSync): boolean {
  try {
    return stat(file).isDirectory();
  } catch {
    return false;
  }
}
