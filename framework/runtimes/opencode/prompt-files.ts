// Which files on disk OpenCode would read, if it were started in a folder.
import { existsSync } from "node:fs";
import { posix, resolve } from "node:path";
import type { Layout } from "../../base/files/layout.ts";
import { withImportedFiles } from "../imports.ts";
import type { RuntimeSettings } from "../runtime.ts";
import {
  atEachLevel,
  canBeLaid,
  filesIn,
  filesMatching,
  findSetupFiles,
  folderIn,
  levelsOf,
  SKILL_FILE,
} from "../setup-files.ts";
import { includedFiles, instructionsOf, isRelative, SETTINGS_FILES, settingsIn } from "./settings.ts";
import {
  firstInstructions,
  INSTRUCTION_NAMES,
  modulesIn,
  nestedAmong,
  SHARED_SKILL_FOLDERS,
  skillPaths,
} from "./setup-contents.ts";

export function promptFiles(folder: string, project: RuntimeSettings): Layout {
  const { root } = project;
  const levels = folder === root ? levelsOf(root) : ["."];
  const exists = (path: string): boolean => existsSync(resolve(folder, path));
  const folders = (paths: string[]): Layout =>
    new Map(paths.flatMap((path) => [...folderIn(root, resolve(folder, path), path)]));
  const own = new Map([
    ...filesIn(root, folder, atEachLevel(levels, SETTINGS_FILES)),
    ...folders(atEachLevel(levels, [".opencode", ...SHARED_SKILL_FOLDERS])),
  ]);
  const matching = (from: string, globs: string[]): string[] =>
    exists(from) && canBeLaid(root, folder, from)
      ? filesMatching(resolve(folder, from), globs).map((path) => posix.join(from, path))
      : [];
  const globs = settingsIn(own, project).flatMap(instructionsOf).filter(isRelative);
  const named = [
    ...firstInstructions(levels, exists),
    ...nestedAmong(
      findSetupFiles(folder, (path) => INSTRUCTION_NAMES.includes(posix.basename(path))),
      exists,
    ),
    ...levels.flatMap((level) => matching(level, globs)),
    ...includedFiles(own, project),
  ];
  const skills = skillPaths(own, project).flatMap((path) => matching(path, [`**/${SKILL_FILE}`]));
  const modules = [...modulesIn(own, project, "tool"), ...(project.plugins ? modulesIn(own, project, "plugin") : [])];
  return new Map([
    ...withImportedFiles(root, folder, modules),
    ...folders(skills.map((path) => posix.dirname(path))),
    ...filesIn(root, folder, named),
    ...own,
  ]);
}
