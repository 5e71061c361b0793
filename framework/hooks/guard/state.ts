// What the guard keeps on disk: a project's rules as plain data, and a few notes on each session.

import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { Repository } from "../../intent/git/repository.ts";
import { stateFolderOf } from "../../intent/local-state.ts";
import { configNameIn } from "../../project/config-names.ts";
import type { Disk } from "../../record/timeline.ts";
import type { Expectations } from "../../rules/expectations.ts";
import { decoded } from "../../runtimes/transcripts/json.ts";

/** Loading a project takes several times as long as a hook may, so the result is kept. */
export interface GuardRules {
  /** The state of each file that they were made from. */
  stamps: Record<string, string>;
  /** Why there are none. Its cure may lie in any file, so it is kept only briefly. */
  fault?: { message: string; until: number };
  expectations?: Expectations;
  disk?: Disk;
  /** Of each guarded rule, by its name, and of the settings that they rest on. */
  fingerprints?: Record<string, string>;
  /** Why some rules with `guard` are not among them. */
  leftOut?: string[];
}

export interface SessionNotes {
  /** The user's turn, and the rules as they were when the guard last heard of it. */
  turn?: string;
  fingerprints?: Record<string, string>;
  /** How often a turn was held, by turn and by finding. */
  holds?: Record<string, number>;
}

/** The nearest folder upward with conduct.yaml, within the repository. */
export function configuredRootFrom(folder: string): string | undefined {
  if (configNameIn(folder)) return folder;
  const isTop = existsSync(join(folder, ".git")) || dirname(folder) === folder;
  return isTop ? undefined : configuredRootFrom(dirname(folder));
}

export function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.mtimeMs} ${stats.ctimeMs} ${stats.size}` : "";
}

export class GuardState {
  readonly folder: string;

  constructor(root: string) {
    const repository = new Repository(root);
    this.folder = join(repository.gitFolder ? stateFolderOf(repository) : join(root, ".conduct"), "guard");
  }

  /** Nothing where they are out of date. */
  rules(): GuardRules | undefined {
    const rules = this.#read("rules") as GuardRules | undefined;
    if (!rules?.stamps || (rules.fault && rules.fault.until < Date.now())) return undefined;
    return Object.entries(rules.stamps).every(([path, stamp]) => stampOf(path) === stamp) ? rules : undefined;
  }

  saveRules(rules: GuardRules): void {
    writeFileAtomically(this.#path("rules"), JSON.stringify(rules));
  }

  notesOn(session: string): SessionNotes {
    return this.#read(`session-${session}`) ?? {};
  }

  saveNotes(session: string, notes: SessionNotes): void {
    writeFileAtomically(this.#path(`session-${session}`), JSON.stringify(notes));
  }

  #read(name: string): object | undefined {
    return existsSync(this.#path(name)) ? decoded(readFileSync(this.#path(name), "utf8")) : undefined;
  }

  #path(name: string): string {
    return join(this.folder, `${encodeURIComponent(name)}.json`);
  }
}
