// Where an exit code is missing, a program that says so when it fails is judged by what it printed.
import { remembered } from "../../base/text/remember.ts";
import type { Action } from "../../record/outline.ts";
import { downstreamOf, type SimpleCommand } from "../../record/shell/commands.ts";
import { purposesOf } from "../../record/shell/purposes.ts";
import { keptPartsOf } from "../../record/trimmed-output.ts";

/** Each explains a failure on its standard error. */
const OUTSPOKEN =
  /^(?:git|gh|cargo|rustc|rustup|go|npm|pnpm|yarn|pip3?|uv|brew|docker|make|mise|tar|python[\d.]*|node)$/;
const WORDS = String.raw`\w*error|err!|fatal|fail(?:ed|ure|s)?|traceback|panic|conflict|rejected|aborting|denied|invalid|unknown|usage`;
const PHRASES = String.raw`not found|no such|cannot|can't|could not|unable|undefined|exit(?: code| status)?[ :=]+[1-9]\d*|http [45]\d\d`;
/** Indented lines, JSON, comments, diffs and numbered matches are what a program was asked to show. */
const COMPLAINT = new RegExp(
  String.raw`^(?![\s{"#+|-]|//|\S*\d+[:-]\D).{0,200}?\b(?:${WORDS}|${PHRASES})(?!\w)|^(?:gh: |GraphQL: |make.*\*\*\*|\S+:\d+:\d+: | ! )`,
  "im",
);

const showsNoComplaint = remembered(
  ({ call: { output, truncated } }: Action): boolean =>
    output.trim() !== "" && !truncated && !keptPartsOf(output) && !COMPLAINT.test(output),
);

/** Whether a program would have been heard to fail, and was not. Tests and checks must show their result instead. */
export function endedWithoutComplaint(command: SimpleCommand, action: Action): boolean {
  const isCheck = purposesOf(command).some((purpose) => purpose === "tests" || purpose === "lint");
  if (!OUTSPOKEN.test(command.program) || isCheck || command.args.includes("--check")) return false;
  const filters = downstreamOf(command, action.line?.commands ?? []);
  const passesErrors =
    (filters.at(-1) ?? command).output === "shown" && filters.every(({ program }) => program === "tee");
  return (command.errors === "shown" || (command.errors === "merged" && passesErrors)) && showsNoComplaint(action);
}

/** Whether the shell said that it has no such program. */
export function wasNotFound({ program }: SimpleCommand, { call: { output } }: Action): boolean {
  return output.includes(`: command not found: ${program}\n`) || output.includes(`: ${program}: command not found`);
}
