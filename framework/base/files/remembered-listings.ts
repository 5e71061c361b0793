// Starting git takes a twentieth of a short trial, and most calls add or remove no name. So in a small work tree its
// answer is remembered, under everything that the answer depends on.
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { listFiles } from "./git.ts";
import { sha256 } from "./hash.ts";

/** Past this many names, git reads a tree sooner than we do. */
const MOST_NAMES = 500;
const MOST_REMEMBERED = 100;

const LISTINGS = new Map<string, string[]>();

/** Like `listFiles`, for flags that choose by names alone. `observer` names a repository that only Conduct writes. */
export async function listNames(folder: string, flags: string[], observer?: NodeJS.ProcessEnv): Promise<string[]> {
  const key = keyOf(folder, flags, observer);
  const known = key && LISTINGS.get(key);
  if (known) return known;
  const files = await listFiles(folder, flags, observer);
  if (LISTINGS.size >= MOST_REMEMBERED) LISTINGS.clear();
  // A job may have changed the tree meanwhile.
  if (key && key === keyOf(folder, flags, observer)) LISTINGS.set(key, files);
  return files;
}

/** Absent where git must be asked: below the top of the tree, in a large one, or in one that holds a repository. */
function keyOf(top: string, flags: string[], { GIT_DIR, GIT_WORK_TREE }: NodeJS.ProcessEnv = {}): string | undefined {
  if (!GIT_DIR || GIT_WORK_TREE !== top) return undefined;
  try {
    const { ino, size, ctimeMs } = lstatSync(join(GIT_DIR, "index"));
    const facts: unknown[] = [flags, GIT_DIR, ino, size, ctimeMs];
    const folders = [top];
    for (const folder of folders) {
      const entries = readdirSync(folder, { withFileTypes: true });
      if (facts.length + entries.length > MOST_NAMES) return undefined;
      for (const entry of entries) {
        const [path, name] = [`${folder}/${entry.name}`, entry.name.toLowerCase()];
        if (name === ".git" && folder !== top) return undefined;
        if (entry.isDirectory() && entry.name !== ".git") folders.push(path);
        const rules = name === ".gitignore" && entry.isFile() ? readFileSync(path, "latin1") : "";
        facts.push([path, entry.isFile(), entry.isSymbolicLink(), entry.isDirectory(), rules]);
      }
    }
    return sha256(JSON.stringify(facts));
  } catch {
    return undefined;
  }
}
