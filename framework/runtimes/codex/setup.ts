// Codex's own rules for finding instructions, skills and agents, applied to a layout.

import { posix } from "node:path";
import { entryAt, type Layout, layered, textAt } from "../../base/files/layout.ts";
import { jsonAt } from "../../base/input/jsonc.ts";
import { type Agent, settingOf } from "../agents.ts";
import { hooksIn, scriptsOf } from "../hooks-and-servers.ts";
import { withImportedFiles } from "../imports.ts";
import type { RuntimeSettings, Setup } from "../runtime.ts";
import type { Ignored, Offered } from "../setup-contents.ts";
import { atEachLevel, filesIn, filesUnder, findSetupFiles, folderIn, levelsOf, linksAmong } from "../setup-files.ts";
import { numberOf, objectOf, objectsOf, textOf } from "../transcripts/json.ts";
import { removeGatekeeper, removeGuard } from "./intents.ts";
import { INSTRUCTION_BYTES } from "./messages.ts";
import {
  agentFiles,
  downTo,
  HOOKS_FILE,
  mcpServersIn,
  SETTINGS_FILE,
  servers,
  settingsIn,
  tomlAt,
  writableRootsIn,
} from "./settings.ts";

const INSTRUCTIONS = "AGENTS.md";
const SKILL_FOLDERS = [".agents/skills", ".codex/skills"];
/** The rest of .codex/ may be a login and sessions, where it is someone's CODEX_HOME. */
const NOT_SETUP = /(?:^|\/)\.codex\/(?:auth\.json|history\.jsonl|(?:archived_)?sessions\/|log\/|[^/]*\.sqlite)/;
/** `general` and `explore` are what scripts call Codex's `default` and `explorer`. */
const BUILT_IN_AGENTS = ["default", "explorer", "worker", "general", "explore"];

export const setup: Setup = {
  places: [".codex/", ".agents/skills/", INSTRUCTIONS],
  skillFolder: ".agents/skills",

  promptFiles(folder, project) {
    const { root } = project;
    const levels = folder === root ? levelsOf(root) : ["."];
    const places = atEachLevel(levels, [".codex", ".agents/skills"]);
    const own = new Map(
      places
        .flatMap((place) => [...folderIn(root, posix.join(folder, place), place)])
        .filter(([path]) => !NOT_SETUP.test(path)),
    );
    const names = instructionNames(own, project);
    const paths = [
      ...atEachLevel(levels, names),
      // Codex tells the model to look for these itself.
      ...findSetupFiles(folder, (path) => names.includes(posix.basename(path))),
    ];
    const included = withImportedFiles(root, folder, includedFiles(own, project));
    return layered(included, filesIn(root, folder, paths), own, linksAmong(root, folder, paths));
  },

  adapt(layout, project, intent) {
    removeGuard(layout, project);
    if (!project.plugins || intent) removeGatekeeper(layout, project);
  },

  ownAgents(layout, project) {
    const fromFiles = agentFiles(layout, project).map((path): Agent => {
      const id = posix.basename(path, ".toml");
      return { id, name: textOf(tomlAt(layout, path).name) ?? id, path, origin: layout.get(path)?.origin ?? path };
    });
    const declared = Object.entries(objectOf(settingsIn(layout, project).agents)).flatMap(([name, role]) =>
      role instanceof Object ? name : [],
    );
    const others = [...new Set([...declared, ...BUILT_IN_AGENTS])].filter(
      (id) => !fromFiles.some(({ name }) => name === id),
    );
    return [...fromFiles, ...others.map((name) => ({ name, id: name }))];
  },

  defaultAgent: () => undefined,

  instructionFiles: (layout, project) => chosenInstructions(layout, project).whole,

  includedFiles,

  servers,

  contents(layout, project) {
    const names = instructionNames(layout, project);
    return {
      nested: [...layout.keys()].filter((path) => /^[^.].*\//.test(path) && names.includes(posix.basename(path))),
      skills: skillsIn(layout, project),
      commands: [],
      tools: mcpServersIn(settingsIn(layout, project)).map((name) => ({ name: `${name}_*` })),
    };
  },

  review(layout, project) {
    const { cut, passedOver } = chosenInstructions(layout, project);
    const tooLong = "Codex cuts instructions off at project_doc_max_bytes, so some or all of it is not sent";
    return { ignored: [...passedOver, ...cut.map((file) => ({ file, why: tooLong }))], problems: [] };
  },

  opensOutsidePaths: (layout, project) => writableRootsIn(settingsIn(layout, project)).length > 0,
};

export function skillsIn(layout: Layout, project: RuntimeSettings): Offered[] {
  const folders = SKILL_FOLDERS.flatMap((folder) => downTo(project, folder));
  return filesUnder(layout, folders)
    .filter(({ path }) => posix.basename(path) === "SKILL.md")
    .map(({ path }) => ({
      name: textOf(settingOf(textAt(layout, path) ?? "", "name")) ?? posix.basename(posix.dirname(path)),
      path,
    }));
}

/** In each folder, Codex takes the first of these that it finds. */
function instructionNames(layout: Layout, project: RuntimeSettings): string[] {
  const fallbacks = [settingsIn(layout, project).project_doc_fallback_filenames ?? []].flat().map(String);
  return ["AGENTS.override.md", INSTRUCTIONS, ...fallbacks];
}

function chosenInstructions(
  layout: Layout,
  project: RuntimeSettings,
): { whole: string[]; cut: string[]; passedOver: Ignored[] } {
  const chosen = { whole: [] as string[], cut: [] as string[], passedOver: [] as Ignored[] };
  let room = numberOf(settingsIn(layout, project).project_doc_max_bytes) ?? INSTRUCTION_BYTES;
  for (const folder of downTo(project, ".")) {
    const paths = instructionNames(layout, project).map((name) => posix.join(folder, name));
    const [first, ...others] = paths.filter((path) => entryAt(layout, path));
    if (first === undefined) continue;
    room -= Buffer.byteLength(textAt(layout, first) ?? "");
    (room >= 0 ? chosen.whole : chosen.cut).push(first);
    chosen.passedOver.push(...others.map((file) => ({ file, why: `Codex reads ${first} in its place` })));
  }
  return chosen;
}

function includedFiles(layout: Layout, project: RuntimeSettings): string[] {
  const hookFiles = downTo(project, HOOKS_FILE).map((path) => jsonAt(layout, path));
  const settings = [...downTo(project, SETTINGS_FILE).map((path) => tomlAt(layout, path)), project.settings];
  const declared = objectsOf(Object.values(objectOf(settingsIn(layout, project).mcp_servers)));
  const programs = [...[...hookFiles, ...settings].flatMap(hooksIn), ...declared];
  return [...promptsNamed(layout, project), ...scriptsOf(programs, project.root)];
}

/** The prompts that the settings name, each from the folder of its settings. */
function promptsNamed(layout: Layout, project: RuntimeSettings): string[] {
  return downTo(project, SETTINGS_FILE).flatMap((file) => {
    const { model_instructions_file, experimental_compact_prompt_file, agents } = tomlAt(layout, file);
    const roles = Object.values(objectOf(agents)).map((role) => objectOf(role).config_file);
    return [model_instructions_file, experimental_compact_prompt_file, ...roles].flatMap((path) =>
      typeof path === "string" && !/^[~/]/.test(path) ? posix.join(posix.dirname(file), path) : [],
    );
  });
}
