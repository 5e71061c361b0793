// What looks meant for Claude Code and does not reach its model, and why.

import { entryAt, type Layout, textAt } from "../../base/files/layout.ts";
import { foldersOf } from "../../base/files/paths.ts";
import { jsonAt } from "../../base/input/jsonc.ts";
import { settingOf } from "../agents.ts";
import type { RuntimeSettings } from "../runtime.ts";
import { descriptionOf, type Ignored, type SetupReview } from "../setup-contents.ts";
import { atEachLevel, filesIn, levelsOf } from "../setup-files.ts";
import { objectOf } from "../transcripts/json.ts";
import { PERSONAL } from "./home.ts";
import { importsOf, instructionFiles, isExcluded, MAX_IMPORT_HOPS, mentionsIn, nestedFiles } from "./instructions.ts";
import { pluginsIn } from "./plugins.ts";
import { SETTINGS_FILE } from "./settings.ts";
import { markdownIn, SKILL_PATH } from "./setup-contents.ts";

const ELSEWHERE: [RegExp, string][] = [
  [/(?:^|\/)AGENTS\.md$/, "Claude Code reads it only where there is no CLAUDE.md. Put @AGENTS.md in CLAUDE.md"],
  [
    /(?:^|\/)skill\.md$/i,
    "Claude Code finds a skill only as .claude/skills/NAME/SKILL.md, spelled so, or through `pluginDirs`",
  ],
  [/(?:^|\/)\.opencode\/commands?\//, "Claude Code takes commands only from .claude/commands"],
];

export function review(layout: Layout, project: RuntimeSettings, candidates: string[]): SetupReview {
  const { root } = project;
  const read = [...instructionFiles(layout, project), ...nestedFiles(layout, project)];
  const personal = filesIn(root, root, atEachLevel(levelsOf(root), ["CLAUDE.local.md", ".claude/settings.local.json"]));
  const ignored = [
    ...[...personal.keys()].map((file) => ({ file, why: PERSONAL, quiet: true })),
    ...candidates
      .filter((file) => !read.includes(file) && !SKILL_PATH.test(file))
      .flatMap((file) => passedOver(file, layout, project)),
    ...read.flatMap((file) => unfollowedImports(file, layout, project, read)),
    ...markdownIn(layout, project, "agents").flatMap(({ path }) => unusableAgent(path, layout)),
    ...pluginsLeftOut(layout, project),
  ];
  return { ignored, problems: [] };
}

function passedOver(file: string, layout: Layout, project: RuntimeSettings): Ignored[] {
  if (/(?:CLAUDE|AGENTS|\/rules\/.+)\.md$/.test(file) && isExcluded(layout, project, file))
    return [{ file, why: "the setting claudeMdExcludes names it", quiet: true }];
  const [, why] = ELSEWHERE.find(([pattern]) => pattern.test(file)) ?? [];
  const belongsToSkill = foldersOf(file).some(
    (folder) => SKILL_PATH.test(`${folder}/SKILL.md`) && layout.has(`${folder}/SKILL.md`),
  );
  return why && !belongsToSkill ? [{ file, why }] : [];
}

function unfollowedImports(file: string, layout: Layout, { root }: RuntimeSettings, read: string[]): Ignored[] {
  const outside = mentionsIn(textAt(layout, file) ?? "").filter((path) => /^~?\/.*\.md$/.test(path));
  const unread = importsOf(layout, file).filter((path) => !read.includes(path));
  const punctuated = unread.flatMap((path) => /^(.+?)[.,;:!?)]+$/.exec(path)?.[1] ?? []);
  const because = (paths: string[], why: string): Ignored[] => paths.map((path) => ({ file: path, why }));
  return [
    ...because(outside, `${file} imports it from outside the repository, which is all that a trial has`),
    ...because(
      unread.filter((path) => path.endsWith(".md") && entryAt(layout, path)),
      `Claude Code follows at most ${MAX_IMPORT_HOPS} imports in a row, and none that claudeMdExcludes names`,
    ),
    ...because(
      [...filesIn(root, root, punctuated).keys()].filter((path) => !read.includes(path)),
      `in ${file}, Claude Code takes the mark after this path for a part of it. Put a space between them`,
    ),
  ];
}

function unusableAgent(file: string, layout: Layout): Ignored[] {
  const text = textAt(layout, file) ?? "";
  const lacking = !settingOf(text, "name") ? "name" : !descriptionOf(text) && "description";
  const why = `Claude Code offers no agent whose front matter lacks a \`${lacking}\``;
  return lacking ? [{ file, why, quiet: /\/README\.md$/i.test(file) }] : [];
}

function pluginsLeftOut(layout: Layout, { root, plugins }: RuntimeSettings): Ignored[] {
  const { enabledPlugins } = jsonAt(filesIn(root, root, [SETTINGS_FILE]), SETTINGS_FILE);
  const isLaid = (id: string): boolean => pluginsIn(layout).some(({ name }) => id.startsWith(`${name}@`));
  if (plugins || Object.entries(objectOf(enabledPlugins)).every(([id, isOn]) => !isOn || isLaid(id))) return [];
  const why = "trials load plugins from outside the repository only with `plugins: true` in conduct.yaml";
  return [{ file: `${SETTINGS_FILE}#enabledPlugins`, why, quiet: true }];
}
