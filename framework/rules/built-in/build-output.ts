// Folders such as dist/ and build/. A build fills them in most projects, but some teams keep their own files there.
import { isOutside } from "../../base/files/paths.ts";
import { remembered } from "../../base/text/remember.ts";
import type { Operation } from "../../record/operation.ts";
import type { Action, Task } from "../../record/outline.ts";
import { isByProduct } from "../../record/shell/by-products.ts";
import { purposesOf } from "../../record/shell/purposes.ts";

const FOLDER = /^(.*?\/)??(dist|_?build|target|out|coverage|generated)(?=\/|$)/;
/** Under these, `build` or `target` is the name of a module. */
const SOURCES = /(?:^|\/)(?:src|lib|internal|pkg|cmd|models|controllers|views|_*fixtures_*|testdata)\//;
/** What a team keeps in build/ is mostly scripts and settings. */
const HAND_WRITTEN = /(?:^|\/)build\/(?:[^/]*\.(?:sh|ps1|py|ya?ml|md|plist|config\.\w+)|Dockerfile[^/]*)$/;
const BUILD_TOOLS = /^(?:mvn|gradle)w?$/;

export const COMPILED = /\.(?:exe|o)$/;

/** The folder, named like a build's, that a path is or lies in. */
export function outputFolderOf(path: string): string | undefined {
  const [folder, parent = "", name = ""] = FOLDER.exec(path) ?? [];
  if (HAND_WRITTEN.test(path)) return undefined;
  return SOURCES.test(parent) && name !== "dist" && name !== "generated" ? undefined : folder;
}

export function builds({ command, opaque, ran }: Operation): boolean {
  if (!command || !opaque || ran === false || command.args.includes("--noEmit")) return false;
  const { program, args } = command;
  const isAsked = args.slice(0, 2).some((arg) => /^build\b/.test(arg));
  return isAsked || BUILD_TOOLS.test(program) || purposesOf(command).includes("build");
}

/**
 * Whether deleting a whole such folder plainly clears a build, though none has run yet: the task builds it again, the
 * same command removes caches, or it is Maven's or Cargo's.
 */
export function clearsBuild(path: string, folder: string, { operations, within }: Action): boolean {
  if (isOutside(path) || ![folder, `${folder}/*`].includes(path) || /(?:^|\/)(?:out|generated)$/.test(folder))
    return false;
  const removesCaches = ({ changes }: Operation): boolean =>
    changes.some((each) => each.path === path) && changes.some((each) => isByProduct(each.path));
  return folder.endsWith("target") || operations.some(removesCaches) || buildsIn(within.task);
}

const buildsIn = remembered(({ actions }: Task) => actions.some(({ operations }) => operations.some(builds)));
