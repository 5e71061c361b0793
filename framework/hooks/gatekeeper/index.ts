import { isWatchedTool } from "../../intent/watched-tools.ts";
import { SELECT_TOOL } from "../../record/tools.ts";
import type { Listener } from "../listener.ts";

/** The gatekeeper and the ledger. They hear of selections, of calls that can change files, and of each turn's end. */
export const gatekeeper: Listener = {
  title: "The intent gatekeeper",
  blocksOnFault: true,
  concerns: ({ call }, { withoutIntents }) =>
    !withoutIntents && (!call || call.tool === SELECT_TOOL || (!call.bystander && isWatchedTool(call.tool))),
  start: async (setting) => (await import("./events.ts")).startGatekeeper(setting),
};
