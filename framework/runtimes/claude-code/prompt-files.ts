// Which files on disk Claude Code would read or run, if it were started in a folder.
import { posix, resolve } from "node:path";
import { type Layout, layered } from "../../base/files/layout.ts";
import { withImportedFiles } from "../imports.ts";
import type { RuntimeSettings } from "../runtime.ts";
import { atEachLevel, filesIn, findSetupFiles, folderIn, levelsOf, linksAmong } from "../setup-files.ts";
import {
  FALLBACK_INSTRUCTIONS,
  importsOf,
  instructionFiles,
  isNestedInstruction,
  nestedFiles,
} from "./instructions.ts";
import { includedFiles, MCP_FILE } from "./settings.ts";
import { SKILL_PATH } from "./setup-contents.ts";

/** One person's settings, checkouts and login are not the team's set-up. */
const PERSONAL =
  /(?:^|\/)\.claude\/(?:settings\.local\.json$|\.credentials\.json$|(?:worktrees|projects|agent-memory-local)\/)/;

export function promptFiles(folder: string, project: RuntimeSettings): Layout {
  const { root } = project;
  const levels = folder === root ? levelsOf(root) : ["."];
  const below = findSetupFiles(folder, (path) => isNestedInstruction(path) || SKILL_PATH.test(path)).filter(
    (path) => !path.startsWith(".claude/"),
  );
  const skills = below.filter((path) => SKILL_PATH.test(path)).map((path) => posix.dirname(path));
  const own = new Map([
    ...filesIn(root, folder, atEachLevel(levels, [MCP_FILE])),
    ...[...atEachLevel(levels, [".claude"]), ...skills]
      .flatMap((path) => [...folderIn(root, resolve(folder, path), path)])
      .filter(([path]) => !PERSONAL.test(path)),
  ]);
  const named = filesIn(root, folder, [...atEachLevel(levels, ["CLAUDE.md", FALLBACK_INSTRUCTIONS]), ...below]);
  const found = layered(named, own);
  const read = (): string[] => [...instructionFiles(found, project), ...nestedFiles(found, project)];
  for (let known = 0; known < found.size; ) {
    known = found.size;
    const imports = read().flatMap((path) => importsOf(found, path));
    for (const [path, entry] of filesIn(root, folder, imports)) if (!found.has(path)) found.set(path, entry);
  }
  return new Map([
    ...withImportedFiles(root, folder, includedFiles(own, project)),
    ...filesIn(root, folder, read()),
    ...own,
    ...linksAmong(root, folder, [...read(), ...[...own.keys()].filter((path) => SKILL_PATH.test(path))]),
  ]);
}
