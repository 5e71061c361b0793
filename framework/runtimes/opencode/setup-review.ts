// What is amiss with a set-up on OpenCode: files that it passes over, and tools that it could not load.

import { posix, resolve } from "node:path";
import { type Layout, textAt } from "../../base/files/layout.ts";
import { jsonAt } from "../../base/input/jsonc.ts";
import type { Problem } from "../../base/input/problem.ts";
import { settingOf } from "../agents.ts";
import { importedPackages, modulesReached } from "../imports.ts";
import type { RuntimeSettings } from "../runtime.ts";
import { descriptionOf, type Ignored, type SetupReview } from "../setup-contents.ts";
import { canBeLaid, filesIn, filesMatching, levelsOf, SKILL_FILE } from "../setup-files.ts";
import { isReadable } from "./front-matter.ts";
import { installedPackage } from "./packages.ts";
import { instructionsOf, isRelative, settingsFilesIn, settingsIn, skillSourcesOf } from "./settings.ts";
import { contents, INSTRUCTION_NAMES, instructionFiles, modulesIn, skillFiles } from "./setup-contents.ts";

const ELSEWHERE: [RegExp, string][] = [
  [/(?:^|\/)\.claude\/commands\//, "OpenCode takes commands only from .opencode/commands"],
  [/(?:^|\/)\.claude\/agents\//, "OpenCode takes agents only from .opencode/agents"],
  [/(?:^|\/)\.mcp\.json$/, "OpenCode takes MCP servers only from `mcp` in opencode.json"],
  [/(?:^|\/)skill\.md$/i, `OpenCode finds a ${SKILL_FILE}, spelled so, only in a folder of skills or of skills.paths`],
];

export function review(layout: Layout, project: RuntimeSettings, candidates: string[]): SetupReview {
  const read = [...instructionFiles(layout, project), ...contents(layout, project).nested];
  const sources = settingsIn(layout, project).flatMap((settings) => [
    ...instructionsOf(settings),
    ...skillSourcesOf(settings, "paths"),
    ...skillSourcesOf(settings, "urls"),
  ]);
  const unreachable = sources.filter((entry) =>
    isRelative(entry) ? !canBeLaid(project.root, project.root, entry) : entry.startsWith("~"),
  );
  return {
    ignored: [
      ...candidates.flatMap((file) => (read.includes(file) ? [] : passedOver(file, layout, read))),
      ...skillFiles(layout, project).flatMap((file) => unusableSkill(file, layout)),
      ...read.flatMap((file) => unexpandedImports(file, layout, project)),
      ...pluginsLeftOut(layout, project),
      ...unreachable.map((file) => ({ file, why: "it lies outside the repository, which is all that a trial has" })),
    ],
    problems: [
      ...sources
        .filter((entry) => !isRelative(entry) && !unreachable.includes(entry))
        .map((file): Problem => {
          const message = "reaches the model from outside the repository, so the gate cannot see when it changes";
          return { file, line: 0, severity: "warning", message };
        }),
      ...missingPackages(layout, project),
    ],
  };
}

function passedOver(file: string, layout: Layout, read: string[]): Ignored[] {
  // The project's folder and those above it share one choice of name.
  const folderOf = (path: string): string => posix.dirname(path.replace(/^(?:\.\.\/)+/, ""));
  const rival = read.find(
    (path) => INSTRUCTION_NAMES.includes(posix.basename(path)) && folderOf(path) === folderOf(file),
  );
  if (rival && INSTRUCTION_NAMES.includes(posix.basename(file)))
    return [{ file, why: `OpenCode reads ${rival} in its place` }];
  const [, why] = ELSEWHERE.find(([pattern]) => pattern.test(file)) ?? [];
  return why && !layout.has(file) ? [{ file, why }] : [];
}

function pluginsLeftOut(layout: Layout, project: RuntimeSettings): Ignored[] {
  const { root, plugins } = project;
  if (plugins) return [];
  const written = filesIn(root, root, settingsFilesIn(layout, project));
  const files = levelsOf(root).flatMap((level) =>
    filesMatching(resolve(root, level), [".opencode/{plugin,plugins}/*.{js,ts}"]).map((path) =>
      posix.join(level, path),
    ),
  );
  const lists = [...written.keys()].filter((path) => jsonAt(written, path).plugin).map((path) => `${path}#plugin`);
  const why = "trials load the project's plugins only with `plugins: true` in conduct.yaml";
  return [...files, ...lists].map((file) => ({ file, why, quiet: true }));
}

function unusableSkill(file: string, layout: Layout): Ignored[] {
  if (!isReadable(layout, file)) return [{ file, why: "its front matter is not valid YAML. Put its values in quotes" }];
  const text = textAt(layout, file) ?? "";
  const lacking = typeof settingOf(text, "name") !== "string" ? "name" : !descriptionOf(text) && "description";
  return lacking ? [{ file, why: `OpenCode offers no skill whose front matter lacks a \`${lacking}\`` }] : [];
}

/** A line such as `@docs/style.md` takes that file in on Claude Code, and is mere text here. */
function unexpandedImports(file: string, layout: Layout, { root }: RuntimeSettings): Ignored[] {
  const paths = Array.from((textAt(layout, file) ?? "").matchAll(/(?<!\S)@(\S+\.md)\b/g), ([, path = ""]) =>
    posix.join(posix.dirname(file), path),
  );
  const why = `OpenCode does not follow the @ in ${file}. List it under \`instructions\` in opencode.json`;
  return [...filesIn(root, root, paths).keys()]
    .filter((path) => !layout.has(path))
    .map((path) => ({ file: path, why }));
}

/** Plain OpenCode installs these when it starts. A trial does not, since that needs the network. */
function missingPackages(layout: Layout, project: RuntimeSettings): Problem[] {
  // OpenCode drops in silence a plugin that it cannot load, so the trials would pass without it.
  const own = [...modulesIn(layout, project, "tool"), ...modulesIn(layout, project, "plugin")];
  const missingIn = (modules: string[]): string[] =>
    [
      ...new Set(modulesReached(layout, modules).flatMap((path) => importedPackages(textAt(layout, path) ?? ""))),
    ].filter((name) => !installedPackage(name, project));
  const first = own.find((path) => missingIn([path]).length > 0);
  if (first === undefined) return [];
  const names = missingIn(own);
  const install = `npm install --prefix ${posix.join(first, "../..")} ${names.join(" ")}`;
  const message = `OpenCode cannot load this file until ${names.join(", ")} is installed. Run: ${install}`;
  return [{ file: layout.get(first)?.origin ?? first, line: 0, severity: "error", message }];
}
