// Whether the folder in which a session ran is this project's.
import { existsSync, readFileSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { repositoryOf } from "../../base/files/git.ts";
import { isOutside } from "../../base/files/paths.ts";
import { realPathIn } from "../../base/files/real-path.ts";
import { commonFolderOf, recordedWorktrees } from "../../base/files/worktrees.ts";
import type { Origin } from "./history.ts";

const holds = (outer: string, inner: string): boolean => !isOutside(realPathIn(outer, inner));

/**
 * A session is the project's if it ran in it, or above it, in any checkout of its repository. A repository inside it is
 * another project. Of a folder that is gone, git's list of worktrees or the session's remote must tell.
 */
export function ranInProject(root: string): (origin: Origin) => boolean {
  const top = repositoryOf(root);
  if (!top)
    return ({ folder, remote }) => folder !== undefined && holds(root, folder) && !repositoryOf(folder) && !remote;
  const common = commonFolderOf(top);
  const worktrees = recordedWorktrees(top);
  const remotes = remotesIn(join(common, "config"));
  return ({ folder, remote }) => {
    if (folder === undefined || !isAbsolute(folder)) return false;
    const real = join("/", realPathIn("/", folder));
    const checkout = [repositoryOf(real) ?? []].flat().find((each) => isSame(commonFolderOf(each), common));
    const former = existsSync(real) ? undefined : worktrees.find((each) => holds(each, real));
    const place = checkout ?? former;
    if (!place) return !existsSync(real) && remote !== undefined && remotes.includes(addressOf(remote));
    const project = join(place, relative(top, root));
    return holds(project, real) || holds(real, project);
  };
}

function isSame(first: string, second: string): boolean {
  return realPathIn("/", first) === realPathIn("/", second);
}

function remotesIn(config: string): string[] {
  const text = existsSync(config) ? readFileSync(config, "utf8") : "";
  const sections = text.split(/^\s*(?=\[)/m).filter((section) => section.startsWith("[remote "));
  return sections.flatMap((section) => /^\s*url\s*=\s*(\S+)/m.exec(section)?.[1] ?? []).map(addressOf);
}

/** The same for a repository's SSH and HTTPS addresses. */
function addressOf(remote: string): string {
  return remote
    .toLowerCase()
    .replace(/^(?:\w+:\/\/)?(?:[^@/]*@)?|(?:\.git)?\/?$/g, "")
    .replace(":", "/");
}
