import { normalizePath } from "../base/files/paths.ts";
import { oneLine } from "../base/text/terminal.ts";
import type { Quote } from "./annotations.ts";
import type { Action } from "./outline.ts";
import { patchedFiles } from "./patch.ts";
import { type Call, type Turn, textInput } from "./timeline.ts";
import { toolOf } from "./tools.ts";

const WIDTH = 100;
/** For a call that has no subject, such as an MCP tool's: the arguments that may stand as one, best first. */
const LIKELY_SUBJECTS = [
  "filePath",
  "patchText",
  "subagent_type",
  "command",
  "pattern",
  "intent_id",
  "name",
  "url",
  "path",
];

/** A call in a few words, safe to print: "write src/math.ts". */
export function describeCall(call: Call, root: string): string {
  return oneLine(`${call.tool} ${describeSubject(call, root)}`, WIDTH);
}

function describeSubject(call: Call, root: string): string {
  const name = [toolOf(call.tool).subject ?? "", ...LIKELY_SUBJECTS].find(
    (each) => textInput(call, each) !== undefined,
  );
  const subject = name && textInput(call, name);
  if (subject && name === "filePath") return normalizePath(root, subject);
  if (subject && name === "patchText")
    return [...new Set(patchedFiles(subject).map((file) => normalizePath(root, file.path)))].join(", ");
  return subject ?? JSON.stringify(call.input);
}

/** Where a call stands: "turn 2, step 1", with the sub-agent's name where one made it. */
export function describePlace({ within, step }: Pick<Action, "within" | "step">): string {
  return describeStep({ turn: within.number, step, subagent: within.subagent });
}

/** The same for a stored place, which may be a whole turn. */
export function describeStep({ turn, step, subagent }: Omit<Quote, "text">): string {
  const agent = subagent && `sub-agent ${subagent}`;
  if (step === undefined) return `turn ${turn}${agent ? `, the instructions to ${agent}` : ""}`;
  return `turn ${turn}, step ${step}${agent ? ` of ${agent}` : ""}`;
}

/** A call with its place: "write src/math.ts (turn 2, step 1)". */
export function describeAction(action: Action, root: string): string {
  return `${describeCall(action.call, root)} (${describePlace(action)})`;
}

/** Who spoke a turn of the user's side. */
export function describeSpeaker({ automatic, reply, playedBy }: Turn): string {
  if (playedBy) return `user, played by ${oneLine(playedBy)}`;
  return automatic ? "automatic reply" : reply ? "user, from the scenario's answers" : "user";
}
