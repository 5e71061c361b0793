import { readFileSync } from "node:fs";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { normalizePath } from "../../base/files/paths.ts";
import { messageOf, type Problem } from "../../base/input/problem.ts";
import { blotOut } from "../../base/text/secret-forms.ts";
import { delegationsOf } from "./imported-file.ts";
import { IMPORTERS } from "./importers.ts";
import { readTranscript } from "./transcript-file.ts";

export interface OwnSessions {
  files: string[];
  problems: Problem[];
}

/** Saves the project's sessions in the user's own runtime that were active after a time, and their sub-agents', as files. */
export function exportOwnSessions(
  format: string,
  root: string,
  since: number,
  onExport?: (id: string) => void,
): OwnSessions {
  const store = IMPORTERS.find((importer) => importer.format === format)?.ownSessions?.(root, since);
  if (!store) throw new Error(`The importer of ${format} cannot list sessions`);
  const ids = new Set(store.ids);
  const result: OwnSessions = { files: [], problems: [] };
  // Sub-agents join the set as their parents name them.
  for (const id of ids) {
    const path = store.pathFor(id);
    if (!path) continue;
    const file = normalizePath(root, path);
    try {
      if (!store.isSaved(id, path)) {
        onExport?.(id);
        store.save(id, path);
      }
      const children = readTranscript(path, file).imported.sessions.flatMap(delegationsOf);
      for (const { session } of children) if (session) ids.add(session);
      result.files.push(path);
    } catch (error) {
      result.problems.push({ file, line: 0, severity: "error", message: messageOf(error) });
    }
  }
  return result;
}

/** The exports stay in the project, to draft scenarios from. Once they are judged, their secrets can go. */
export function blotOutExports(files: string[]): void {
  for (const file of files) {
    const text = readFileSync(file, "utf8");
    const blotted = blotOut(text);
    if (blotted !== text) writeFileAtomically(file, blotted);
  }
}
