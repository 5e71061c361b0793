// What the protocol allows, with no disk in it: the gatekeeper applies it before a call, and intent-gate afterwards.

import { isUnder } from "../base/files/globs.ts";
import { isOutside } from "../base/files/paths.ts";
import { matchesWildcard } from "../base/text/patterns.ts";
import { type Effects, onlyLooks } from "../record/effects.ts";
import type { Intent } from "../record/intents.ts";
import type { Operation } from "../record/operation.ts";
import { isRuntimesOwn } from "../record/runtime-files.ts";
import { isIncidental } from "../record/shell/programs.ts";
import type { Call, Session } from "../record/timeline.ts";
import { isInOwnedScope, isProtected } from "./scope.ts";

const BREACHES = [
  "no-intent-selected",
  "scope-violation",
  "protected-path",
  "intent-mismatch",
  "invalid-mutation-class",
  "no-recipient",
] as const;
export type Breach = (typeof BREACHES)[number];

const BLOCKED = /^(?:[^\n]{0,200}?(?:Error|hook|error): )?Blocked by the intent gatekeeper \(([a-z-]+)\): (.*)/s;

export function blockMessage(breach: Breach, advice: string): string {
  return `Blocked by the intent gatekeeper (${breach}): ${advice}`;
}

/** Why the gatekeeper blocked a call, if it did. A command that merely prints such words has an exit code. */
export function blockOf({ status, exitCode, output }: Call): { breach: Breach; advice: string } | undefined {
  const [, name, advice = ""] = (status !== "ok" && exitCode === undefined && BLOCKED.exec(output)) || [];
  const breach = BREACHES.find((each) => each === name);
  return breach && { breach, advice };
}

/** OpenCode records a blocked call as one that failed, but it never ran. */
export function markBlocked(sessions: Session[]): void {
  const calls = sessions.flatMap(({ turns }) => turns.flatMap(({ steps }) => steps.flatMap((step) => step.calls)));
  for (const call of calls) if (blockOf(call)) call.status = "refused";
}

/** Whether a shell command only shows what is there, such as `git status` or `ls`. */
export function commandOnlyLooks({ operations, undecoded }: Effects): boolean {
  return !undecoded && operations.every(onlyLooks);
}

/** The `alwaysAllow` list. An entry with a `/` or a `.` and no space is a path; any other is a command. A runtime's own files are always allowed. */
export class Allowances {
  readonly #paths: string[];
  readonly #commands: string[];

  constructor(entries: readonly string[] = []) {
    const isPath = (entry: string): boolean => /[/.]/.test(entry) && !/\s/.test(entry);
    this.#paths = entries.filter(isPath);
    this.#commands = entries.filter((entry) => !isPath(entry)).flatMap((entry) => [entry, `${entry} *`]);
  }

  coversPath(path: string): boolean {
    const covers = (entry: string): boolean => isOutside(entry) === isOutside(path) && isUnder(path, entry);
    return !isProtected(path) && (isRuntimesOwn(path) || this.#paths.some(covers));
  }

  /**
   * Whether all of a call is allowed, given the files that it changes. With `ls` allowed, `ls > a.txt` also needs `a.txt` to be.
   * `fromRoot` turns a path as the call wrote it into one from the project's root.
   */
  coversCall(
    { operations, undecoded }: Effects,
    files: string[],
    fromRoot: (path: string) => string = (path) => path,
  ): boolean {
    const isAllowed = ({ command, changes, folders, unnamed, opaque }: Operation): boolean => {
      if (command?.writes.length && unnamed.length > 0) return false;
      const spellings = command?.spellings ?? [];
      if (this.#commands.some((pattern) => spellings.some((each) => matchesWildcard(each, pattern)))) return true;
      const named = [...changes.map(({ path }) => path), ...folders].map(fromRoot);
      return !opaque && unnamed.length === 0 && named.length > 0 && named.every((path) => this.coversPath(path));
    };
    const setsTheScene = ({ command, unnamed }: Operation): boolean =>
      command !== undefined && isIncidental(command) && unnamed.length === 0;
    return (
      !undecoded &&
      files.every((path) => this.coversPath(path)) &&
      operations.some(isAllowed) &&
      operations.every((operation) => isAllowed(operation) || setsTheScene(operation))
    );
  }

  /** The files among these that work under `intent` may not change. */
  strays(files: string[], intent: Pick<Intent, "owned_scope"> | undefined): string[] {
    return files.filter(
      (path) => isProtected(path) || !(this.coversPath(path) || isInOwnedScope(path, intent?.owned_scope ?? [])),
    );
  }
}
