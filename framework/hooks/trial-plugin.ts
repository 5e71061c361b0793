// Runs inside OpenCode, in every trial's server: it loads the intent plugin in those workspaces that ask for it.
// It is listed after the harness's plugin, which therefore sees even the calls that the gatekeeper blocks.
import { existsSync, readFileSync } from "node:fs";
import { optionsFileOf } from "../runtimes/hooks/trial-options.ts";
import type { PluginInput } from "./plugin.ts";

async function server(input: PluginInput): Promise<object> {
  const file = optionsFileOf(input.directory);
  if (!existsSync(file)) return {};
  const { default: plugin } = await import("./plugin.ts");
  return plugin.server(input, JSON.parse(readFileSync(file, "utf8")));
}

export default { id: "conduct-trial-intents", server };
