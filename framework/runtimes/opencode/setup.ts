import { posix } from "node:path";
import { type Layout, textAt } from "../../base/files/layout.ts";
import { type Agent, listAgents } from "../agents.ts";
import type { RuntimeSettings, Setup } from "../runtime.ts";
import { levelsOf } from "../setup-files.ts";
import { promptFiles } from "./prompt-files.ts";
import {
  includedFiles,
  removeGuard,
  removeIntentPlugins,
  removePlugins,
  SETTINGS_FILES,
  servers,
  settingsIn,
  withoutPlugins,
} from "./settings.ts";
import { contents, instructionFiles } from "./setup-contents.ts";
import { review } from "./setup-review.ts";

const BUILT_IN_AGENTS = ["build", "plan", "general", "explore"];

export const setup: Setup = {
  places: [".opencode/", "AGENTS.md", ...SETTINGS_FILES],
  skillFolder: ".opencode/skills",
  promptFiles,
  instructionFiles,
  includedFiles,
  contents,
  review,
  servers,

  adapt(layout, project, intent) {
    removeGuard(layout, project);
    if (!project.plugins) removePlugins(layout, project);
    else removeIntentPlugins(layout, project, intent);
  },

  withoutHooks: withoutPlugins,

  ownAgents(layout, project) {
    const settings = settingsIn(layout, project);
    const above = agentsAbove(layout, project);
    const names = new Set([...BUILT_IN_AGENTS, ...settings.flatMap(({ agent }) => Object.keys(agent ?? {}))]);
    for (const { name } of above) names.delete(name);
    return [...above, ...[...names].map((name) => ({ name, id: name }))];
  },

  defaultAgent: (layout, project) =>
    settingsIn(layout, project)
      .map(({ default_agent: name }) => name)
      .findLast((name) => typeof name === "string"),

  opensOutsidePaths: (layout, project, agent) =>
    JSON.stringify([settingsIn(layout, project), textAt(layout, agent?.path ?? "")]).includes("external_directory"),
};

/** The agents in the folders above a monorepo's package. */
function agentsAbove(layout: Layout, { root }: RuntimeSettings): Agent[] {
  return levelsOf(root)
    .slice(1)
    .flatMap((level) => {
      const seenFromThere = [...layout]
        .filter(([path]) => path.startsWith(`${level}/`))
        .map(([path, entry]) => [path.slice(level.length + 1), entry] as const);
      return listAgents(new Map(seenFromThere)).map((agent) => ({
        ...agent,
        path: posix.join(level, agent.path ?? ""),
      }));
    });
}
