import type { Runtime } from "../runtime.ts";
import { history } from "./history.ts";
import { leftOutOfHome } from "./home.ts";
import { claudeCodeImporter } from "./importer.ts";
import { claudeCodeVersion, SDK } from "./installation.ts";
import { intents } from "./intents.ts";
import { opensQuietly } from "./quiet-start.ts";
import { cannotPlay } from "./script-calls.ts";
import { setup } from "./setup.ts";
import { CLAUDE_CODE_TOOLS } from "./tools.ts";

export const claudeCode: Runtime = {
  name: "claude-code",
  title: "Claude Code",
  package: SDK,
  exampleModel: "sonnet",
  outsidePathsKey: "runtimes.claude-code.settings.permissions.additionalDirectories",
  setup,
  skillFolders: [".claude/skills"],
  importer: claudeCodeImporter,
  history,
  tools: CLAUDE_CODE_TOOLS,
  intents,
  leftOutOfHome,
  version: claudeCodeVersion,
  cannotPlay,
  opensQuietly,
  // Loaded on demand, so that commands which play nothing start sooner.
  start: async (options) => (await import("./driver.ts")).startDriver(options),
};
