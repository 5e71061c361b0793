import { lstatSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { isOutside, normalizePath } from "../base/files/paths.ts";
import { realPathIn } from "../base/files/real-path.ts";
import { withinCheckout, worktreesOf } from "../base/files/worktrees.ts";
import { listOf } from "../base/text/lists.ts";
import type { Attempt, Effects } from "../record/effects.ts";
import type { Change, Operation } from "../record/operation.ts";
import { isGlob } from "../record/shell/globs.ts";
import { isShellsTemporary } from "../record/shell/temporary.ts";
import { isUnknown } from "../record/shell/words.ts";
import { subjectOf, toolOf } from "../record/tools.ts";
import { LEDGER_FILE, ORCHESTRATION } from "./folder.ts";
import { type GitCommand, gitCommandOf, restoringOf } from "./git/commands.ts";
import { Repository } from "./git/repository.ts";
import { isProtected } from "./scope.ts";

const COPIERS = ["cp", "mv", "ln", "install", "rsync"];

/** `directory` is where the agent works; `root` holds `.orchestration`, and results are relative to it. */
export interface TargetPlace {
  root: string;
  directory: string;
  repository: Repository;
}

export function placeAt(root: string, directory: string = root, observer?: NodeJS.ProcessEnv): TargetPlace {
  return { root: resolve(root), directory: resolve(directory), repository: new Repository(root, observer) };
}

/** The files that a call is about to change, as far as it names them: links followed, folders and globs opened. */
export function targetsOf(call: Attempt, { operations }: Pick<Effects, "operations">, place: TargetPlace): string[] {
  const { root } = place;
  const { changes } = toolOf(call.tool);
  const typed = changes === "whole" || changes === "part" ? (subjectOf(call) ?? "") : "";
  const files = isAbsolute(typed)
    ? [realPathIn(root, climbed(typed))]
    : operations.flatMap(
        (operation) =>
          filesOfGit(operation, place) ?? operation.changes.flatMap((change) => filesOf(change, operation, place)),
      );
  // `.orchestration` may itself be a link.
  const folder = `${realPathIn(root, ORCHESTRATION)}/`;
  const respelled = files.map((path) =>
    path.startsWith(folder) ? `${ORCHESTRATION}/${path.slice(folder.length)}` : path,
  );
  return [...new Set(respelled)].filter((path) => !path.startsWith("/dev/"));
}

/** Names files as scopes do: from the checkout that holds them. `added` are worktrees that are not on disk yet. */
export function namerAt(root: string, added: string[] = []): (path: string) => string {
  const checkouts = [...worktreesOf(root).map(({ folder }) => folder), ...added];
  return (path) => withinCheckout(path, checkouts);
}

/** Where a file is, without following it if it is a link: removing a link leaves its target alone. */
export function placeOf(root: string, file: string): string {
  return normalizePath(real(root), join(real(dirname(file)), basename(file)));
}

function real(path: string): string {
  return resolve("/", realPathIn("/", path));
}

/** OpenCode hands an absolute path to the system untidied, and there `link/..` is the parent of the link's target. */
function climbed(path: string): string {
  return path.split(/(?<=[\\/])\.\.[\\/]/).reduce((reached, rest) => join(dirname(real(reached)), rest));
}

/** Git knows which files its `restore`, `checkout --` or `clean` would really change. */
function filesOfGit(operation: Operation, { root, directory, repository }: TargetPlace): string[] | undefined {
  const command = gitCommandOf(operation);
  const args = command && !command.writesFile && listingFor(command, repository);
  const named = operation.changes.map(({ path }) => placeOf(root, resolve(directory, path)));
  if (!args || isUnknown(command.folder) || named.some((path) => isProtected(path) || isOutside(path)))
    return undefined;
  const folder = resolve(directory, command.folder);
  const top = resolve(root, "../".repeat(repository.prefix.split("/").length - 1));
  const listed = repository.pathsNow(args, folder)?.filter((path) => !path.endsWith("/"));
  const files = listed?.map((path) => placeOf(root, join(top, path)));
  // The ledger is out of git's way while the command runs.
  return files?.filter((path) => path !== LEDGER_FILE);
}

function listingFor(command: GitCommand, repository: Repository): string[] | undefined {
  const { subcommand, options } = command;
  const restoring = restoringOf(command, (word) => repository.isRevision(word));
  if (restoring && !restoring.source?.startsWith("-")) {
    const flags = ["-z", "--name-only", "--no-renames", "--no-relative", "--ignore-submodules"];
    return ["diff", ...flags, ...listOf(restoring.source), "--", ...restoring.paths];
  }
  if (subcommand !== "clean" || options.has("n", "dry-run")) return undefined;
  // Without -d or a path, `git clean` enters no untracked folder.
  const whole = options.has("d") || options.operands.length > 0 ? [] : ["--directory"];
  const kept = options.values("e", "exclude").map((pattern) => `--exclude=${pattern}`);
  const ignored = options.has("x") ? [] : ["--exclude-standard", ...(options.has("X") ? ["--ignored"] : [])];
  return ["ls-files", "-z", "--full-name", "--others", ...ignored, ...kept, ...whole, "--", ...options.operands];
}

function filesOf(change: Change, operation: Operation, { root, directory }: TargetPlace): string[] {
  if (isShellsTemporary(change.path)) return [];
  if (/^~(?:\/|$)/.test(change.path)) return [change.path];
  const locate = (file: string): string => (change.kind === "write" ? realPathIn(root, file) : placeOf(root, file));
  const named = locate(resolve(directory, change.path));
  // No scope reaches outside the project, so a folder there, which may be `/`, is not searched.
  return operation.command && !isOutside(named) ? expand(change, operation, directory).map(locate) : [named];
}

function expand({ path, kind }: Change, { command, reads, changes }: Operation, directory: string): string[] {
  const matches = (each: string): string[] => (isGlob(each) ? find(each, directory) : [resolve(directory, each)]);
  const moved = changes.flatMap((change) => (change.kind === "move" ? change.path : []));
  if (kind === "write" && (moved.length > 0 || COPIERS.includes(command?.program ?? ""))) {
    const into = (folder: string): string[] =>
      [...reads, ...moved].flatMap(matches).map((source) => join(folder, basename(source)));
    // The target of `cp *.md docs/` is spelled `docs/*.md`: the glob stands for the sources' names.
    if (isGlob(basename(path))) return into(resolve(directory, dirname(path)));
    return matches(path).flatMap((file) => (isFolder(file, statSync) ? into(file) : file));
  }
  return matches(path).flatMap((file) =>
    isFolder(file, lstatSync) ? find("**", file).filter((each) => !isFolder(each, lstatSync)) : file,
  );
}

function find(pattern: string, cwd: string): string[] {
  const options = { cwd, onlyFiles: false, expandDirectories: false, followSymbolicLinks: false };
  // The shell's own globs pass over dot files.
  return globSync(pattern, { ...options, dot: pattern === "**" }).map((found) => resolve(cwd, found));
}

function isFolder(file: string, stat: typeof statSync): boolean {
  try {
    return stat(file).isDirectory();
  } catch {
    return false;
  }
}
