// A Mac finds `claude.md` when a runtime looks for `CLAUDE.md`. Linux, and so CI, does not.
import { type Layout, layered } from "../../base/files/layout.ts";
import { isWithin } from "../../base/files/paths.ts";
import type { Ignored } from "../../runtimes/setup-contents.ts";
import { agentsIn, type ChosenRuntime } from "../runtime-choice.ts";

/** The names that runtimes look for: in any folder, and directly in a folder of their own. */
const ANYWHERE = "CLAUDE.md CLAUDE.local.md AGENTS.md AGENTS.override.md .mcp.json opencode.json opencode.jsonc".split(
  " ",
);
const OWN_FOLDERS = [".claude", ".opencode", ".codex", ".agents"];
const IN_OWN_FOLDER = "settings.json config.toml hooks.json rules skill skills command commands agent agents".split(
  " ",
);
const MAY_BE_SETUP = /(?:^|\/)(?:\.(?:claude|opencode|codex|agents)\/|(?:claude|agents|skill|opencode|\.mcp)\.[^/]*$)/i;
const SETTINGS = /\.(?:jsonc?|toml)$/;
/** Here a page such as agents.md is about its subject, and is not meant as instructions. */
const PAGES =
  /(?:^|\/)(?:doc|docs|documentation|wiki|agents?|commands?|rules|references?|context)\/(?:.+\/)?(?:agents|claude)\.md$/i;
const IN_SKILL_FOLDER = /(?:^|\/)skills?\/[^/]+\/[^/]+$/i;

/** A path with each name that a runtime looks for in that runtime's letter case. */
export function respelled(path: string): string {
  if (!MAY_BE_SETUP.test(path)) return path;
  const parts = path.split("/");
  const spelling = (part: string, index: number): string => {
    const isInOwn = OWN_FOLDERS.includes(parts[index - 1]?.toLowerCase() ?? "");
    const names = [
      ...OWN_FOLDERS,
      ...(isInOwn ? IN_OWN_FOLDER : []),
      ...(PAGES.test(path) ? [] : ANYWHERE),
      ...(IN_SKILL_FOLDER.test(path) ? ["SKILL.md"] : []),
    ];
    return names.find((name) => name.toLowerCase() === part.toLowerCase()) ?? part;
  };
  return parts.map(spelling).join("/");
}

/** The candidates that a runtime would read, but for their letter case. */
export function misspelledAmong(candidates: Layout, layout: Layout, runtime: ChosenRuntime): Ignored[] {
  return [...candidates].flatMap(([file, entry]) => {
    const right = respelled(file);
    if (candidates.has(right) || !isRead(right, layered(layout, [[right, entry]]), runtime)) return [];
    return { file, why: `on Linux, ${runtime.title} reads it only when it is spelled ${right}` };
  });
}

function isRead(path: string, layout: Layout, runtime: ChosenRuntime): boolean {
  const { setup, project } = runtime;
  if (SETTINGS.test(path)) return setup.places.some((place) => isWithin(path, place.replace(/\/$/, "")));
  const { nested, skills, commands } = setup.contents(layout, project);
  const offered = [...skills, ...commands, ...agentsIn(layout, runtime)].map((each) => each.path);
  return [...setup.instructionFiles(layout, project), ...nested, ...offered].includes(path);
}
