// Claude Code's format for plugins, which repositories publish in for every runtime. Paths are from a plugin's folder.
import { posix } from "node:path";
import { isOutside } from "../base/files/paths.ts";
import { listOf } from "../base/text/lists.ts";
import { settingOf } from "./agents.ts";
import { type Json, textOf } from "./transcripts/json.ts";

export const MANIFEST = ".claude-plugin/plugin.json";

/** Where a plugin keeps each kind of part, by the key under which its manifest may name other places. */
export const USUAL_PLACES = {
  skills: "skills",
  commands: "commands",
  agents: "agents",
  hooks: "hooks/hooks.json",
  mcpServers: ".mcp.json",
  lspServers: ".lsp.json",
  outputStyles: "output-styles",
};

export type PartKind = keyof typeof USUAL_PLACES;
export const PART_KINDS = Object.keys(USUAL_PLACES) as PartKind[];

/** The files and folders that a manifest names for one kind of part. */
export function namedPlaces(manifest: Json, kind: PartKind): string[] {
  return listOf(manifest[kind])
    .flatMap((place) => textOf(place) ?? [])
    .map((place) => posix.join(place, "."))
    .filter((place) => !isOutside(place));
}

/** Where parts of one kind are loaded from. Named places replace the usual one, but add to it for these kinds. */
export function placesOf(manifest: Json, kind: PartKind): string[] {
  const named = namedPlaces(manifest, kind);
  const adds = ["skills", "hooks", "mcpServers", "lspServers"].includes(kind);
  return adds || named.length === 0 ? [...new Set([USUAL_PLACES[kind], ...named])] : named;
}

/** The name in a SKILL.md, where that can be a folder's too, else its folder's. */
export function skillName(text: string, folder: string): string {
  const name = textOf(settingOf(text, "name")) ?? "";
  return /^\w[\w.-]*$/.test(name) ? name : posix.basename(folder);
}
