import { join } from "node:path";

/** Where a trial's plugin finds the scenario's options: beside the workspace, where the agent's tools do not reach. */
export function optionsFileOf(workspace: string): string {
  return join(workspace, "../intent.json");
}
