import { join } from "node:path";
import type { IntentOptions } from "../../intent/options.ts";

export interface TrialOptions {
  intent?: IntentOptions;
  guard?: boolean;
}

/** OpenCode is idle before the guard has decided on a turn. So in a trial, a toast with these words ends the turn. */
export function turnOverMark(session: string): string {
  return `The guard lets the turn of ${session} end.`;
}

/** Where a trial's plugin finds the scenario's options: beside the workspace, where the agent's tools do not reach. */
export function optionsFileOf(workspace: string): string {
  return join(workspace, "../intent.json");
}
