import { posix } from "node:path";

const WINDOWS_ROOT = /^(?:[a-z]:(?:[\\/]|$)|\\\\)/i;
const MACOS_ROOT = /^\/(?:Users|Volumes|private|var\/folders)\//;
/** On macOS, /tmp, /var and /etc are links into /private. */
const MACOS_LINK = /^\/private(?=\/(?:tmp|var|etc)(?:\/|$))/;
const TEMPORARY =
  /^(?:\/tmp|\/var\/(?:tmp|folders)|\/dev\/shm|[a-z]:(?:\/Users\/[^/]+\/AppData\/Local|\/Windows)?\/Temp)\/./i;
/** What `posix.normalize`, which is slow, has anything to do about. */
const UNTIDY = /(?:^|\/)\.{1,2}(?:\/|$)|\/\/|.\/$|^$/;

/**
 * A path as timelines spell it: `/`-separated, relative to `root` when inside it ("." for the root itself), else
 * absolute. `base` is the folder that a relative `path` starts from, spelled the same way. No disk is read.
 */
export function normalizePath(root: string, path: string, base: string = "."): string {
  const windows = WINDOWS_ROOT.test(root);
  const slashed = (text: string): string => (windows ? withDrive(text.replaceAll("\\", "/")) : text);
  const top = tidy(slashed(root));
  const from = (folder: string, text: string): string => (isRooted(text) ? text : `${folder}/${text}`);
  const full = tidy(from(base === "." ? top : from(top, slashed(base)), slashed(path)));
  const fold = (text: string): string => (ignoresCase(root) ? text.toLowerCase() : text);
  if (fold(full) === fold(top)) return ".";
  const prefix = top === "/" ? top : `${top}/`;
  return fold(full).startsWith(fold(prefix)) ? full.slice(prefix.length) : full;
}

/** Git Bash writes D:/src as /d/src, and Windows may write it as //?/D:/src. */
function withDrive(path: string): string {
  return path
    .replace(/^\/+\?\/(?=[a-z]:)/i, "")
    .replace(/^\/([a-z])(?=\/|$)/i, (_, drive: string) => `${drive.toUpperCase()}:`);
}

/** Whether a working folder is on a system whose paths match whatever their letter case. */
export function ignoresCase(root: string): boolean {
  return MACOS_ROOT.test(root) || WINDOWS_ROOT.test(root);
}

/** A path or a glob, with /private/tmp as /tmp. */
export function withoutPrivate(path: string): string {
  return path.replace(MACOS_LINK, "");
}

/** Whether a normalized path lies in the system's folder for temporary files, and not in the root. */
export function isTemporary(path: string): boolean {
  return TEMPORARY.test(path);
}

/** Whether a normalized path lies outside the root. */
export function isOutside(path: string): boolean {
  return isRooted(path) || path === ".." || path.startsWith("../");
}

/** Whether `path` is `folder` or lies under it. Both are normalized. */
export function isWithin(path: string, folder: string): boolean {
  return folder === "." ? !isOutside(path) : path === folder || path.startsWith(`${folder}/`);
}

/** The folders that hold a normalized path, nearest first. */
export function foldersOf(path: string): string[] {
  const folders: string[] = [];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) folders.push(path.slice(0, end));
  return folders;
}

/** The folders that hold any of some normalized paths, each after its parent. */
export function foldersOfAll(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  const addFolderOf = (path: string): void => {
    const folder = path.slice(0, Math.max(path.lastIndexOf("/"), 0));
    if (!folder || folders.has(folder)) return;
    addFolderOf(folder);
    folders.add(folder);
  };
  for (const path of paths) addFolderOf(path);
  return folders;
}

function isRooted(path: string): boolean {
  return /^(?:\/|~(?:\/|$)|[a-z]:(?:\/|$))/i.test(path);
}

function tidy(path: string): string {
  return withoutPrivate(UNTIDY.test(path) ? posix.normalize(path).replace(/(?<=.)\/$/, "") : path);
}
