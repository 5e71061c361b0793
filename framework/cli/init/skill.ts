import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { shippedFile } from "../../base/files/shipped.ts";
import type { Project } from "../../project/project.ts";
import { chooseRuntime } from "../../project/runtime-choice.ts";
import { RUNTIMES } from "../../runtimes/index.ts";
import type { Runtime } from "../../runtimes/runtime.ts";
import { findProjectSessions } from "../../runtimes/transcripts/project-sessions.ts";
import { type Addition, Additions } from "./additions.ts";
import { runtimesUsed } from "./survey.ts";

export const SKILL_NAME = "conduct-rules";
const RECENT = 30 * 24 * 60 * 60 * 1000;
const SKILL_FILE = `${SKILL_NAME}/SKILL.md`;

/** Lays the skill where each of the project's runtimes reads it, in as few folders as that takes. */
export function initSkill(project: Project, named: string | undefined): Addition[] {
  const folders: string[] = [];
  const choosiestFirst = runtimesFor(project, named).toSorted((a, b) => a.skillFolders.length - b.skillFolders.length);
  for (const { skillFolders } of choosiestFirst)
    if (!skillFolders.some((folder) => folders.includes(folder))) folders.push(...skillFolders.slice(0, 1));
  const additions = new Additions(project.root);
  const text = readFileSync(shippedFile(`skill/${SKILL_NAME}.md`));
  for (const folder of folders) additions.create(`${folder}/${SKILL_FILE}`, text);
  return additions.made;
}

/** Those with files or recent sessions here. Failing that, those that could read its files, or else all. */
function runtimesFor(project: Project, named: string | undefined): readonly Runtime[] {
  if (named) return [chooseRuntime(project, named)];
  const withFiles = RUNTIMES.filter(({ history }) => history.files);
  const { searched } = findProjectSessions(project.root, { since: Date.now() - RECENT, runtimes: withFiles });
  const ranHere = withFiles.filter(({ name }) => searched.some(({ runtime, files }) => runtime === name && files > 0));
  const used = [...runtimesUsed(project), ...ranHere, ...(project.config.runtime ? [chooseRuntime(project)] : [])];
  if (used.length > 0) return used;
  const possible = RUNTIMES.filter(({ setup }) => setup.places.some((place) => existsSync(join(project.root, place))));
  return possible.length > 0 ? possible : RUNTIMES;
}
