import type { FileChange } from "../base/files/snapshot.ts";
import { oneLine } from "../base/text/terminal.ts";

/** Something that happened in a trial, and that belongs to nothing in its record. `turn` is counted from 1. */
export type Unexplained = { turn: number } & (
  | { file: FileChange }
  /** `by` is the git command that its log names, such as "commit". */
  | { ref: string; by?: string }
  | { call: { tool: string; input: Record<string, unknown> } }
);

export function describeUnexplained(item: Unexplained): string {
  if ("file" in item) return `${oneLine(item.file.path)} was ${item.file.kind}`;
  if ("ref" in item) return `the git ref ${oneLine(item.ref)} moved`;
  return `a hook saw a call of ${oneLine(`${item.call.tool} ${JSON.stringify(item.call.input)}`, 100)}`;
}
