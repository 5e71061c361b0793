// The plugins and skills that a repository publishes. Paths are from the project's folder.

import { existsSync } from "node:fs";
import { posix, resolve } from "node:path";
import { textAt } from "../../base/files/layout.ts";
import { foldersOf, isOutside, isWithin, normalizePath } from "../../base/files/paths.ts";
import { isFolder } from "../../base/files/real-path.ts";
import { parseJsonc } from "../../base/input/jsonc.ts";
import type { Reporter } from "../../base/input/reporter.ts";
import { distinct, listOf } from "../../base/text/lists.ts";
import { MANIFEST, namedPlaces, placesOf, skillName } from "../../runtimes/plugin-format.ts";
import { filesIn, filesMatching, findSetupFiles, SKILL_FILE } from "../../runtimes/setup-files.ts";
import { type Json, objectOf, objectsOf, textOf } from "../../runtimes/transcripts/json.ts";
import type { Config } from "../config-schema.ts";
import { DEFAULT_SCENARIOS } from "../config-schema.ts";

const MANIFESTS = [MANIFEST, ".codex-plugin/plugin.json"];
const MARKETPLACE = ".claude-plugin/marketplace.json";
const SETTINGS = ".claude/settings.json";
/** What lies in these is installed, or an example, and is found only when it is named. */
const NOT_PUBLISHED = /^(?:\..+|_*(?:fixture|test|example|template|eval)s?_*|testdata|vendor|node_modules)$/;

export interface PublishedSkill {
  name: string;
  /** Holds its SKILL.md. */
  folder: string;
}

export interface PublishedPlugin {
  name: string;
  folder: string;
  /** Its own manifest, over what a marketplace's entry says of it. */
  manifest: Json;
  /** The file that holds just that manifest, if one does. Else where it comes from, as `FILE#NAME`. */
  declaredIn: string;
  skills: PublishedSkill[];
  /** The project's settings enable it, and the repository does not otherwise publish it. */
  installed?: boolean;
}

export interface Published {
  plugins: PublishedPlugin[];
  /** Those that belong to no plugin. */
  skills: PublishedSkill[];
}

/** What `pluginDirs` names, or else what is found, and the local plugins that the project's settings enable. */
export function findPublished(root: string, config: Config): Published {
  const { enabled, disabled } = chosenBySettings(root);
  const named = config.pluginDirs && listOf(config.pluginDirs).map((folder) => normalizePath(root, folder));
  const found = named ? named.map((folder) => publishedIn(root, folder)) : [discovered(root, config, disabled)];
  const plugins = distinct([...found.flatMap((each) => each.plugins), ...enabled], ({ name }) => name);
  const ofPlugins = new Set(plugins.flatMap(({ skills }) => skills.map(({ folder }) => folder)));
  const skills = found.flatMap((each) => each.skills).filter(({ folder }) => !ofPlugins.has(folder));
  return { plugins, skills: distinct(skills) };
}

export function checkPluginDirs(root: string, { pluginDirs }: Config, report: Reporter): void {
  for (const written of listOf(pluginDirs)) {
    const folder = normalizePath(root, written);
    const { plugins, skills } = publishedIn(root, folder);
    if (isOutside(folder)) report.error(["pluginDirs"], `"${written}" lies outside the project`);
    else if (!isFolder(root, folder)) report.error(["pluginDirs"], `there is no folder "${written}"`);
    else if (plugins.length + skills.length === 0)
      report.error(["pluginDirs"], `"${written}" has no ${MANIFEST}, marketplace or ${SKILL_FILE}`);
  }
}

function discovered(root: string, config: Config, disabled: string[]): Published {
  const forScenarios = foldersForScenarios(root, config);
  const isPublished = (folder: string): boolean =>
    !forScenarios.some((each) => isWithin(folder, each)) &&
    (folder === "." || !folder.split("/").some((name) => NOT_PUBLISHED.test(name)));
  const folders = findSetupFiles(root, (path) => MANIFESTS.some((name) => `/${path}`.endsWith(`/${name}`)))
    .map((path) => posix.join(path, "../.."))
    .filter(isPublished);
  const listed = marketplaceIn(root, ".").plugins;
  // A build may keep copies of a plugin further down, so the shallowest comes first.
  const byDepth = folders.sort((a, b) => foldersOf(a).length - foldersOf(b).length);
  const plugins = [
    ...listed,
    ...byDepth.flatMap((folder) => (listed.some((each) => each.folder === folder) ? [] : pluginAt(root, folder))),
  ];
  return {
    plugins: plugins.filter(({ folder, name }) => !disabled.includes(`${folder} ${name}`)),
    skills: [...skillAt(root, "."), ...skillsUnder(root, "skills")],
  };
}

/** A folder that `pluginDirs` names: a marketplace, a plugin, a skill, or one that holds such folders. */
function publishedIn(root: string, folder: string): Published {
  if (isOutside(folder) || !isFolder(root, folder)) return { plugins: [], skills: [] };
  const inner = filesMatching(resolve(root, folder), [`*/${MANIFEST}`]).map((at) => posix.join(folder, at, "../.."));
  const choices = [
    pluginAt(root, folder),
    marketplaceIn(root, folder).plugins,
    inner.flatMap((each) => pluginAt(root, each)),
  ];
  const plugins = choices.find(({ length }) => length > 0) ?? [];
  return { plugins, skills: plugins.length > 0 ? [] : skillsUnder(root, folder) };
}

