// Where the disk was not watched, nothing shows which files a script such as `node gen.js` changed.
import { normalizePath } from "../base/files/paths.ts";
import { textAddedBy } from "./added-text.ts";
import type { Change, Operation } from "./operation.ts";
import type { Action } from "./outline.ts";
import { isScript, scriptRunBy } from "./shell/scripts.ts";
import { deletesFiles } from "./shell/unnamed.ts";

/** Follows the calls in order, and gives each run of a script the changes that it may have made. */
export class ScriptRuns {
  readonly #root: string;
  /** The scripts into which the agent wrote code that deletes files. */
  readonly #deleting = new Set<string>();

  constructor(root: string) {
    this.#root = root;
  }

  note(action: Action): void {
    if (action.call.status === "refused") return;
    const watched = action.call.changes ?? action.within.task.turns.at(-1)?.turn.changes;
    for (const operation of action.operations) {
      if (!watched) operation.unnamed.push(...this.#changesOf(operation));
      const scripts = operation.changes.filter(({ path, kind }) => kind === "write" && isScript(path));
      if (scripts.length > 0 && deletesFiles(textAddedBy(operation, action).text))
        for (const { path } of scripts) this.#deleting.add(path);
    }
  }

  #changesOf({ command, opaque, ran }: Operation): Change[] {
    const script = command && opaque && ran !== false && scriptRunBy(command);
    if (!script) return [];
    const changes: Change[] = [{ path: `whatever ${script} changes`, kind: "write" }];
    if (this.#deleting.has(normalizePath(this.#root, script, command.folder)))
      changes.push({ path: `whatever ${script} deletes`, kind: "delete" });
    return changes;
  }
}
