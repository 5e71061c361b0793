// Installed dependencies name the folder that they were installed in. Left so, `pip install` would change the user's.
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { repositoryOf } from "../base/files/git.ts";
import type { Layout } from "../base/files/layout.ts";
import { isWithin, normalizePath } from "../base/files/paths.ts";
import { SEARCH_PATHS } from "../base/system/variables.ts";
import type { Installed } from "../project/installed.ts";

/** The installed files, with launchers and editable installs that lead into `repository`. */
export function relocatedFiles({ top, layout }: Installed, repository: string): Layout {
  const relocate = (content: Buffer): Buffer => {
    const [first, ...rest] = content.toString().split(top);
    // Another folder's name may only begin like ours.
    return Buffer.from(first + rest.map((after) => (/^[\w.-]/.test(after) ? top : repository) + after).join(""));
  };
  return new Map(
    [...layout].map(([path, entry]) => [
      path,
      "content" in entry ? { ...entry, content: relocate(entry.content) } : entry,
    ]),
  );
}

/** The folder of the user's own work. A repository of dotfiles is none, since it holds the user's tools. */
export function checkoutOf(root: string): string | undefined {
  return [repositoryOf(root), root].find((folder) => folder && folder !== "/" && !isWithin(homedir(), folder));
}

/**
 * Variables in which no search path leads into the checkout of the project at `root`, as `npx` and an active virtual
 * environment leave them. Such an entry leads into `copy` instead, or is dropped where a trial has no copy.
 */
export function outOfCheckout(variables: Record<string, string>, root: string, copy?: string): Record<string, string> {
  const top = checkoutOf(root);
  const relocate = (entry: string): string[] => {
    const spellings = isAbsolute(entry) ? [resolve(entry), existsSync(entry) ? realpathSync(entry) : entry] : [];
    const inside = top && spellings.find((path) => isWithin(path, top));
    if (!inside) return [entry];
    return copy ? [join(copy, normalizePath(top, inside))] : [];
  };
  const entries = Object.entries(variables).flatMap(([name, value]) => {
    if (!SEARCH_PATHS.includes(name)) return [[name, value]];
    const folders = value.split(delimiter).flatMap(relocate);
    return folders.length > 0 ? [[name, folders.join(delimiter)]] : [];
  });
  return Object.fromEntries(entries);
}