function pluginAt(root: string, folder: string): PublishedPlugin[] {
  const file = MANIFESTS.map((name) => posix.join(folder, name)).find((path) => existsSync(resolve(root, path)));
  if (!file) return [];
  const manifest = jsonIn(root, file);
  const name = textOf(manifest.name) || posix.basename(resolve(root, folder));
  const skills = skillsIn(root, folder, placesOf(manifest, "skills"));
  return [{ name, folder, manifest, declaredIn: file, skills: skills.length > 0 ? skills : skillAt(root, folder) }];
}

/** A marketplace's entries whose source is a folder of the project, and the names that it lists them by. */
function marketplaceIn(root: string, top: string): { plugins: PublishedPlugin[]; names: string[] } {
  const file = posix.join(top, MARKETPLACE);
  const { plugins, metadata } = jsonIn(root, file);
  const entries = objectsOf(plugins).flatMap(({ source, strict, category, tags, ...entry }) => {
    const name = textOf(entry.name);
    if (typeof source !== "string" || !name) return [];
    const bases = [textOf(objectOf(metadata).pluginRoot) ?? ".", "."];
    const folder = bases
      .map((base) => normalizePath(root, posix.join(top, base, source)))
      .find((path) => !isOutside(path) && isFolder(root, path));
    if (folder === undefined) return [];
    const [own] = pluginAt(root, folder);
    const manifest = { ...entry, ...own?.manifest };
    if (own && Object.keys(manifest).every((key) => key in own.manifest)) return { name, plugin: own };
    // Several entries may share one folder, each with some of its skills.
    const listed = namedPlaces(entry, "skills");
    const skills = skillsIn(root, folder, !own && listed.length > 0 ? listed : placesOf(manifest, "skills"));
    const plugin = { name: own?.name ?? name, folder, manifest, declaredIn: `${file}#${name}` };
    return { name, plugin: { ...plugin, skills: skills.length > 0 ? skills : skillAt(root, folder) } };
  });
  return { plugins: entries.map(({ plugin }) => plugin), names: entries.map(({ name }) => name) };
}

/** Of the local marketplaces that Claude Code's settings declare: the plugins that are on, and `FOLDER NAME` of the others. */
function chosenBySettings(root: string): { enabled: PublishedPlugin[]; disabled: string[] } {
  const { extraKnownMarketplaces, enabledPlugins } = jsonIn(root, SETTINGS);
  const chosen = { enabled: [] as PublishedPlugin[], disabled: [] as string[] };
  for (const [marketplace, declared] of Object.entries(objectOf(extraKnownMarketplaces))) {
    const { source, path } = objectOf(objectOf(declared).source);
    if (typeof path !== "string" || (source !== "directory" && source !== "file")) continue;
    const top = normalizePath(root, source === "file" ? posix.join(path, "../..") : path);
    const { plugins, names } = marketplaceIn(root, top);
    for (const [index, plugin] of plugins.entries()) {
      // The repository's own marketplace is published, whether or not the team uses it.
      const isOn = objectOf(enabledPlugins)[`${names[index]}@${marketplace}`] ?? top === ".";
      if (!isOn) chosen.disabled.push(`${plugin.folder} ${plugin.name}`);
      else if (objectOf(enabledPlugins)[`${names[index]}@${marketplace}`])
        chosen.enabled.push({ ...plugin, installed: true });
    }
  }
  return chosen;
}

/** A plugin's skills. Each place is a skill's folder, or holds such folders. */
function skillsIn(root: string, plugin: string, places: string[]): PublishedSkill[] {
  const skills = places.flatMap((place) => {
    const folder = posix.join(plugin, place);
    const own = skillAt(root, folder);
    return own.length > 0 ? own : skillsMatching(root, folder, `*/${SKILL_FILE}`);
  });
  return distinct(skills);
}

/** The skills at any depth of a folder. One within another's folder is a file of that one. */
function skillsUnder(root: string, folder: string): PublishedSkill[] {
  const all = skillsMatching(root, folder, `**/${SKILL_FILE}`);
  return all.filter((skill) => !all.some((other) => other !== skill && isWithin(skill.folder, other.folder)));
}

function skillsMatching(root: string, folder: string, glob: string): PublishedSkill[] {
  const paths = isFolder(root, folder) ? filesMatching(resolve(root, folder), [glob]) : [];
  return paths.flatMap((path) => skillAt(root, posix.join(folder, path, "..")));
}

function skillAt(root: string, folder: string): PublishedSkill[] {
  const text = textIn(root, posix.join(folder, SKILL_FILE));
  return text === undefined ? [] : [{ name: skillName(text, resolve(root, folder)), folder }];
}

function jsonIn(root: string, file: string): Json {
  return parseJsonc(textIn(root, file) ?? "", file);
}

function textIn(root: string, file: string): string | undefined {
  return textAt(filesIn(root, root, [file]), file);
}

/** The plugins' skills, and then those that stand alone. */
export function allSkills({ plugins, skills }: Published): PublishedSkill[] {
  return [...plugins.flatMap((plugin) => plugin.skills), ...skills];
}

/** The folders of a project whose files are for scenarios. */
export function foldersForScenarios(root: string, { scenarios = DEFAULT_SCENARIOS, fixture = "." }: Config): string[] {
  return [scenarios, fixture].map((folder) => normalizePath(root, folder)).filter((folder) => folder !== ".");
}
