// Reading a project's set-up from disk. Origins are named against `root`, the project's folder. Where the project is
// a package of a monorepo, the paths of files above it start with ../, in a layout and as origins.

import { spawnSync } from "node:child_process";
import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, posix, relative, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { foldersAbove } from "../base/files/checkout.ts";
import { repositoryOf, splitPaths } from "../base/files/git.ts";
import { GitIgnored } from "../base/files/git-ignored.ts";
import { type Layout, type LayoutEntry, readTree, type TreeOptions } from "../base/files/layout.ts";
import { foldersOf, isOutside, normalizePath } from "../base/files/paths.ts";
import { isFolder } from "../base/files/real-path.ts";

/** What tools leave in a folder, which differs from machine to machine. */
export const NOT_PROMPT = "node_modules .git .DS_Store package-lock.json bun.lock .gitignore __pycache__ .venv".split(
  " ",
);
export const SKILL_FILE = "SKILL.md";
const NEVER_SEARCHED = ["**/node_modules/**", "**/.git/**", "**/.conduct/**"];

/** The top of the git repository that holds a project, else the project's own folder. */
export function topOf(root: string): string {
  return repositoryOf(resolve(root)) ?? resolve(root);
}

/** The folders from a project up to the top of its repository: ".", "..", "../..". */
export function levelsOf(root: string): string[] {
  return [".", ...foldersAbove(topOf(root), resolve(root))];
}

/** These paths in each of some folders, such as those of `levelsOf`. */
export function atEachLevel(levels: string[], paths: string[]): string[] {
  return levels.flatMap((level) => paths.map((path) => posix.join(level, path)));
}

/** The shortest spelling of a workspace's path: in the package `web`, ../web/a.md is a.md. */
export function workspacePath(root: string, ...parts: string[]): string {
  return relative(root, resolve(root, ...parts)) || ".";
}

/** Whether a path of `folder` can be laid. Only the project's own folder has anything above it. */
export function canBeLaid(root: string, folder: string, path: string): boolean {
  return !isOutside(normalizePath(folder === root ? topOf(root) : folder, resolve(folder, path)));
}

/** Those of these files that `folder` has, whatever links lead to them. */
export function filesIn(root: string, folder: string, paths: string[]): Layout {
  const entries = paths.flatMap((path): [string, LayoutEntry][] => {
    const source = resolve(folder, path);
    if (!existsSync(source) || !statSync(source).isFile() || !canBeLaid(root, folder, path)) return [];
    return [[workspacePath(folder, path), { origin: relative(root, source), copyOf: source }]];
  });
  return new Map(entries);
}

/** Those of these files that are links to another file of `folder`, as links, with their targets. Either name is then the same file. */
export function linksAmong(root: string, folder: string, paths: string[]): Layout {
  const top = realpathSync(folder);
  const entries = [...filesIn(root, folder, paths)].flatMap(([path, { origin }]): [string, LayoutEntry][] => {
    const target = relative(top, realpathSync(resolve(folder, path)));
    if (target === path || isOutside(target) || isOutside(path)) return [];
    return [[path, { origin, link: relative(dirname(path), target) }], ...filesIn(root, folder, [target])];
  });
  return new Map(entries);
}

/** A folder's files, to be laid at `place`. One that does not exist has none. */
export function folderIn(root: string, path: string, place: string): Layout {
  const folder = resolve(root, path);
  if (!isFolder(folder)) return new Map();
  const options = { root, skip: NOT_PROMPT, leavesOut: ignoredInSkills(folder) };
  if (!isOutside(place)) return readTree(folder, place, options);
  return new Map(
    Array.from(readTree(folder, ".", options), ([inner, entry]) => {
      const origin = workspacePath(root, place, inner);
      return [origin, { ...entry, origin }];
    }),
  );
}

/** Tells a walk down a folder which files of its skills git ignores. A skill that is ignored whole is still laid. */
export function ignoredInSkills(folder: string): NonNullable<TreeOptions["leavesOut"]> {
  const ignored = new GitIgnored(folder);
  const isSkill = (path: string): boolean => existsSync(join(folder, path, SKILL_FILE));
  return (file, path) =>
    posix.basename(path) !== SKILL_FILE && [...foldersOf(path), "."].some(isSkill) && ignored.has(file);
}

/** The files of `folder` that match some globs, dot files included. */
export function filesMatching(folder: string, globs: string[], ignore: string[] = []): string[] {
  return globSync(globs, { cwd: folder, dot: true, ignore: [...NEVER_SEARCHED, ...ignore] }).sort();
}

/** The files at any depth of `folder` that pass a test, without those that git ignores. */
export function findSetupFiles(folder: string, wanted: (path: string) => boolean): string[] {
  const lists = [
    ["--cached", "--recurse-submodules"],
    ["--others", "--exclude-standard", "--exclude=node_modules", "--exclude=.conduct"],
  ].map((flags) =>
    spawnSync("git", ["ls-files", "-z", ...flags], {
      cwd: folder,
      encoding: "utf8",
      maxBuffer: Number.POSITIVE_INFINITY,
    }),
  );
  const paths = lists.every(({ status }) => status === 0)
    ? lists.flatMap(({ stdout }) => splitPaths(stdout))
    : globSync("**", { cwd: folder, dot: true, followSymbolicLinks: false, ignore: NEVER_SEARCHED });
  return [...new Set(paths.filter(wanted))].filter((path) => existsSync(join(folder, path))).sort();
}

/** The paths of a layout under any of these folders, each with the rest of its path from there. */
export function filesUnder(layout: Layout, folders: string[]): { path: string; rest: string }[] {
  const paths = [...layout.keys()];
  return folders.flatMap((folder) => {
    const start = folder === "." ? "" : `${posix.normalize(folder)}/`;
    return paths
      .filter((path) => path.startsWith(start) && !path.startsWith("../", start.length))
      .map((path) => ({ path, rest: path.slice(start.length) }));
  });
}
