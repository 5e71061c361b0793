import { type ImportedFile, UNRECORDED_TURN } from "../transcripts/imported-file.ts";
import { toCall } from "../transcripts/translate.ts";
import { type RecordedMessage, type RecordedSession, toSession } from "./messages.ts";
import { LOOKING, USUAL_OFFER } from "./offer.ts";
import { OPENCODE_TOOLS } from "./tools.ts";

export const FORMAT = "opencode";

/** A session of daily work, from an export or from the server that it is running in. */
export function importSession({ info, messages }: RecordedSession): ImportedFile {
  const root =
    info.directory ??
    messages.flatMap(({ info: each }) =>
      each.role === "assistant" && typeof each.path?.cwd === "string" ? each.path.cwd : [],
    )[0];
  // A stand-in turn catches whatever the agent did before the user's first words.
  const standIn = { info: { role: "user" }, parts: [{ type: "text", text: UNRECORDED_TURN }] } as RecordedMessage;
  const session = toSession({ info, messages: [standIn, ...messages] }, root ?? ".");
  const startsMidway = session.turns[0]?.steps.some(({ calls }) => calls.length > 0) ?? false;
  if (!startsMidway) session.turns.shift();
  for (const call of session.turns.flatMap(({ steps }) => steps.flatMap(({ calls }) => calls))) {
    if (!Object.hasOwn(OPENCODE_TOOLS.tools, call.tool)) continue;
    const { tool, input } = toCall(OPENCODE_TOOLS, call.id, call.tool, call.input);
    Object.assign(call, { tool, input });
  }
  const gaps: ImportedFile["gaps"] = startsMidway ? [{ kind: "opening", session: session.id }] : [];
  return {
    format: FORMAT,
    root,
    sessions: [session],
    parent: info.parentID,
    gaps,
    offer: USUAL_OFFER,
    looking: LOOKING,
  };
}
