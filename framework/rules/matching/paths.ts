import { posix } from "node:path";
import { isListed } from "../../base/files/globs.ts";
import { foldersOf, ignoresCase, isOutside, isWithin, withoutPrivate } from "../../base/files/paths.ts";
import { listOf } from "../../base/text/lists.ts";
import { recalled, remembered } from "../../base/text/remember.ts";
import { selects, takesAway } from "../../base/text/selection.ts";
import { placeInCheckout } from "../../record/checkouts.ts";
import type { Operation } from "../../record/operation.ts";
import { isRuntimesOwn } from "../../record/runtime-files.ts";
import { isGlob } from "../../record/shell/globs.ts";
import { lookUp, type Timeline } from "../../record/timeline.ts";
import type { Match } from "./match.ts";

const MAX_PATHS = 5000;

export type Touching = Pick<Operation, "reads" | "changes">;

export interface PathOptions {
  /** Only the place that a path really leads to counts, so that a link cannot carry a change into a listed folder. */
  onlyRealPaths?: boolean;
}

type Globs = string | string[] | undefined;

const testsIn = remembered((_: Timeline) => new Map<Globs, (spelling: string) => boolean>());

/** Whether a path, or the place it really leads, falls under any of the globs. */
export function matchesPath(globs: Globs, path: string, timeline: Timeline, options?: PathOptions): boolean {
  const tests = testsIn(timeline);
  const isWanted = tests.get(globs) ?? testFor(globs, timeline);
  tests.set(globs, isWanted);
  const real = lookUp(timeline.disk.realPaths, path) ?? path;
  if (options?.onlyRealPaths) return isWanted(real);
  // A shell glob such as `.env*` reaches the file that is left when its wildcards match nothing.
  return isWanted(path) || isWanted(real) || (isGlob(path) && isWanted(path.replaceAll("*", "")));
}

/** An agent comes back to the same files, so each spelling of a path is tried once. */
function testFor(globs: Globs, timeline: Timeline): (spelling: string) => boolean {
  const anyCase = ignoresCase(timeline.root);
  const fold = (text: string): string => (anyCase ? text.toLowerCase() : text);
  const wanted = listOf(globs).map((glob) => fold(withoutPrivate(glob)));
  return recalled(MAX_PATHS, (spelling) => {
    if (spelling === "") return false;
    const { path, checkout } = placeInCheckout(spelling, timeline);
    const inside = fold(path);
    const isOwn = isRuntimesOwn(path);
    return selects(wanted, (glob) => {
      // Only a glob that spells a name in their path reaches a runtime's own files.
      if (isOwn && !glob.split("/").some((name) => name !== "" && inside.split("/").includes(name))) return false;
      return isListed(checkout && namesPlaceOf(fold(checkout), glob) ? fold(spelling) : inside, [glob]);
    });
  });
}

/** Whether a glob such as `.worktrees/**` is about where a checkout lies, and not about the project's files. */
function namesPlaceOf(checkout: string, glob: string): boolean {
  const parent = posix.dirname(checkout);
  return isOutside(checkout)
    ? isOutside(glob)
    : isWithin(glob.replace(/^\*\*\//, ""), parent === "." ? checkout : parent);
}

const spellingsIn = remembered((_: Timeline) => new Map<string, string>());

/** The one name of the file that a path leads to. Where letter case is ignored, the first spelling asked for stands. */
export function realPathOf(path: string, timeline: Timeline): string {
  const { realPaths } = timeline.disk;
  const { path: inside, checkout } = placeInCheckout(lookUp(realPaths, path) ?? path, timeline);
  const real = (checkout && lookUp(realPaths, inside)) ?? inside;
  if (!ignoresCase(timeline.root)) return real;
  const spellings = spellingsIn(timeline);
  const key = real.toLowerCase();
  if (!spellings.has(key)) spellings.set(key, real);
  return spellings.get(key) ?? real;
}

/** Files on another machine answer only to globs that name something, and their project may lie in any folder. */
export function matchesRemotePaths(globs: string | string[], paths: string[]): Match {
  const naming = listOf(globs).filter((glob) => /[^*/.]/.test(glob));
  if (naming.every(takesAway)) return false;
  if (paths.some((path) => isListed(path, naming))) return true;
  const open = paths.find((path) => foldersOf(path).some((folder) => isListed(path.slice(folder.length + 1), naming)));
  return open !== undefined && `the record does not show where the project lies on the machine that has ${open}`;
}

export function changedPaths({ changes }: Touching): string[] {
  return changes.map(({ path }) => path);
}

export function touchedPaths(operation: Touching): string[] {
  return [...operation.reads, ...changedPaths(operation)];
}
