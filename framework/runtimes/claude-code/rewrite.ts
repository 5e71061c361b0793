import { decoded, isObject, type Json, objectOf } from "../transcripts/json.ts";
import { toCall } from "../transcripts/translate.ts";
import { CLAUDE_CODE_TOOLS } from "./tools.ts";

/** The arguments that a hook's output gives a call of `tool`, by our names. */
export function rewriteIn(stdout: unknown, tool: string): Json | undefined {
  const { updatedInput } = objectOf(decoded(stdout)?.hookSpecificOutput);
  return isObject(updatedInput) ? toCall(CLAUDE_CODE_TOOLS, "", tool, updatedInput).input : undefined;
}
