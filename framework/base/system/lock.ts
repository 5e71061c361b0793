import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

const POLL = 20;

/** Waits for something that gives no event, such as another process's write. False means that time ran out. */
export async function pollUntil(holds: () => boolean, deadline: number): Promise<boolean> {
  const end = Date.now() + deadline;
  while (!holds()) {
    if (Date.now() > end) return false;
    await pause(POLL);
  }
  return true;
}

/**
 * Takes a lock that processes share, and returns how to free it. One held for `longest` ms is a dead process's.
 * The lock is a folder with one entry, named for its holder. Only an empty folder can be replaced or removed, so nobody
 * frees a lock that another has taken over.
 */
export async function takeLock(path: string, longest: number): Promise<() => void> {
  const holder = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  const draft = `${path}.${holder}`;
  const take = (): boolean => {
    mkdirSync(join(draft, holder), { recursive: true });
    if (succeeds(() => renameSync(draft, path))) return true;
    rmSync(draft, { recursive: true });
    succeeds(() => {
      for (const other of readdirSync(path))
        if (Date.now() - statSync(join(path, other)).mtimeMs > longest) rmdirSync(join(path, other));
    });
    return false;
  };
  await pollUntil(take, Number.POSITIVE_INFINITY);
  return () => {
    if (succeeds(() => rmdirSync(join(path, holder)))) succeeds(() => rmdirSync(path));
  };
}

/** False when another process came first. */
function succeeds(step: () => void): boolean {
  try {
    step();
    return true;
  } catch (error) {
    if (["ENOENT", "ENOTEMPTY", "EEXIST"].includes((error as NodeJS.ErrnoException).code ?? "")) return false;
    throw error;
  }
}
