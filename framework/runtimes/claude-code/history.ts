import { homedir } from "node:os";
import { join } from "node:path";
import type { History } from "../transcripts/history.ts";
import { timeOf } from "../transcripts/json.ts";

export const history: History = {
  folders() {
    const { CLAUDE_CONFIG_DIR: configured, XDG_CONFIG_HOME: xdg } = process.env;
    const usual = [join(homedir(), ".claude"), join(xdg || join(homedir(), ".config"), "claude")];
    return (configured ? [configured] : usual).map((folder) => join(folder, "projects"));
  },
  // A project's folder is named after its path, but many paths give the same name. Only the records tell.
  files: "*/*.jsonl",
  originOf: ({ cwd, timestamp }) =>
    typeof cwd === "string" ? { folder: cwd, startedAt: timeOf(timestamp) } : undefined,
};
