// Which skills and plugin a suite's file is about. Paths are from the project's folder.
import { posix, resolve } from "node:path";
import { foldersOf, isWithin } from "../../base/files/paths.ts";
import { allSkills, findPublished, type PublishedPlugin, type PublishedSkill } from "../plugins/published.ts";
import { exists, type Suite } from "./translation.ts";

export interface Subject {
  /** The skill's or plugin's folder, against which the file's paths are read. */
  folder: string;
  name: string;
  skills: PublishedSkill[];
  plugin?: PublishedPlugin;
  /** Set where the project does not publish it. */
  pluginDirs?: string[];
}

/** The nearest folder above a file that is a skill or a plugin, or that holds published ones. */
export function subjectOf(suite: Suite, file: string): Subject {
  const held = allSkills(suite.published);
  const isOwner = (folder: string): boolean =>
    ["SKILL.md", ".claude-plugin/plugin.json"].some((name) => exists(suite, posix.join(folder, name))) ||
    suite.published.plugins.some((plugin) => plugin.folder === folder) ||
    held.some((skill) => isWithin(skill.folder, folder));
  return subjectIn(suite, foldersOf(file).find(isOwner) ?? ".");
}

export function subjectIn(suite: Suite, folder: string): Subject {
  const { root, config } = suite.project;
  const isInside = (each: { folder: string }): boolean => folder === "." || isWithin(each.folder, folder);
  const isPublished = folder === "." || [...allSkills(suite.published), ...suite.published.plugins].some(isInside);
  const published = isPublished ? suite.published : findPublished(root, { ...config, pluginDirs: [folder] });
  const skills = allSkills(published).filter(isInside);
  const [only, another] = published.plugins.filter(isInside);
  const plugin =
    published.plugins.find((each) => each.folder === folder) ??
    published.plugins.find((each) => each.skills.some((skill) => skill.folder === folder)) ??
    (another ? undefined : only);
  const name =
    skills.find((skill) => skill.folder === folder)?.name ??
    plugin?.name ??
    (skills.length === 1 ? skills[0]?.name : undefined) ??
    // A clone's folder may have any name, and an id must not change with it.
    (folder === "." ? "evals" : posix.basename(resolve(root, folder)));
  return { folder, name, skills, plugin, pluginDirs: isPublished ? undefined : [folder] };
}
