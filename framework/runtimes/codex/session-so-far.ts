// The session that a hook's event belongs to, from the rollouts of its threads.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { SessionSoFar } from "../hooks/events.ts";
import { withFamily } from "../hooks/family.ts";
import { recordsIn } from "../hooks/growing-file.ts";
import type { ImportedFile } from "../transcripts/imported-file.ts";
import { type Json, textOf } from "../transcripts/json.ts";
import { importCodex } from "./importer.ts";

export async function sessionSoFar(input: Json): Promise<SessionSoFar | undefined> {
  // In a sub-agent's events, this is its own rollout.
  const path = textOf(input.transcript_path);
  if (!path) return undefined;
  const read = async (id: string): Promise<ImportedFile | undefined> => {
    const file = rolloutOf(id, dirname(path));
    return file ? importCodex(recordsIn(file)) : undefined;
  };
  return withFamily(importCodex(recordsIn(path)), read, textOf(input.cwd));
}

/** Rollouts lie in sessions/YEAR/MONTH/DAY, and a session may go on for days. */
function rolloutOf(id: string, day: string): string | undefined {
  const sessions = join(day, "../../..");
  const search = (folder: string, recursive: boolean): string | undefined => {
    const files = existsSync(folder) ? readdirSync(folder, { recursive, encoding: "utf8" }) : [];
    const found = files.find((file) => file.endsWith(`${id}.jsonl`));
    return found && join(folder, found);
  };
  return search(day, false) ?? (basename(sessions) === "sessions" ? search(sessions, true) : undefined);
}
