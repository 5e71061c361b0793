// A project's sessions of daily work, from wherever each runtime keeps them.
import { existsSync, statSync } from "node:fs";
import { globSync } from "tinyglobby";
import { messageOf, type Problem } from "../../base/input/problem.ts";
import { RUNTIMES } from "../index.ts";
import type { Runtime } from "../runtime.ts";
import { type Origin, originIn } from "./history.ts";
import { exportOwnSessions } from "./own-sessions.ts";
import { ranInProject } from "./project-folders.ts";

export interface ProjectSessions {
  /** To be read as any transcripts are. Some are sub-agents', and some may be copies. */
  files: string[];
  /** Those of `files` that a runtime exported into the project. Give them to `blotOutExports` once they are judged. */
  exports: string[];
  /** Each folder that was searched. A runtime that has none is listed with its usual one. */
  searched: Searched[];
  problems: Problem[];
}

export interface Searched {
  runtime: string;
  folder: string;
  files: number;
}

export interface SessionSearch {
  /** A time in milliseconds. */
  since: number;
  /** Default: all. */
  runtimes?: readonly Runtime[];
  onExport?(id: string): void;
}

/** The sessions that ran in a project, its subfolders or its worktrees, and were active after a time. */
export function findProjectSessions(root: string, search: SessionSearch): ProjectSessions {
  const found: ProjectSessions = { files: [], exports: [], searched: [], problems: [] };
  const isOurs = ranInProject(root);
  for (const runtime of search.runtimes ?? RUNTIMES) {
    const folders = runtime.history.folders();
    const present = folders.filter((folder) => existsSync(folder));
    if (present.length === 0) found.searched.push({ runtime: runtime.name, folder: folders[0] ?? "", files: 0 });
    for (const folder of present) {
      const files = runtime.history.files ? filesIn(folder, runtime, search.since, isOurs) : exported(runtime, folder);
      found.files = found.files.concat(files);
      found.searched.push({ runtime: runtime.name, folder, files: files.length });
    }
  }
  return found;

  /** A runtime that cannot be asked must not cost the others their audit. */
  function exported({ importer, title }: Runtime, folder: string): string[] {
    try {
      const { files, problems } = exportOwnSessions(importer.format, root, search.since, search.onExport);
      found.exports.push(...files);
      found.problems.push(...problems);
      return files;
    } catch (error) {
      const message = `${title}'s sessions are left out. ${messageOf(error)}`;
      found.problems.push({ file: folder, line: 0, severity: "warning", message });
      return [];
    }
  }
}

function filesIn(cwd: string, { history }: Runtime, since: number, isOurs: (origin: Origin) => boolean): string[] {
  return globSync(history.files ?? [], { cwd, absolute: true, dot: true })
    .filter((path) => (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= since)
    .filter((path) => isOurs(originIn(path, [history]) ?? {}))
    .sort();
}

/** What the start of any runtime's transcript says of its session. */
export function originOfFile(path: string): Origin {
  const histories = RUNTIMES.map(({ history }) => history);
  return (statSync(path, { throwIfNoEntry: false })?.isFile() && originIn(path, histories)) || {};
}
