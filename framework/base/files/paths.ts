import { posix } from "node:path";
import { recalled } from "../text/remember.ts";

const WINDOWS_ROOT = /^(?:[a-z]:(?:[\\/]|$)|\\\\|\/[a-z]\/Users\/)/i;
const DRIVE = /^([a-z]):[\\/]/i;
const HOME = /^(?:(?:[a-z]:)?\/Users\/[^/]+|\/home\/[^/]+|\/root)(?=\/)/i;
const MACOS_ROOT = /^\/(?:Users|Volumes|private|var\/folders)\//;
/** On macOS, /tmp, /var and /etc are links into /private. */
const MACOS_LINK = /^\/private(?=\/(?:tmp|var|etc)(?:\/|$))/;
const TEMPORARY =
  /^(?:\/tmp|\/var\/(?:tmp|folders)|\/dev\/shm|[a-z]:(?:\/Users\/[^/]+\/AppData\/Local|\/Windows)?\/Temp)\/./i;
/** What `posix.normalize`, which is slow, has anything to do about. */
const UNTIDY = /(?:^|\/)\.{1,2}(?:\/|$)|\/\/|.\/$|^$/;
const MAX_ROOTS = 100;

/**
 * A path as timelines spell it: `/`-separated, relative to `root` when inside it ("." for the root itself), else
 * absolute. `base` is the folder that a relative `path` starts from, spelled the same way. No disk is read.
 */
export function normalizePath(root: string, path: string, base: string = "."): string {
  const { respell, anyCase, top, prefix, home } = readRoot(root);
  const folder = base === "." ? top : joined(top, respell(base));
  const given = tidy(joined(folder, respell(path)));
  const full = home && given.startsWith("~/") ? home + given.slice(1) : given;
  const compared = anyCase ? `${full}/`.toLowerCase() : `${full}/`;
  if (!compared.startsWith(prefix)) return given;
  return full.slice(prefix.length) || ".";
}

/** `prefix` is how the paths under a root start, in lower case where case is ignored. */
const readRoot = recalled(MAX_ROOTS, (root) => {
  const windows = WINDOWS_ROOT.test(root);
  const anyCase = windows || MACOS_ROOT.test(root);
  const respell = windows ? withDrive : /^\/[a-z]\//.test(root) ? asGitBash : String;
  const top = tidy(respell(root));
  const prefix = top === "/" ? top : `${top}/`;
  return { windows, respell, anyCase, top, prefix: anyCase ? prefix.toLowerCase() : prefix, home: HOME.exec(top)?.[0] };
});

function joined(folder: string, path: string): string {
  return isRooted(path) ? path : `${folder}/${path}`;
}

/** Git Bash writes D:/src as /d/src, Cygwin and WSL put a folder before that, and Windows may write //?/D:/src. */
function withDrive(path: string): string {
  return path
    .replaceAll("\\", "/")
    .replace(/^\/+\?\/(?=[a-z]:)/i, "")
    .replace(/^(?:\/cygdrive|\/mnt)?\/([a-z])(?=\/|$)/i, (_, drive: string) => `${drive.toUpperCase()}:`);
}

/** A root such as /d/src may be Linux's or Git Bash's. A path with a drive shows that it is Git Bash's. */
function asGitBash(path: string): string {
  const drive = DRIVE.exec(path)?.[1];
  return drive ? `/${drive.toLowerCase()}${path.slice(2).replaceAll("\\", "/")}` : path;
}

export function isOnWindows(root: string): boolean {
  return readRoot(root).windows;
}

/** Whether a working folder is on a system whose paths match whatever their letter case. */
export function ignoresCase(root: string): boolean {
  return readRoot(root).anyCase;
}

/** A path or a glob, with /private/tmp as /tmp. */
export function withoutPrivate(path: string): string {
  return path.startsWith("/private") ? path.replace(MACOS_LINK, "") : path;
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
