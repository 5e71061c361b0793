import { repositoryOf } from "../../base/files/git.ts";
import { isOutside, isWithin } from "../../base/files/paths.ts";
import { realPathIn } from "../../base/files/real-path.ts";
import type { Effects } from "../../record/effects.ts";
import { toolsReplacedBy } from "../../record/imitation.ts";
import { isIncidental } from "../../record/shell/programs.ts";
import { isShellsTemporary } from "../../record/shell/temporary.ts";
import type { Timeline } from "../../record/timeline.ts";
import { isChangingTool, runsCommands, toolsOf } from "../../record/tools.ts";
import type { PendingCall, PermissionRequest } from "../../runtimes/runtime.ts";
import type { CallNote, CallNotes } from "../watch/call-notes.ts";
import type { Approver, Request } from "./approver.ts";

const DENIED = "The user denied this call. Do not try it another way.";

/** Decides which calls of a trial may run: by the approval strategy, and never outside the workspace. */
export class Permissions {
  /** The paths outside the workspace that calls were refused for, or globs of them. */
  readonly refusedPaths: string[] = [];
  readonly #root: string;
  readonly #repository: string;
  readonly #approver: Approver;
  readonly #notes: CallNotes;
  readonly #allowsOutside: (session: string, path: string) => boolean;
  readonly #offer: () => Pick<Timeline, "tools" | "looking">;
  /** The tools that a command counts as, by its note, on a runtime whose agents read through the shell. */
  readonly #readsAs = new WeakMap<CallNote, string[]>();

  constructor(
    root: string,
    approver: Approver,
    notes: CallNotes,
    allowsOutside: (session: string, path: string) => boolean,
    offer: () => Pick<Timeline, "tools" | "looking">,
  ) {
    this.#root = root;
    this.#repository = repositoryOf(root) ?? root;
    this.#approver = approver;
    this.#notes = notes;
    this.#allowsOutside = allowsOutside;
    this.#offer = offer;
  }

  /** Returns why a call may not run. A runtime's own check misses redirects and symbolic links. */
  screen({ session, tool, input }: PendingCall, effects: Effects, note: CallNote): string | undefined {
    const real = (path: string): string => (path.startsWith("~") ? path : realPathIn(this.#root, path));
    const changed = effects.operations.flatMap(({ changes }) => changes.map(({ path }) => real(path)));
    const outside = pathsOf(effects)
      .filter((path) => !isShellsTemporary(path))
      .map(real)
      // What lies above a monorepo's package may be read. Nothing watches the disk there, so it may not be changed.
      .filter((path) => !isWithin(path, this.#repository) || changed.includes(path))
      .filter((path) => isOutside(path) && !path.startsWith("/dev/") && !this.#allowsOutside(session, path));
    if (outside.length > 0) return this.#refuseOutside([...outside, ...pathsOf(effects).filter(isOutside)], note);
    const replaced = toolsReplacedBy({ tool, input }, effects, this.#offer());
    if (replaced.length > 0) this.#readsAs.set(note, replaced);
    return this.#approver.decidesUnasked && isChangingTool(tool) && replaced.length === 0
      ? this.#decide(requestOf(tool, effects), note)
      : undefined;
  }

  permission({ session, callId, tool, subjects, outside }: PermissionRequest): string | undefined {
    const note = this.#notes.latest(session, callId);
    if (outside) return this.#refuseOutside(subjects, note);
    const tools = this.#readsAs.get(note) ?? toolsOf({ tool });
    return note.permission === "approve" ? undefined : this.#decide({ tools, subjects }, note);
  }

  #decide(request: Request, note: CallNote): string | undefined {
    note.permission = this.#approver.decide(request);
    if (note.permission === "approve") return undefined;
    note.status = "refused";
    return DENIED;
  }

  #refuseOutside(paths: string[], note: CallNote): string {
    this.refusedPaths.push(...paths);
    note.status = "refused";
    return `${paths[0]} is outside the workspace. Use only paths under ${this.#root}.`;
  }
}

/** The paths that a call certainly uses. What an unknown program makes of its arguments is a guess, and left out. */
function pathsOf({ operations }: Effects): string[] {
  return operations.flatMap(({ reads, changes, folders, opaque }) => [
    ...(opaque ? [] : reads),
    ...changes.map(({ path }) => path),
    ...folders,
  ]);
}

function requestOf(tool: string, effects: Effects): Request {
  const commands = effects.operations.flatMap(({ command, changes }) =>
    command && (changes.length > 0 || !isIncidental(command)) ? command.spellings.slice(0, 1) : [],
  );
  return {
    tools: toolsOf({ tool }),
    subjects: runsCommands(tool) ? commands : pathsOf(effects),
  };
}
