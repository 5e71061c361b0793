import { existsSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { normalizePath } from "./paths.ts";

const MAX_LINKS = 40;

/** Where a path really leads, normalized against `root`. The file need not exist, nor a link's target. */
export function realPathIn(root: string, path: string): string {
  return normalizePath(follow(root, 0), follow(resolve(root, path), 0));
}

function follow(path: string, links: number): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path) return path;
    const place = join(follow(dirname(path), links), basename(path));
    const target = links < MAX_LINKS ? linkTarget(place) : undefined;
    return target === undefined ? place : follow(resolve(dirname(place), target), links + 1);
  }
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** A link to a folder is one too. */
export function isFolder(...parts: string[]): boolean {
  const path = resolve(...parts);
  return existsSync(path) && statSync(path).isDirectory();
}
