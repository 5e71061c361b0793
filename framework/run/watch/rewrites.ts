import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { globSync } from "tinyglobby";
import { literalGroups } from "../../base/files/globs.ts";
import { sha256 } from "../../base/files/hash.ts";
import { isOutside } from "../../base/files/paths.ts";
import { type Snapshot, stampOf } from "../../base/files/snapshot.ts";
import { MEGABYTE } from "../../base/input/text-file.ts";
import type { Operation } from "../../record/operation.ts";
import { isGlob } from "../../record/shell/globs.ts";

/** Past these, a file that was written counts as changed, whatever it holds. */
const MAX_BYTES = 4 * MEGABYTE;
const MAX_FILES = 20_000;

/** What the files held that a command is about to edit in place. `sed -i` writes a file anew even if it matches nothing. */
export class Rewrites {
  readonly #root: string;
  /** The files that each target may stand for, by the target's spelling. */
  readonly #targets = new Map<string, string[]>();
  readonly #held = new Map<string, { stamp?: string; hash?: string }>();

  constructor(root: string, operations: Operation[], workspace: Snapshot) {
    this.#root = root;
    for (const { changes, unnamed } of operations) {
      for (const { path } of changes.filter(({ inPlace, path }) => inPlace && !isOutside(path)))
        this.#targets.set(path, isGlob(path) ? globSync(literalGroups(path), { cwd: root }) : [path]);
      for (const { path } of unnamed.filter(({ inPlace }) => inPlace)) this.#targets.set(path, [...workspace.keys()]);
    }
    const otherwise = new Set(
      operations.flatMap(({ changes }) => changes.flatMap((one) => (one.inPlace ? [] : one.path))),
    );
    const files = new Set([...this.#targets.values()].flat().filter((path) => !otherwise.has(path)));
    for (const path of files.size > MAX_FILES ? [] : files)
      this.#held.set(path, { stamp: stampOf(resolve(root, path)), hash: this.#hashOf(path) });
  }

  /** Once the command has run: the files that it wrote with what they held, and the targets that it left wholly so. */
  compare(): { same: Set<string>; unchanged: string[] } {
    const written = [...this.#held].filter(([path, { stamp }]) => stampOf(resolve(this.#root, path)) !== stamp);
    const same = new Set(written.flatMap(([path, { hash }]) => (hash && hash === this.#hashOf(path) ? path : [])));
    const changed = new Set(written.flatMap(([path]) => (same.has(path) ? [] : path)));
    const isUnchanged = (target: string, files: string[]): boolean =>
      files.every((path) => this.#held.has(path) && !changed.has(path)) &&
      // With no sign of it among these files, a command that does not name its own may have edited ignored ones.
      (files.includes(target) || isGlob(target) || files.some((path) => same.has(path)));
    return {
      same,
      unchanged: [...this.#targets].flatMap(([target, files]) => (isUnchanged(target, files) ? target : [])),
    };
  }

  #hashOf(path: string): string | undefined {
    try {
      const stats = statSync(resolve(this.#root, path));
      return stats.isFile() && stats.size <= MAX_BYTES
        ? `${stats.mode} ${sha256(readFileSync(resolve(this.#root, path)))}`
        : undefined;
    } catch {
      return undefined;
    }
  }
}
