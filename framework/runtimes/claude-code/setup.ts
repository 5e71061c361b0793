import { type LayoutEntry, layered, textEntry } from "../../base/files/layout.ts";
import { jsonAt } from "../../base/input/jsonc.ts";
import type { Setup } from "../runtime.ts";
import { textOf } from "../transcripts/json.ts";
import { instructionFiles } from "./instructions.ts";
import { removeGatekeeper, removeGuard } from "./intents.ts";
import { PLUGIN_FOLDER, pluginServersIn } from "./plugins.ts";
import { promptFiles } from "./prompt-files.ts";
import { includedFiles, MCP_FILE, permissionSetting, SETTINGS_FILE, servers, settingsIn } from "./settings.ts";
import { agentFilesIn, contents } from "./setup-contents.ts";
import { review } from "./setup-review.ts";
import { filesWithHooksChanged, withoutLeftOut } from "./trial-hooks.ts";

const BUILT_IN_AGENTS = ["general-purpose", "Explore", "Plan"];

export const setup: Setup = {
  places: [".claude/", "CLAUDE.md", MCP_FILE],
  skillFolder: ".claude/skills",
  pluginFolder: PLUGIN_FOLDER,
  promptFiles,
  instructionFiles,
  includedFiles,
  contents,
  review,
  servers,

  adapt(layout, { plugins }, intent) {
    removeGuard(layout);
    if (!plugins || intent) removeGatekeeper(layout);
    if (!plugins) removePlugins(layout);
    // Where the project is itself a plugin, this file is the plugin's, and its servers would start twice.
    if (
      pluginServersIn(layout).some(({ file }) => file.startsWith(`${MCP_FILE}#`)) &&
      layout.get(MCP_FILE)?.origin === MCP_FILE
    )
      layout.delete(MCP_FILE);
  },

  withoutHooks: (layout, _project, isLeftOut) =>
    layered(
      layout,
      filesWithHooksChanged(layout, (settings) => withoutLeftOut(settings, isLeftOut)),
    ),

  ownAgents(layout, project) {
    const fromFiles = agentFilesIn(layout, project);
    const builtIn = BUILT_IN_AGENTS.filter((id) => !fromFiles.some(({ name }) => name === id));
    return [...fromFiles, ...builtIn.map((name) => ({ name, id: name }))];
  },

  defaultAgent: (layout, project) =>
    settingsIn(layout, project)
      .flatMap(({ agent }) => textOf(agent) ?? [])
      .at(-1),

  opensOutsidePaths: (layout, project) => permissionSetting(layout, project, "additionalDirectories").length > 0,
};

/** Other plugins than local ones are fetched from the network, so a trial has them only on request. */
function removePlugins(layout: Map<string, LayoutEntry>): void {
  const { enabledPlugins, extraKnownMarketplaces, ...rest } = jsonAt(layout, SETTINGS_FILE);
  if (enabledPlugins || extraKnownMarketplaces)
    layout.set(SETTINGS_FILE, textEntry(`${JSON.stringify(rest, null, 2)}\n`, layout.get(SETTINGS_FILE)?.origin));
}
