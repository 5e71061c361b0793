import type { Runtime } from "../runtime.ts";
import { leftOutOfHome } from "./global-config.ts";
import { history } from "./history.ts";
import { openCodeImporter } from "./importer.ts";
import { opencodeVersion, PACKAGE } from "./installation.ts";
import { intents } from "./intents.ts";
import { LOOKING } from "./offer.ts";
import { setup } from "./setup.ts";
import { OPENCODE_TOOLS } from "./tools.ts";

export const openCode: Runtime = {
  name: "opencode",
  title: "OpenCode",
  package: PACKAGE,
  sharesServer: true,
  exampleModel: "provider/model",
  outsidePathsKey: "opencode.permission.external_directory",
  looking: LOOKING,
  setup,
  skillFolders: [".agents/skills", ".claude/skills"],
  importer: openCodeImporter,
  history,
  tools: OPENCODE_TOOLS,
  intents,
  leftOutOfHome,
  version: opencodeVersion,
  checkModel: (name) => (/^[^/]+\/./.test(name) ? undefined : "must be written provider/model"),
  // Loaded on demand, so that commands which play nothing start sooner.
  start: async (options) => (await import("./driver.ts")).OpenCodeDriver.start(options),
};
