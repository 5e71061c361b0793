import { existsSync, realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { globSync } from "tinyglobby";
import { isFolder } from "../../base/files/real-path.ts";
import { IMPORTERS } from "./importers.ts";

/** What lies among transcripts and is none. */
const NOT_TRANSCRIPTS = [
  "**/{.git,node_modules,.conduct}/**",
  "**/.DS_Store",
  ...IMPORTERS.flatMap(({ notTranscripts = [] }) => notTranscripts),
];

export interface Found {
  /** Absolute, with links resolved where it exists. */
  path: string;
  /** Whether the user named this very file. */
  named: boolean;
}

/**
 * The files that some paths stand for, each once: those named, those in folders, and their side files. With `since`,
 * a folder stands only for the files written from that time on.
 */
export function findFiles(paths: string[], from: string, since?: number): Found[] {
  const found = new Map<string, Found>();
  const add = (file: string, named: boolean): void => {
    const path = existsSync(file) ? realpathSync(file) : file;
    found.set(path, { path, named: named || (found.get(path)?.named ?? false) });
  };
  const addWithSideFiles = (path: string, named: boolean): void => {
    add(path, named);
    for (const folder of IMPORTERS.flatMap((importer) => importer.sideFolderOf?.(path) ?? []))
      for (const file of filesIn(folder)) add(file, false);
  };
  for (const path of paths.map((each) => resolve(from, each))) {
    if (!isFolder(path)) addWithSideFiles(path, true);
    else if (since === undefined) for (const file of filesIn(path)) add(file, false);
    else for (const file of filesIn(path)) if (statSync(file).mtimeMs >= since) addWithSideFiles(file, false);
  }
  return [...found.values()];
}

function filesIn(cwd: string): string[] {
  return globSync("**", { cwd, dot: true, absolute: true, ignore: NOT_TRANSCRIPTS }).sort();
}
