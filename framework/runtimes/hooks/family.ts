import { assemble } from "../transcripts/assemble.ts";
import { delegationsOf, type ImportedFile } from "../transcripts/imported-file.ts";
import type { SessionSoFar } from "./events.ts";

/** The whole session that an agent works in. `read` gives its parent or a sub-agent, by id. */
export async function withFamily(
  acting: ImportedFile,
  read: (id: string) => Promise<ImportedFile | undefined>,
  folder?: string,
): Promise<SessionSoFar> {
  const family = new Map([[acting.sessions[0].id, acting]]);
  for (const { parent, sessions } of family.values()) {
    for (const id of [parent, ...sessions.flatMap(delegationsOf).map(({ session }) => session)]) {
      const member = id && !family.has(id) && (await read(id));
      if (member) family.set(id, member);
    }
  }
  const members = [...family.values()];
  const top = members.find(({ parent = "" }) => !family.has(parent)) ?? acting;
  return { timeline: assemble([top, ...members.filter((each) => each !== top)], folder), acting: acting.sessions[0] };
}
