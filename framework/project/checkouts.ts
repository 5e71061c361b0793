// Where the project lay when a past session ran. The session may have started below its top, or in a worktree.
import { existsSync } from "node:fs";
import { basename, join, posix, relative } from "node:path";
import { repositoryOf } from "../base/files/git.ts";
import { foldersOf, isOutside, isWithin, normalizePath } from "../base/files/paths.ts";
import { realPathIn } from "../base/files/real-path.ts";
import { worktreesOf } from "../base/files/worktrees.ts";
import { callsOf, type Timeline, textInput } from "../record/timeline.ts";

/** The project's checkouts other than the session's working folder, each as a full path. */
export function checkoutsFor(timeline: Timeline, project: string): string[] | undefined {
  const root = normalizePath("/nowhere", timeline.root.replaceAll("\\", "/"));
  if (!isOutside(root)) return undefined;
  const here = [project, ...worktreesOf(project).map(({ folder }) => posix.resolve(project, folder))];
  const isHere = here.some((folder) => !isOutside(realPathIn(folder, root)));
  const others = (isHere ? here : [topOf(root, timeline, project)]).filter((folder) => folder !== root);
  return others.length > 0 ? others : undefined;
}

/** Of another clone, the disk may tell. Of another machine, only the names of folders and files can. */
function topOf(root: string, timeline: Timeline, project: string): string {
  const clone = existsSync(root) ? repositoryOf(root) : undefined;
  if (clone) {
    const top = join(clone, relative(repositoryOf(project) ?? project, project));
    return isWithin(root, top) ? top : root;
  }
  const has = (path: string): boolean => !isOutside(path) && existsSync(join(project, path));
  const possible = foldersOf(root).filter(
    (top) => has(root.slice(top.length + 1)) || basename(top) === basename(project),
  );
  if (possible.length === 0 || basename(root) === basename(project)) return root;
  const named = callsOf(timeline).flatMap((call) => textInput(call, "filePath") ?? []);
  const files = [...named, ...(timeline.sessions[0]?.instructions ?? [])];
  const fit = (top: string): number =>
    files.filter((file) => has(normalizePath(top, file, root))).length + Number(basename(top) === basename(project));
  // In a tie, a folder that the project has is taken for that folder.
  return [...possible, root].reduce((best, top) => (fit(top) > fit(best) ? top : best));
}
