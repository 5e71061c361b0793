import { chmodSync, cpSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { writeFileAtomically } from "../base/files/atomic-write.ts";
import { type Layout, textAt } from "../base/files/layout.ts";
import { MEGABYTE } from "../base/input/text-file.ts";
import { removeTree } from "../base/system/scratch.ts";
import type { Secrets } from "../base/system/secrets.ts";
import type { Workspace } from "./workspace.ts";

const MAX_SEARCHED_BYTES = 16 * MEGABYTE;

/** Copies a trial's final workspace into the stored run, less installed dependencies and with secrets blotted out. */
export function keepWorkspace({ root, installed }: Workspace, copy: string, secrets: Secrets): void {
  removeTree(copy);
  mkdirSync(copy, { recursive: true });
  if (!lstatSync(root, { throwIfNoEntry: false })?.isDirectory()) return;
  const filter = (path: string): boolean => !installed.includes(path) && makeCopyable(path);
  cpSync(root, copy, { recursive: true, verbatimSymlinks: true, filter });
  let heldSecret = false;
  for (const file of globSync("**", {
    cwd: copy,
    dot: true,
    absolute: true,
    followSymbolicLinks: false,
    ignore: [".git/objects/**"],
  })) {
    if (lstatSync(file).size > MAX_SEARCHED_BYTES) continue;
    const text = readFileSync(file, "latin1");
    const redacted = secrets.redact(text);
    if (redacted === text) continue;
    removeTree(file);
    writeFileSync(file, redacted, "latin1");
    heldSecret = true;
  }
  // The history may hold the secret too, where no search would find it.
  if (heldSecret) removeTree(join(copy, ".git"));
}

/** Copies the transcripts that a runtime saved of a trial, with secrets blotted out. */
export function keepSessionFiles(files: Layout, folder: string, secrets: Secrets): void {
  removeTree(folder);
  for (const path of files.keys()) writeFileAtomically(join(folder, path), secrets.redact(textAt(files, path) ?? ""));
}

/** Gives the owner back the rights that an agent took away. A pipe or a socket cannot be copied at all. */
function makeCopyable(path: string): boolean {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return true;
  const needed = stats.isDirectory() ? 0o700 : 0o400;
  if ((stats.mode & needed) !== needed) chmodSync(path, stats.mode | needed);
  return stats.isDirectory() || stats.isFile();
}
