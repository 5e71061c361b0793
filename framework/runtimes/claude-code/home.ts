// The user's own Claude Code. Trials take from it the way to a real model, and nothing that the model would read.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { parseJsonc } from "../../base/input/jsonc.ts";
import { MEGABYTE, readTextFile } from "../../base/input/text-file.ts";
import { FatalFault } from "../faults.ts";
import type { Ignored } from "../setup-contents.ts";
import { type Json, numberOf, objectOf, textOf } from "../transcripts/json.ts";

export const PERSONAL = "it is your own and not the project's, so a trial would depend on this machine";
const PROMPT_FILES = ["CLAUDE.md", "{rules,agents,commands}/**/*.md", "skills/*/SKILL.md"];
const PROMPT_KEYS = ["hooks", "permissions", "agent", "outputStyle", "enabledPlugins"];
/** Years of history can make ~/.claude.json this large. */
const MAX_FILE_BYTES = 256 * MEGABYTE;

export function usersSettings(): Json {
  return readJson(join(usersFolder(), "settings.json"));
}

/** The user's own settings for one project. */
export function localSettings(root: string): Json {
  return readJson(join(root, ".claude/settings.local.json"));
}

/**
 * The user's own login, as variables. Only its access token is lent: with the refresh token, a trial could renew the
 * login, and so sign the user's own Claude Code out.
 */
export function usersLogin(): Record<string, string> {
  const login = objectOf(readJson(join(usersFolder(), ".credentials.json")).claudeAiOauth);
  const token = textOf(login.accessToken);
  if (!token) {
    const key = textOf(readJson(join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json")).primaryApiKey);
    return key ? { ANTHROPIC_API_KEY: key } : {};
  }
  if ((numberOf(login.expiresAt) ?? Number.POSITIVE_INFINITY) > Date.now()) return { CLAUDE_CODE_OAUTH_TOKEN: token };
  throw new FatalFault(
    "Claude Code's login has expired, and Conduct never renews it. Start claude once, or set CLAUDE_CODE_OAUTH_TOKEN to what `claude setup-token` prints.",
  );
}

/** What plain Claude Code would give the model from the user's home, and a trial does not. */
export function leftOutOfHome(): Ignored[] {
  const files = globSync(PROMPT_FILES, { cwd: usersFolder(), absolute: true }).map((file) => ({ file, why: PERSONAL }));
  const settings = join(usersFolder(), "settings.json");
  const keys = Object.keys(readJson(settings)).filter((key) => PROMPT_KEYS.includes(key));
  if (keys.length > 0)
    files.push({ file: settings, why: `only its provider is used, not its ${keys.join(", ")}: ${PERSONAL}` });
  return files.map(({ file, why }) => ({ file: file.replace(`${homedir()}/`, "~/"), why }));
}

function usersFolder(): string {
  return process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
}

function readJson(path: string): Json {
  return existsSync(path) ? parseJsonc(readTextFile(path, MAX_FILE_BYTES), path) : {};
}
