import { groupBy } from "../base/text/lists.ts";
import { remembered } from "../base/text/remember.ts";
import { splitDiff } from "./diffs.ts";
import type { Operation } from "./operation.ts";
import type { Action } from "./outline.ts";
import { patchedFiles } from "./patch.ts";
import { joinTexts, NO_TEXT, type ShownText, textWrittenBy } from "./shell/written-text.ts";
import { type Call, textInput } from "./timeline.ts";
import { subjectOf, toolOf } from "./tools.ts";

/** A patch is split once, not once for each of its files. */
const patchBodies = new WeakMap<Operation["changes"], string>();

/** The text that one operation of a call adds to a file. Lines that it only keeps or removes are no part of it. */
export function textAddedBy(operation: Operation, action: Action): ShownText {
  const { command, changes, unnamed, tools } = operation;
  if (![...changes, ...unnamed].some(({ kind }) => kind === "write")) return NO_TEXT;
  if (tools.some((tool) => toolOf(tool).changes === "patch")) return whole(addedByPatch(operation, action));
  const extent = toolOf(action.call.tool).changes;
  if (!extent) {
    const shown = command ? textWrittenBy(command) : { text: "", whole: false };
    return shown.whole ? shown : (addedByDiff(operation, action.call) ?? shown);
  }
  if (extent === "part") return addedByEdits(action.call);
  const content = textInput(action.call, "content");
  return { text: content ?? "", whole: content !== undefined };
}

function whole(text: string): ShownText {
  return { text, whole: true };
}

/** Nothing unless the call's diff has every file that the operation wrote. What a move only carried along is not new. */
function addedByDiff({ changes, unnamed }: Operation, call: Call): ShownText | undefined {
  if (!call.diff || unnamed.length > 0) return undefined;
  const files = diffsOf(call);
  if (changes.some(({ path, kind }) => kind === "write" && !files.has(path))) return undefined;
  const lines = changes.flatMap(({ path, kind }) => (kind === "delete" ? [] : (files.get(path)?.split("\n") ?? [])));
  const marked = (sign: string): string =>
    lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).join("\n");
  return whole(newLines(marked("-"), marked("+")));
}

const diffsOf = remembered(({ diff = "" }: Call) => new Map(splitDiff(diff).map(({ path, lines }) => [path, lines])));

function addedByPatch({ command, changes }: Operation, { call, operations }: Action): string {
  // A file's operation is known by its place among those of its patch.
  if (!patchBodies.has(changes)) {
    const files = patchedFiles((command ? (command.standardInput ?? command.args[0]) : subjectOf(call)) ?? "");
    for (const [index, each] of operations.filter((other) => other.command === command).entries())
      patchBodies.set(each.changes, files[index]?.body ?? "");
  }
  const lines = (patchBodies.get(changes) ?? "").split("\n");
  return lines.flatMap((line) => (line.startsWith("+") ? line.slice(1) : [])).join("\n");
}

function addedByEdits(call: Call): ShownText {
  return joinTexts(
    editsOf(call).map(({ before, after }) =>
      after === undefined ? { text: "", whole: false } : whole(newLines(before, after)),
    ),
  );
}

/** Each replacement that an edit makes. Of several in one call, only the first has our argument names. */
export function editsOf({ input }: Pick<Call, "input">): { before: string; after?: string }[] {
  const edits: Record<string, unknown>[] = [input, ...(Array.isArray(input.edits) ? input.edits.slice(1) : [])];
  return edits.map((edit) => {
    const [before, after] = [edit?.oldString ?? edit?.old_string, edit?.newString ?? edit?.new_string];
    return { before: typeof before === "string" ? before : "", after: typeof after === "string" ? after : undefined };
  });
}

/** A line that is only moved or indented is not new. */
function newLines(before: string, after: string): string {
  const kept = groupBy(before.split("\n"), (line) => line.trim());
  return after
    .split("\n")
    .filter((line) => kept.get(line.trim())?.pop() === undefined)
    .join("\n");
}
