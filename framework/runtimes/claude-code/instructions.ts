// The instruction files that Claude Code loads: when it starts, and as the agent reads files.
import { posix } from "node:path";
import { entryAt, type Layout, textAt } from "../../base/files/layout.ts";
import { listOf } from "../../base/text/lists.ts";
import { matchesGlob } from "../../base/text/patterns.ts";
import { settingOf } from "../agents.ts";
import type { RuntimeSettings } from "../runtime.ts";
import { atEachLevel, filesUnder, levelsOf } from "../setup-files.ts";
import { settingsIn } from "./settings.ts";

const OWN_INSTRUCTIONS = ["CLAUDE.md", ".claude/CLAUDE.md"];
/** Read only where there is no CLAUDE.md. */
export const FALLBACK_INSTRUCTIONS = "AGENTS.md";
/** Claude Code follows a chain of imports no further. */
export const MAX_IMPORT_HOPS = 4;
const NESTED = /^(?!\.\.\/|\.claude\/).+\/(?:(?:CLAUDE|AGENTS)\.md|\.claude\/rules\/.+\.md)$/;
const NOT_PROSE = /^ *(```|~~~)[\s\S]*?^ *\1|`[^`\n]*`|<!--[\s\S]*?-->/gm;
const NOT_TEXT = /\.(?:png|jpe?g|gif|webp|pdf|zip)$/i;
const MENTION = /(?<=^|\s)@((?:\\ |[^\s#])+)/g;

/** The paths that a text names as `@PATH`, as they are written. */
export function mentionsIn(text: string): string[] {
  return Array.from(text.replace(NOT_PROSE, "").matchAll(MENTION), ([, path = ""]) => path.replaceAll("\\ ", " "));
}

/** The files of the repository that an instruction file takes in. They need not exist. */
export function importsOf(layout: Layout, path: string): string[] {
  return mentionsIn(textAt(layout, path) ?? "")
    .filter((written) => !/^[~/]/.test(written) && !NOT_TEXT.test(written))
    .map((written) => posix.join(posix.dirname(path), written));
}

export function isNestedInstruction(path: string): boolean {
  return NESTED.test(path);
}

export function instructionFiles(layout: Layout, project: RuntimeSettings): string[] {
  const levels = levelsOf(project.root);
  const main = usesFallback(layout, project) ? [FALLBACK_INSTRUCTIONS] : OWN_INSTRUCTIONS;
  const rules = rulesIn(layout, project).filter((path) => !settingOf(textAt(layout, path) ?? "", "paths"));
  return withImports(layout, project, [...atEachLevel(levels, main), ...rules]);
}

/** Those of subfolders, and the rules that have `paths`. */
export function nestedFiles(layout: Layout, project: RuntimeSettings): string[] {
  const always = new Set(instructionFiles(layout, project));
  const isPassedOver = (path: string): boolean =>
    posix.basename(path) === FALLBACK_INSTRUCTIONS &&
    (!usesFallback(layout, project) ||
      OWN_INSTRUCTIONS.some((name) => entryAt(layout, posix.join(posix.dirname(path), name))));
  const nested = [...layout.keys()].filter((path) => isNestedInstruction(path) && !isPassedOver(path));
  return withImports(layout, project, [...nested, ...rulesIn(layout, project)]).filter((path) => !always.has(path));
}

/** Whether the setting `claudeMdExcludes` keeps a file from the model. Its globs are tried on absolute paths. */
export function isExcluded(layout: Layout, project: RuntimeSettings, path: string): boolean {
  const globs = settingsIn(layout, project).flatMap(({ claudeMdExcludes }) => listOf(claudeMdExcludes).map(String));
  return globs.some((glob) => glob.startsWith("**/") && matchesGlob(`workspace/${path.replaceAll("../", "")}`, glob));
}

function usesFallback(layout: Layout, { root }: RuntimeSettings): boolean {
  return !atEachLevel(levelsOf(root), OWN_INSTRUCTIONS).some((path) => entryAt(layout, path));
}

function rulesIn(layout: Layout, { root }: RuntimeSettings): string[] {
  const files = filesUnder(layout, atEachLevel(levelsOf(root), [".claude/rules"]));
  return files.map(({ path }) => path).filter((path) => path.endsWith(".md"));
}

function withImports(layout: Layout, project: RuntimeSettings, paths: string[]): string[] {
  const found = new Set<string>();
  const isNew = (path: string): boolean =>
    !found.has(path) && entryAt(layout, path) !== undefined && !isExcluded(layout, project, path);
  for (let hop = 0, next = paths; hop <= MAX_IMPORT_HOPS; hop++) {
    const reached = next.filter(isNew);
    for (const path of reached) found.add(path);
    next = reached.flatMap((path) => importsOf(layout, path));
  }
  return [...found];
}
