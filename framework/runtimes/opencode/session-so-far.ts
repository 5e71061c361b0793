// The session that a plugin's event belongs to, from the server that the plugin runs in.
import { setTimeout as pause } from "node:timers/promises";
import type { SessionSoFar } from "../hooks/events.ts";
import { withFamily } from "../hooks/family.ts";
import { importSession } from "./imported-session.ts";
import type { RecordedSession } from "./messages.ts";

/** A tool can start before its call is on record. In milliseconds. */
const LONGEST_LAG = 500;
const POLL = 10;

export interface SessionReader {
  get(request: { path: { id: string } }): Promise<{ data?: RecordedSession["info"] }>;
  messages(request: { path: { id: string } }): Promise<{ data?: RecordedSession["messages"] }>;
}

export async function sessionSoFar(
  reader: SessionReader,
  id: string,
  call?: string,
): Promise<SessionSoFar | undefined> {
  const deadline = Date.now() + LONGEST_LAG;
  const hasCall = ({ messages }: RecordedSession): boolean =>
    messages.some(({ parts }) => parts.some((part) => part.type === "tool" && part.callID === call));
  let own = await recorded(reader, id);
  while (own && call && !hasCall(own) && Date.now() < deadline)
    own = await pause(POLL).then(() => recorded(reader, id));
  return (
    own &&
    withFamily(importSession(own), (other) => recorded(reader, other).then((each) => each && importSession(each)))
  );
}

async function recorded(reader: SessionReader, id: string): Promise<RecordedSession | undefined> {
  const [info, messages] = await Promise.all([reader.get({ path: { id } }), reader.messages({ path: { id } })]);
  return info.data && messages.data && { info: info.data, messages: messages.data };
}
