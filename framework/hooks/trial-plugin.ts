// Runs inside OpenCode, in every trial's server: it loads the gatekeeper and the guard in those workspaces that ask for them.
// It is listed after the harness's plugin, which therefore sees even the calls that the gatekeeper blocks.
import { existsSync, readFileSync } from "node:fs";
import { optionsFileOf, type TrialOptions, turnOverMark } from "../runtimes/hooks/trial-options.ts";
import type { PluginInput } from "./plugin.ts";

async function server(input: PluginInput): Promise<object> {
  const file = optionsFileOf(input.directory);
  if (!existsSync(file)) return {};
  const { intent, guard }: TrialOptions = JSON.parse(readFileSync(file, "utf8"));
  const { default: plugin, guardServer } = await import("./plugin.ts");
  const markTurnOver = (session: string): Promise<unknown> =>
    input.client.tui.showToast({ body: { message: turnOverMark(session), variant: "warning" } });
  return {
    ...(guard && (await guardServer(input, markTurnOver))),
    ...(intent && (await plugin.server(input, intent))),
  };
}

export default { id: "conduct-trial-intents", server };
