// OpenCode's own rules for finding instructions, skills, commands and tools, applied to a layout.

import { posix } from "node:path";
import { entryAt, type Layout, textAt } from "../../base/files/layout.ts";
import { matchesGlob } from "../../base/text/patterns.ts";
import { settingOf } from "../agents.ts";
import type { RuntimeSettings } from "../runtime.ts";
import type { Offered, SetupContents } from "../setup-contents.ts";
import { serverName } from "../setup-contents.ts";
import { atEachLevel, filesUnder, levelsOf, SKILL_FILE, topOf, workspacePath } from "../setup-files.ts";
import { includedBy, instructionsOf, isRelative, placedSettingsIn, settingsIn, skillSourcesOf } from "./settings.ts";

/** OpenCode takes the first of these names that it finds, and leaves the others. */
export const INSTRUCTION_NAMES = ["AGENTS.md", "CLAUDE.md", "CONTEXT.md"];
export const SHARED_SKILL_FOLDERS = [".claude/skills", ".agents/skills"];
const ATTACHED = /(?<![\w`])@(\.?[^\s`,.]*(?:\.[^\s`,.]+)*)/g;

type Exists = (path: string) => boolean;

/** The instruction files of some folders that share one choice of name. */
export function firstInstructions(folders: string[], exists: Exists): string[] {
  return (
    INSTRUCTION_NAMES.map((name) => atEachLevel(folders, [name]).filter(exists)).find(({ length }) => length) ?? []
  );
}

/** The instruction file that OpenCode takes from each folder under the project. */
export function nestedAmong(paths: string[], exists: Exists): string[] {
  const folders = paths
    .filter((path) => INSTRUCTION_NAMES.some((name) => path.endsWith(`/${name}`)) && !path.startsWith("../"))
    .map((path) => posix.dirname(path));
  return [...new Set(folders)].flatMap((folder) => firstInstructions([folder], exists));
}

export function instructionFiles(layout: Layout, project: RuntimeSettings): string[] {
  const { root } = project;
  const levels = levelsOf(root);
  const exists: Exists = (path) => entryAt(layout, path) !== undefined;
  const globs = settingsIn(layout, project).flatMap(instructionsOf).filter(isRelative).map(posix.normalize);
  const named = (globs.length > 0 ? levels : []).flatMap((level) => {
    const from = posix.resolve(root, level);
    return [...layout.keys()].filter((path) => {
      const seen = posix.relative(from, posix.resolve(root, path));
      return globs.some((glob) => !/^!|\/$/.test(glob) && matchesGlob(seen, glob)) && exists(path);
    });
  });
  return [...new Set([...firstInstructions(levels, exists), ...named])];
}

export function contents(layout: Layout, project: RuntimeSettings): SetupContents {
  const always = new Set(instructionFiles(layout, project));
  const nested = nestedAmong([...layout.keys()], (path) => entryAt(layout, path) !== undefined);
  return {
    nested: nested.filter((path) => !always.has(path)),
    skills: skillFiles(layout, project).flatMap((path) => {
      const text = textAt(layout, path) ?? "";
      const name = settingOf(text, "name");
      return typeof name === "string" ? { name, path, attaches: attachedBy(text, project) } : [];
    }),
    commands: commandsIn(layout, project),
    tools: toolsIn(layout, project),
  };
}

/** Each SKILL.md that OpenCode opens, whether or not it is a skill. */
export function skillFiles(layout: Layout, project: RuntimeSettings): string[] {
  const folders = [
    ...atEachLevel(levelsOf(project.root), [...SHARED_SKILL_FOLDERS, ".opencode/skill", ".opencode/skills"]),
    ...skillPaths(layout, project),
  ];
  const paths = filesUnder(layout, folders).map(({ path }) => path);
  return [...new Set(paths.filter((path) => posix.basename(path) === SKILL_FILE))];
}

export function skillPaths(layout: Layout, project: RuntimeSettings): string[] {
  // A later list replaces an earlier one.
  const lists = settingsIn(layout, project).map((settings) => skillSourcesOf(settings, "paths"));
  return (lists.findLast(({ length }) => length) ?? [])
    .filter(isRelative)
    .map((path) => workspacePath(project.root, path));
}

/** The modules that OpenCode imports. */
export function modulesIn(layout: Layout, project: RuntimeSettings, kind: "tool" | "plugin"): string[] {
  return ownFiles(layout, project, kind).flatMap(({ path, rest }) => (/^[^/]+\.[jt]s$/.test(rest) ? path : []));
}

/** The files in `.opencode/KIND`, or its plural. */
export function ownFiles(layout: Layout, { root }: RuntimeSettings, kind: string): { path: string; rest: string }[] {
  return filesUnder(layout, atEachLevel(levelsOf(root), [`.opencode/${kind}`, `.opencode/${kind}s`]));
}

function commandsIn(layout: Layout, project: RuntimeSettings): Offered[] {
  const fromFiles = ownFiles(layout, project, "command").flatMap(({ path, rest }) => {
    if (!rest.endsWith(".md")) return [];
    const text = textAt(layout, path) ?? "";
    const name = settingOf(text, "name");
    return { name: typeof name === "string" ? name : rest.slice(0, -3), path, attaches: attachedBy(text, project) };
  });
  const fromSettings = placedSettingsIn(layout, project).flatMap(({ settings, folder }) =>
    Object.entries(settings.command ?? {}).map(([name, command]) => {
      const template = String(command?.template);
      const definition = [
        template,
        ...includedBy(template, folder, project).flatMap((path) => textAt(layout, path) ?? []),
      ];
      return { name, definition, attaches: attachedBy(definition.join("\n"), project) };
    }),
  );
  return [...fromFiles, ...fromSettings];
}

/** OpenCode looks for `@path` from the top of the repository. */
function attachedBy(text: string, { root }: RuntimeSettings): string[] {
  return Array.from(text.matchAll(ATTACHED), ([, path = ""]) => path)
    .filter((path) => path !== "" && isRelative(path))
    .map((path) => workspacePath(root, topOf(root), path));
}

/** A module's default export is a tool of the module's name, and each other export is `module_export`. */
function toolsIn(layout: Layout, project: RuntimeSettings): Offered[] {
  const own = modulesIn(layout, project, "tool").flatMap((path) => {
    const { name } = posix.parse(path);
    return [name, `${name}_*`].map((each) => ({ name: each, path }));
  });
  const servers = settingsIn(layout, project).flatMap(({ mcp }) => Object.keys(mcp ?? {}));
  return [...own, ...servers.map((name) => ({ name: `${serverName(name)}_*` }))];
}
