import type { CommandAdapter } from "../hooks/command.ts";
import { toCall } from "../transcripts/translate.ts";
import { CLAUDE_CODE_TOOLS } from "./tools.ts";

export const commandAdapter: CommandAdapter = {
  turnField: "prompt_id",
  readCall(name, given) {
    const { tool, input } = toCall(CLAUDE_CODE_TOOLS, "", name, given);
    // Calls that change files run in turn, and only a refused one gets no after-hook.
    return { tool, input, ifNoEnd: "probably refused" };
  },
};
