// The user's own OpenCode configuration. Trials take its providers, and nothing that the model would read.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { parseJsonc } from "../../base/input/jsonc.ts";
import { MEGABYTE, readTextFile } from "../../base/input/text-file.ts";
import { mergeDeeply } from "../../base/text/merge.ts";

const PROMPT_KEYS = ["instructions", "agent", "command", "skills", "mcp", "plugin", "permission"];
const PROMPT_FILES = ["AGENTS.md", "{agent,agents,command,commands}/**/*.md", "{skill,skills}/**/SKILL.md"];
const HOME_FILES = [".claude/CLAUDE.md", "{.claude,.agents}/skills/*/SKILL.md"];
const WHY = "it is your own and not the project's, so a trial would depend on this machine";

function folders(): string[] {
  const { XDG_CONFIG_HOME, OPENCODE_CONFIG_DIR } = process.env;
  const usual = join(XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");
  return [usual, join(homedir(), ".opencode"), ...(OPENCODE_CONFIG_DIR ? [resolve(OPENCODE_CONFIG_DIR)] : [])];
}

/** In the order that OpenCode merges them. */
function settingsFiles(): string[] {
  const [usual = "", ...others] = folders();
  const names = ["opencode.json", "opencode.jsonc"];
  return [
    ...["config.json", ...names].map((name) => join(usual, name)),
    ...(process.env.OPENCODE_CONFIG ? [resolve(process.env.OPENCODE_CONFIG)] : []),
    ...others.flatMap((folder) => names.map((name) => join(folder, name))),
  ].filter(existsSync);
}

function read(file: string): Record<string, unknown> {
  return parseJsonc(readTextFile(file, 4 * MEGABYTE), file);
}

/** What the user's configuration says of these providers. A file that it includes is named from anywhere. */
export function globalProviders(names: string[]): Record<string, unknown> {
  if (names.length === 0) return {};
  const sources = [
    ...settingsFiles().map((file) => ({ folder: dirname(file), settings: read(file) })),
    { folder: ".", settings: parseJsonc(process.env.OPENCODE_CONFIG_CONTENT ?? "", "OPENCODE_CONFIG_CONTENT") },
  ];
  const each = sources.map(({ folder, settings }): Record<string, unknown> => {
    const wanted = Object.entries(settings.provider ?? {}).filter(([name]) => names.includes(name));
    const rooted = JSON.stringify(Object.fromEntries(wanted)).replace(
      /\{file:(?!~\/)([^}]+)\}/g,
      (_, path: string) => `{file:${resolve(folder, path)}}`,
    );
    return JSON.parse(rooted);
  });
  return each.reduce(mergeDeeply, {});
}

/** What plain OpenCode would give the model from the user's home, and a trial does not. */
export function leftOutOfHome(): { file: string; why: string }[] {
  const files = [
    ...folders().flatMap((cwd) => globSync(PROMPT_FILES, { cwd, absolute: true })),
    ...globSync(HOME_FILES, { cwd: homedir(), absolute: true }),
  ].map((file) => ({ file, why: WHY }));
  const settings = settingsFiles().flatMap((file) => {
    const keys = Object.keys(read(file)).filter((key) => PROMPT_KEYS.includes(key));
    return keys.length > 0 ? { file, why: `only its providers are used, not its ${keys.join(", ")}: ${WHY}` } : [];
  });
  return [...files, ...settings].map(({ file, why }) => ({ file: file.replace(`${homedir()}/`, "~/"), why }));
}
