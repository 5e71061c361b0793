// The user's own OpenCode is asked through its command line, since only it knows where and how it keeps its sessions.
import { spawnSync } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { makeOwnFolder } from "../../base/files/own-folder.ts";
import { InputError } from "../../base/input/problem.ts";
import { MEGABYTE, readTextFile } from "../../base/input/text-file.ts";
import { REDACTED } from "../../base/text/secret-forms.ts";
import { oneLine } from "../../base/text/terminal.ts";
import type { SessionStore } from "../transcripts/importer.ts";
import { type Json, numberOf, objectsOf, textOf } from "../transcripts/json.ts";
import { ranInProject } from "../transcripts/project-folders.ts";
import { opencodeBinary } from "./installation.ts";

const EXPORTS_FOLDER = ".conduct/opencode";
const DEADLINE = 120_000;
const MAX_SESSIONS = 100_000;
const SESSION_ID = /^ses_\w+$/;

/** The project's sessions that were active after a time. They are exported to files in the project. */
export function ownSessions(root: string, since: number): SessionStore {
  const folder = join(root, EXPORTS_FOLDER);
  makeOwnFolder(root);
  mkdirSync(folder, { recursive: true });
  const binary = usersBinary();
  const listing = join(folder, "sessions.list");
  runInto(listing, binary, ["session", "list", "--format=json", `--max-count=${MAX_SESSIONS}`], root);
  const listed = readTextFile(listing, 100 * MEGABYTE);
  rmSync(listing);
  const updates = sessionsIn(listed, root, since);
  return {
    ids: [...updates.keys()],
    // An export takes a second or more. One whose secrets were blotted out might be judged otherwise.
    isSaved: (id, path) =>
      (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) > (updates.get(id) ?? Number.POSITIVE_INFINITY) &&
      !readFileSync(path).includes(REDACTED),
    pathFor: (id) => (SESSION_ID.test(id) ? join(folder, `${id}.json`) : undefined),
    save: (id, path) => runInto(path, binary, ["export", id], root),
  };
}

/** When each was last active, by its id. */
function sessionsIn(listing: string, root: string, since: number): Map<string, number> {
  const isOurs = ranInProject(root);
  const updates = new Map<string, number>();
  for (const { id, updated, projectId, directory } of parseListing(listing)) {
    const folder = textOf(directory) ?? "/";
    // To OpenCode, all clones and forks of a repository are one project, and so are all folders outside any.
    const wasDeleted = projectId !== "global" && !existsSync(folder);
    const time = numberOf(updated) ?? Date.now();
    if (typeof id === "string" && time >= since && (wasDeleted || isOurs({ folder }))) updates.set(id, time);
  }
  return updates;
}

function parseListing(listing: string): Json[] {
  try {
    return objectsOf(JSON.parse(listing.trim() || "[]"));
  } catch {
    throw new InputError(`OpenCode's list of sessions is not JSON: ${oneLine(listing, 200)}`);
  }
}

/** The `opencode` on the user's PATH. Another version might migrate their database, so ours is the last resort. */
function usersBinary(): string {
  const folders = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => folder && !folder.endsWith(join("node_modules", ".bin")));
  return folders.map((folder) => join(folder, "opencode")).find(existsSync) ?? opencodeBinary();
}

/** Output goes straight to a file, since OpenCode can exit before a pipe has taken all of it. */
function runInto(path: string, binary: string, args: string[], cwd: string): void {
  const draft = `${path}.tmp`;
  const output = openSync(draft, "w", 0o600);
  const env = {
    ...process.env,
    PWD: cwd,
    OPENCODE_PURE: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
  };
  const { status, stderr, error } = spawnSync(binary, args, {
    cwd,
    env,
    stdio: ["ignore", output, "pipe"],
    timeout: DEADLINE,
    encoding: "utf8",
  });
  closeSync(output);
  if (status !== 0) throw new Error(`"opencode ${args.join(" ")}" failed: ${oneLine(error?.message ?? stderr, 300)}`);
  renameSync(draft, path);
}
