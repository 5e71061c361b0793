import { spawn, spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shippedFile } from "../files/shipped.ts";
import { endProcessesOf } from "./processes.ts";

/** A run's private folder. It and the processes that it owns go when the run does, even if the run is killed. */
export interface Scratch {
  folder: string;
  remove(): void;
}

export function makeScratch(): Scratch {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "conduct-")));
  // The shell waits for its input to close, which the kernel does even on `kill -9`. Most runs never need the rest.
  const cleanUp = [process.execPath, shippedFile("dist/base/system/clean-up-process.js"), folder];
  const cleaner = spawn("/bin/sh", ["-c", 'read _; exec "$@"', "conduct", ...cleanUp], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    env: { PATH: process.env.PATH },
  });
  cleaner.unref();
  (cleaner.stdin as Socket).unref();
  return {
    folder,
    remove(): void {
      clearScratch(folder);
      cleaner.kill();
    },
  };
}

export function clearScratch(folder: string): void {
  endProcessesOf(folder);
  removeTree(folder);
}

/** Removes a file or folder, even where an agent has made part of it read-only. */
export function removeTree(path: string): void {
  const options = { recursive: true, force: true, maxRetries: 3 };
  try {
    rmSync(path, options);
  } catch {
    spawnSync("chmod", ["-R", "u+rwX", path]);
    rmSync(path, options);
  }
}
