import type { Layout, LayoutEntry } from "../../base/files/layout.ts";
import { isOutside, normalizePath } from "../../base/files/paths.ts";

/** Other prompt files than the project has. They go in the workspaces only. */
export interface Revision {
  /** What each file holds instead, by its path in the project. Nothing takes the file out. */
  edits: ReadonlyMap<string, LayoutEntry | undefined>;
  /** The whole prompt on each runtime, by name, where it may have files that the project lacks. */
  prompts?: ReadonlyMap<string, Layout>;
}

/** A layout with the edits made, wherever it has those files. The layout of a `fixture` also gains the new ones. */
export function revised(layout: Layout, revision: Revision | undefined, fixture?: string): Layout {
  if (!revision) return layout;
  const result = new Map(layout);
  for (const [path, entry] of layout) {
    const { origin = path } = entry;
    const edit = revision.edits.get(origin);
    if (edit) result.set(path, { ...edit, origin, tracked: entry.tracked });
    else if (revision.edits.has(origin)) result.delete(path);
  }
  if (fixture === undefined) return result;
  for (const [file, edit] of revision.prompts ? revision.edits : []) {
    const path = normalizePath(`/project/${fixture}`, `/project/${file}`);
    if (edit && !isOutside(path) && !result.has(path)) result.set(path, edit);
  }
  return result;
}
