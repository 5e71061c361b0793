// What in a set-up can make Claude Code act before its first turn.
import { posix } from "node:path";
import { type Layout, textAt } from "../../base/files/layout.ts";
import { jsonAt } from "../../base/input/jsonc.ts";
import { listOf } from "../../base/text/lists.ts";
import { frontMatterOf } from "../agents.ts";
import type { RuntimeSettings } from "../runtime.ts";
import { type Json, objectOf } from "../transcripts/json.ts";
import { type LaidPlugin, pluginHookFilesIn, pluginsIn } from "./plugins.ts";
import { SETTINGS_FILE, settingsIn } from "./settings.ts";
import { agentFilesIn } from "./setup-contents.ts";

const EVENTS_OF_TURNS = `UserPromptSubmit PreToolUse PermissionRequest PostToolUse PostToolUseFailure PostToolBatch
  SubagentStart SubagentStop PreCompact PostCompact Stop StopFailure SessionEnd`.split(/\s+/);
/** The session's own agent starts these, and sends its `initialPrompt` unasked. */
const ACTING_AGENT = /^["']?(?:initialPrompt|mcpServers|hooks)\b/m;
const ACTING_PLUGIN_PARTS = /monitors|lsp|modules/i;

export function opensQuietly(layout: Layout, project: RuntimeSettings): boolean {
  const settings = [...settingsIn(layout, project), ...pluginHookFilesIn(layout).map((path) => jsonAt(layout, path))];
  const agents = agentFilesIn(layout, project).map(({ path = "" }) => frontMatterOf(textAt(layout, path) ?? "") ?? "");
  return (
    settings.every(waitsForTurn) &&
    !agents.some((keys) => ACTING_AGENT.test(keys)) &&
    !pluginsIn(layout).some(startsPrograms) &&
    ![...layout.keys()].some(isOtherState)
  );
}

/** Of settings, a plugin's manifest or its file of hooks. */
function waitsForTurn({ hooks, enabledPlugins, experimental, ...rest }: Json): boolean {
  const events = listOf(hooks).flatMap((each) => Object.keys(objectOf(each)));
  const keys = Object.keys({ ...rest, ...objectOf(experimental) });
  return (
    !enabledPlugins &&
    events.every((event) => EVENTS_OF_TURNS.includes(event)) &&
    !keys.some((key) => ACTING_PLUGIN_PARTS.test(key))
  );
}

function startsPrograms({ folder, files }: LaidPlugin): boolean {
  return files.some((path) => ACTING_PLUGIN_PARTS.test(posix.relative(folder, path).split("/")[0] ?? ""));
}

/** Such as scheduled tasks, which it plays when it is idle. */
function isOtherState(path: string): boolean {
  return posix.dirname(path) === ".claude" && path.endsWith(".json") && path !== SETTINGS_FILE;
}
