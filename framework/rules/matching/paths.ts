import { isListed } from "../../base/files/globs.ts";
import { ignoresCase, withoutPrivate } from "../../base/files/paths.ts";
import { listOf } from "../../base/text/lists.ts";
import type { Operation } from "../../record/operation.ts";
import { isGlob } from "../../record/shell/globs.ts";
import { lookUp, type Timeline } from "../../record/timeline.ts";

export type Touching = Pick<Operation, "reads" | "changes">;

export interface PathOptions {
  /** Only the place that a path really leads to counts, so that a link cannot carry a change into a listed folder. */
  onlyRealPaths?: boolean;
}

/** Whether a path, or the place it really leads, falls under any of the globs. */
export function matchesPath(
  globs: string | string[] | undefined,
  path: string,
  timeline: Timeline,
  { onlyRealPaths }: PathOptions = {},
): boolean {
  const real = realPathOf(path, timeline);
  // A shell glob such as `.env*` reaches the file that is left when its wildcards match nothing.
  const spellings = new Set(onlyRealPaths ? [real] : [path, real, ...(isGlob(path) ? [path.replaceAll("*", "")] : [])]);
  const fold = (text: string): string => (ignoresCase(timeline.root) ? text.toLowerCase() : text);
  const wanted = listOf(globs).map((glob) => fold(withoutPrivate(glob)));
  return [...spellings].some((each) => each !== "" && isListed(fold(each), wanted));
}

const spellingsByTimeline = new WeakMap<Timeline, Map<string, string>>();

/** The one name of the file that a path leads to. Where letter case is ignored, the first spelling asked for stands. */
export function realPathOf(path: string, timeline: Timeline): string {
  const real = lookUp(timeline.disk.realPaths, path) ?? path;
  if (!ignoresCase(timeline.root)) return real;
  const spellings = spellingsByTimeline.get(timeline) ?? new Map<string, string>();
  spellingsByTimeline.set(timeline, spellings);
  const key = real.toLowerCase();
  if (!spellings.has(key)) spellings.set(key, real);
  return spellings.get(key) ?? real;
}

export function changedPaths({ changes }: Touching): string[] {
  return changes.map(({ path }) => path);
}

export function touchedPaths(operation: Touching): string[] {
  return [...operation.reads, ...changedPaths(operation)];
}
