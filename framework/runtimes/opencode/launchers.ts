import { KEEP_VARIABLE } from "../../base/system/launcher.ts";
import { OWNER_VARIABLE } from "../../base/system/processes.ts";
import type { Launched, Surroundings } from "../surroundings.ts";
import type { Briefing } from "./harness-plugin.ts";

/** What OpenCode tells the programs that it starts. */
const TOLD = ["AGENT", "OPENCODE"];

/** Writes a trial's launchers, and returns what the harness plugin needs to use them. */
export function briefingFor(
  surroundings: Surroundings | undefined,
  files: Pick<Launched, "readable" | "hidden">,
): Briefing {
  if (!surroundings) return {};
  const { shell, launcher, leftOutServers, fakedServers } = surroundings;
  return {
    leftOutServers,
    fakedServers,
    launchers: {
      shell: launcher("bash", { role: "command", program: [shell], kept: TOLD, ...files }),
      // An MCP server outlives the trial, and ends with OpenCode.
      helper: launcher("helper", { role: "helper", kept: [...TOLD, OWNER_VARIABLE], ...files }),
      keep: KEEP_VARIABLE,
    },
  };
}
