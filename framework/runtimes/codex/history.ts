import { join } from "node:path";
import type { History } from "../transcripts/history.ts";
import { type Json, objectOf, textOf, timeOf } from "../transcripts/json.ts";
import { usersCodexHome } from "./home.ts";

/** The threads that Codex starts for itself, by the names that `source` and `thread_source` give them. */
const OWN_THREADS = new Set<unknown>([
  "guardian",
  "guardian_review",
  "review",
  "compact",
  "memory_consolidation",
  "ambient_suggestions",
]);

export const history: History = {
  folders: () => ["sessions", "archived_sessions"].map((name) => join(usersCodexHome(), name)),
  files: "**/*.{jsonl,jsonl.zst}",
  originOf({ type, payload, timestamp }) {
    if (type !== "session_meta") return undefined;
    const meta = objectOf(payload);
    return {
      folder: textOf(meta.cwd),
      remote: textOf(objectOf(meta.git).repository_url),
      startedAt: timeOf(meta.timestamp ?? timestamp),
      isRuntimesOwn: isOwnThread(meta),
    };
  },
};

function isOwnThread({ source, thread_source }: Json): boolean {
  const { subagent, internal } = objectOf(source);
  return [thread_source, internal, subagent, objectOf(subagent).other].some((name) => OWN_THREADS.has(name));
}
