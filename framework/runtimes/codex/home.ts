// The user's own Codex. Trials take from it the way to a real model, and nothing that the model would read.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { MEGABYTE, readTextFile } from "../../base/input/text-file.ts";
import { namesWith } from "../environment.ts";
import type { Ignored } from "../setup-contents.ts";
import { filesIn } from "../setup-files.ts";
import { type Json, objectOf } from "../transcripts/json.ts";
import { tomlAt } from "./settings.ts";

/**
 * The settings and features that shape the agent, start programs or name the user's own files. All others are passed on,
 * since any of them may be what a provider needs.
 */
const PERSONAL = namesWith(`^model$ review effort personality instruction prompt ^include_ project skill agent hook mcp
  plugin marketplace app memor tool approval permission sandbox shell exec repl notify ^profile ^history ^log_ sqlite
  _store ^debug ^otel ^analytics ^feedback update ^tui ^desktop ^browser ^computer _mode goal request_user`);

/** Where the user's own Codex keeps its settings and login. */
export function usersCodexHome(): string {
  return process.env.CODEX_HOME || join(homedir(), ".codex");
}

/** A path as the user's config.toml means it. */
export function usersPath(path: string): string {
  return resolve(usersCodexHome(), path.replace(/^~(?=\/|$)/, homedir));
}

export function usersSettings(): Json {
  return tomlAt(filesIn(usersCodexHome(), usersCodexHome(), ["config.toml"]), "config.toml");
}

export function usersProviderSettings(): Json {
  const passedOn = (table: Json): Json =>
    Object.fromEntries(Object.entries(table).filter(([key]) => !PERSONAL.test(key)));
  const { features, model_catalog_json: catalog, ...settings } = passedOn(usersSettings());
  return {
    ...settings,
    features: passedOn(objectOf(features)),
    ...(typeof catalog === "string" && { model_catalog_json: usersPath(catalog) }),
  };
}

/** The user's environment as their own Codex has it: its .env wins, but cannot set a `CODEX_` variable. */
export function usersVariables(): NodeJS.ProcessEnv {
  const file = join(usersCodexHome(), ".env");
  const written = Object.entries(existsSync(file) ? parseEnv(readTextFile(file, MEGABYTE)) : {});
  return { ...process.env, ...Object.fromEntries(written.filter(([name]) => !/^CODEX_/i.test(name))) };
}

export function leftOutOfHome(): Ignored[] {
  const names = ["AGENTS.md", "AGENTS.override.md", "config.toml", "hooks.json", "agents", "rules"];
  return [...names.map((name) => join(usersCodexHome(), name)), join(homedir(), ".agents/skills")]
    .filter((file) => existsSync(file))
    .map((file) => ({
      file: file.replace(`${homedir()}/`, "~/"),
      why: "trials take nothing from your home but the provider and the login",
    }));
}
