import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, posix, relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../input/problem.ts";
import { foldersOf, isOutside, normalizePath } from "./paths.ts";

const MAX_FILES = 200_000;
const MAX_HOPS = 40;

/**
 * One file of a workspace. `origin` is the project's file that it comes from. One that is `tracked` is committed in the
 * workspace even where an ignore file names it.
 */
export type LayoutEntry = { origin?: string; tracked?: boolean } & (
  | { content: Buffer; executable?: boolean }
  /** Copied when needed, so that a large fixture is never held in memory. */
  | { copyOf: string }
  | { link: string }
);

/** The files of a workspace, by path. In a package of a larger repository, those above it begin with `../`. */
export type Layout = ReadonlyMap<string, LayoutEntry>;

export interface TreeOptions {
  /** The project's folder, against which origins are named. */
  root: string;
  /** Names of files and folders to leave out, at any depth. */
  skip: string[];
  /** Whether to leave out a file or folder, by where it really lies and its path in the tree. A link's target is asked about too. */
  leavesOut?(file: string, path: string): boolean;
  /** For a fixture: the folder that no link may lead out of. Dangling links are then kept. */
  confinedTo?: string;
}

/**
 * A folder's files, to be laid at `place`. A link that stays inside the folder is kept as a link. Any other is
 * replaced by what it leads to, so that nothing written in a workspace can reach the user's files.
 */
export function readTree(folder: string, place: string, options: TreeOptions): Map<string, LayoutEntry> {
  const { root, skip, leavesOut, confinedTo } = options;
  const layout = new Map<string, LayoutEntry>();
  const top = realpathSync(folder);
  const add = (path: string, ancestors: string[]): void => {
    const source = join(top, path);
    const origin = normalizePath(root, join(folder, path));
    const key = normalizePath("/", path, place);
    const parent = ancestors.at(-1);
    const file = parent && join(parent, basename(path));
    if (file && leavesOut?.(file, path)) return;
    if (!existsSync(source)) {
      if (confinedTo) layout.set(key, { origin, link: readlinkSync(source) });
      return;
    }
    const real = realpathSync(source);
    if (confinedTo && isOutside(normalizePath(confinedTo, real)))
      throw new InputError(`${origin} is a link that leads out of the project`);
    if (file && real !== file && leavesOut?.(real, path)) return;
    const direct = parent === dirname(source);
    if (real !== source && direct && !isOutside(normalizePath(top, real)) && lstatSync(source).isSymbolicLink()) {
      layout.set(key, { origin, link: relative(dirname(source), real) || "." });
    } else if (statSync(real).isFile()) {
      layout.set(key, { origin, copyOf: real });
      checkSize(folder, layout.size);
    } else if (statSync(real).isDirectory() && !ancestors.includes(real)) {
      for (const name of readdirSync(real).sort())
        if (!skip.includes(name)) add(join(path, name), [...ancestors, real]);
    }
  };
  add(".", []);
  return layout;
}

export function checkSize(folder: string, files: number, limit: number = MAX_FILES): void {
  if (files > limit) throw new InputError(`${folder} has more than the limit of ${limit} files`);
}

/** The same layout with every file's content read now, so that an edit during a run cannot reach later trials. */
export function frozen(layout: Layout): Map<string, LayoutEntry> {
  const freeze = (entry: LayoutEntry): LayoutEntry =>
    "copyOf" in entry
      ? {
          origin: entry.origin,
          content: readFileSync(entry.copyOf),
          executable: (statSync(entry.copyOf).mode & 0o100) !== 0,
        }
      : entry;
  return new Map([...layout].map(([path, entry]) => [path, freeze(entry)]));
}

/** Layouts laid over one another, the last on top. */
export function layered(...layouts: Iterable<readonly [string, LayoutEntry]>[]): Map<string, LayoutEntry> {
  const all = new Map<string, LayoutEntry>();
  for (const layout of layouts) for (const [path, entry] of layout) all.set(path, entry);
  return all;
}

export function sameEntry(one: LayoutEntry, other: LayoutEntry | undefined): boolean {
  return one === other || isDeepStrictEqual(one, other);
}

/** The paths at which two layouts differ. */
export function differences(before: Layout, after: Layout): string[] {
  const paths: string[] = [];
  for (const [path, entry] of after) if (!sameEntry(entry, before.get(path))) paths.push(path);
  for (const path of before.keys()) if (!after.has(path)) paths.push(path);
  return paths;
}

export function textEntry(text: string, origin?: string): LayoutEntry {
  return { content: Buffer.from(text), origin };
}

/** The entry that a path leads to, through any links. */
export function entryAt(
  layout: Layout,
  path: string,
  hops: number = 0,
): Exclude<LayoutEntry, { link: string }> | undefined {
  const entry = layout.get(path);
  if (entry && !("link" in entry)) return entry;
  const linked = [path, ...foldersOf(path)].find((holder) => layout.has(holder));
  const link = linked === undefined ? undefined : layout.get(linked);
  if (linked === undefined || !link || !("link" in link) || hops > MAX_HOPS) return undefined;
  return entryAt(layout, normalizePath("/", link.link + path.slice(linked.length), dirname(linked)), hops + 1);
}

export function textAt(layout: Layout, path: string): string | undefined {
  const entry = entryAt(layout, path);
  return entry && new TextDecoder().decode("content" in entry ? entry.content : readFileSync(entry.copyOf));
}

/** Whether a path that a user wrote stays inside a workspace, clear of git's own folder. */
export function staysInWorkspace(path: string): boolean {
  const segments = path.toLowerCase().split(/[\\/]/);
  return (
    !isAbsolute(path) &&
    !isOutside(posix.normalize(path)) &&
    !segments.includes("..") &&
    !segments.includes(".git") &&
    !path.includes("\0")
  );
}
