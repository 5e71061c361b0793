// The scripts that the agent writes and runs. Where the disk was not watched, nothing shows what `node gen.js` changed.
import { normalizePath } from "../base/files/paths.ts";
import { editsOf, textAddedBy } from "./added-text.ts";
import type { Change, Operation } from "./operation.ts";
import type { Action } from "./outline.ts";
import { boundsOf } from "./shell/bounds.ts";
import { isScript, scriptRunBy } from "./shell/scripts.ts";
import { deletesFiles } from "./shell/unnamed.ts";
import { UNKNOWN } from "./shell/words.ts";
import { WrittenFiles } from "./shell/written-files.ts";
import { toolOf } from "./tools.ts";

const FROM_MKTEMP = /\b(\w+)="?\$\(mktemp(?: -d)?\)/g;
const REMOVES_VARIABLE = /\brm(?: -\w+)* "?\$\{?(\w+)\}?"?(?:\/[\w/*-]+(?:\.\w+)*"?)?(?=[';\n]|$)/g;

/** Follows the calls in order, and gives each run of a script the changes that it may have made. */
export class ScriptRuns {
  readonly written: WrittenFiles;
  readonly #root: string;
  /** The scripts into which the agent wrote code that deletes files. */
  readonly #deleting = new Set<string>();

  constructor(root: string) {
    this.#root = root;
    this.written = new WrittenFiles(root);
  }

  note(action: Action): void {
    if (action.call.status === "refused") return;
    const watched = action.call.changes ?? action.within.task.turns.at(-1)?.turn.changes;
    for (const operation of action.operations) {
      if (!watched) operation.unnamed.push(...this.#changesOf(operation));
      if (operation.ran !== false) this.#noteText(operation, action);
      const scripts = operation.changes.filter(({ path, kind }) => kind === "write" && isScript(path));
      for (const { path } of scripts) {
        const added = textAddedBy(operation, action).text;
        if (deletesFiles(withoutClearingUp(added, this.written.get(path)?.text ?? added))) this.#deleting.add(path);
      }
    }
  }

  #noteText(operation: Operation, action: Action): void {
    const { command, changes, tools, succeeded } = operation;
    const isPatch = tools.some((tool) => toolOf(tool).changes === "patch");
    if (command && !isPatch) {
      this.written.note(command);
      return;
    }
    for (const { path, kind, created } of succeeded === false ? [] : changes) {
      const before = this.written.get(path);
      const extent = toolOf(action.call.tool).changes;
      if (kind !== "write") this.written.set(path, undefined);
      else if (extent === "whole" || (isPatch && created)) this.written.set(path, textAddedBy(operation, action));
      else {
        const text = extent === "part" && before?.whole ? edited(before.text, action) : undefined;
        if (text === undefined) this.written.add(path, textAddedBy(operation, action), false);
        else this.written.set(path, { text, whole: true });
      }
    }
  }

  #changesOf({ command, opaque, ran }: Operation): Change[] {
    const script = command && opaque && ran !== false && scriptRunBy(command);
    if (!script) return [];
    const within = boundsOf(UNKNOWN, command, this.#root);
    const changes: Change[] = [{ path: `whatever ${script} changes`, kind: "write", within }];
    if (this.#deleting.has(normalizePath(this.#root, script, command.folder)))
      changes.push({ path: `whatever ${script} deletes`, kind: "delete", within });
    return changes;
  }
}

/** Some lines of a shell script, less each `rm` of only what the script has from `mktemp`. */
function withoutClearingUp(lines: string, script: string): string {
  const temporary = Array.from(script.matchAll(FROM_MKTEMP), ([, name]) => name);
  return lines.replace(REMOVES_VARIABLE, (removal, name: string) => (temporary.includes(name) ? "" : removal));
}

/** A text after an edit's replacements, or nothing where one does not fit it. */
function edited(original: string, { call }: Action): string | undefined {
  let text = original;
  for (const { before, after } of editsOf(call)) {
    if (after === undefined || !before || !text.includes(before)) return undefined;
    text = call.input.replaceAll ? text.replaceAll(before, () => after) : text.replace(before, () => after);
  }
  return text;
}
