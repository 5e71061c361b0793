import { traitsOf } from "../models.ts";
import type { Runtime } from "../runtime.ts";
import { history } from "./history.ts";
import { leftOutOfHome } from "./home.ts";
import { codexImporter } from "./importer.ts";
import { codexVersion, PACKAGE } from "./installation.ts";
import { intents } from "./intents.ts";
import { setup } from "./setup.ts";
import { CODEX_TOOLS } from "./tools.ts";
import { cannotPlay } from "./unplayable.ts";

export const codex: Runtime = {
  name: "codex",
  title: "Codex",
  package: PACKAGE,
  exampleModel: "gpt-5.5",
  outsidePathsKey: "runtimes.codex.settings.sandbox_workspace_write.writable_roots",
  setup,
  skillFolders: [".agents/skills"],
  importer: codexImporter,
  history,
  tools: CODEX_TOOLS,
  intents,
  version: codexVersion,
  cannotPlay,
  // Its hooks wait for the first turn, but a new thread may send a real provider a request to warm the connection.
  opensQuietly: (_layout, _project, model) => traitsOf(model).followsScript,
  leftOutOfHome,
  // Loaded on demand, so that commands which play nothing start sooner.
  start: async (options) => (await import("./driver.ts")).CodexDriver.start(options),
};
