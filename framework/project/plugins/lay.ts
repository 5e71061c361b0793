// Puts what a repository publishes where a runtime reads it.

import { posix } from "node:path";
import type { Layout, LayoutEntry } from "../../base/files/layout.ts";
import { isWithin } from "../../base/files/paths.ts";
import { realPathIn } from "../../base/files/real-path.ts";
import { distinct } from "../../base/text/lists.ts";
import { MANIFEST, PART_KINDS, type PartKind, placesOf } from "../../runtimes/plugin-format.ts";
import type { Ignored } from "../../runtimes/setup-contents.ts";
import { SKILL_FILE } from "../../runtimes/setup-files.ts";
import type { Config } from "../config-schema.ts";
import type { ChosenRuntime } from "../runtime-choice.ts";
import { allSkills, type Published, type PublishedSkill } from "./published.ts";
import { isEvalName, pluginFiles, skillFiles } from "./shipped-files.ts";

const PART_NAMES: Record<PartKind, string> = {
  skills: "skills",
  commands: "commands",
  agents: "agents",
  hooks: "hooks",
  mcpServers: "MCP servers",
  lspServers: "language servers",
  outputStyles: "output styles",
};

/** Adds them to the project's own set-up. A published skill takes the place of an installed copy, which may be stale. */
export function layPublished(
  layout: Map<string, LayoutEntry>,
  published: Published,
  config: Config,
  runtime: ChosenRuntime,
): void {
  const { setup, project } = runtime;
  const { root } = project;
  const all = allSkills(published);
  if (all.length + published.plugins.length === 0) return;
  const installed = setup.contents(layout, project).skills.map(({ name, path = "" }) => ({ name, path }));
  const lay = (files: Layout, place: string): void => {
    for (const [path, entry] of files) layout.set(`${place}/${path}`, entry);
  };
  for (const skill of looseSkills(published, runtime)) {
    const namesakes = installed.filter(({ name }) => name === skill.name).map(({ path }) => posix.dirname(path));
    // The set-up may have this very skill already, through a link or a setting.
    const isLaid = namesakes.some((folder) => realPathIn(root, folder) === realPathIn(root, skill.folder));
    const goes = (path: string, folder: string): boolean =>
      isWithin(path, folder) && (isLaid ? posix.relative(folder, path).split("/").some(isEvalName) : folder !== ".");
    for (const path of layout.keys()) if (namesakes.some((folder) => goes(path, folder))) layout.delete(path);
    if (!isLaid) lay(skillFiles(root, config, skill, all), `${setup.skillFolder}/${skill.name}`);
  }
  for (const plugin of setup.pluginFolder ? published.plugins : [])
    lay(pluginFiles(root, config, plugin), `${setup.pluginFolder}/${plugin.name.replace(/^\.|[^\w.-]/g, "_")}`);
}

/** What is published and does not carry over to a runtime. */
export function notCarriedOver(published: Published, config: Config, runtime: ChosenRuntime): Ignored[] {
  const { title, setup, project } = runtime;
  const laid = looseSkills(published, runtime);
  const rivals = (setup.pluginFolder ? published.skills : allSkills(published)).flatMap(({ name, folder }) => {
    const first = laid.find((each) => each.name === name)?.folder;
    const why = `the skill in ${first} has the same name`;
    return first === folder ? [] : { file: posix.join(folder, SKILL_FILE), why };
  });
  const parts = (setup.pluginFolder ? [] : published.plugins).flatMap((plugin) => {
    const { folder, manifest, declaredIn } = plugin;
    const files = [...pluginFiles(project.root, config, plugin).keys()].filter((path) => path !== MANIFEST);
    return PART_KINDS.filter((kind) => kind !== "skills").flatMap((kind) => {
      const why = `${title} gets a plugin's skills, and not its ${PART_NAMES[kind]}`;
      const inFiles = files.filter((path) => placesOf(manifest, kind).some((place) => isWithin(path, place)));
      const isInline = [manifest[kind]].flat().some((each) => each instanceof Object);
      const places = [
        ...inFiles.map((path) => posix.join(folder, path)),
        ...(isInline ? [`${declaredIn}#${kind}`] : []),
      ];
      return places.map((file) => ({ file, why, quiet: true }));
    });
  });
  return [...rivals, ...parts];
}

/** Whether the project's own folder is a plugin or a skill. Its agents/ is then a part of that. */
export function isPublishedWhole(published: Published): boolean {
  return [...published.plugins, ...published.skills].some(({ folder }) => folder === ".");
}

/** The skills that are laid by themselves. Of two with one name, the first is. */
function looseSkills(published: Published, { setup }: ChosenRuntime): PublishedSkill[] {
  return distinct(setup.pluginFolder ? published.skills : allSkills(published), ({ name }) => name);
}
