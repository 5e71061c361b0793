import type { CommandAdapter } from "../hooks/command.ts";
import { toCall } from "../transcripts/translate.ts";
import { CLAUDE_CODE_TOOLS } from "./tools.ts";

const CHANGING_TOOLS = ["Bash", "PowerShell", "Monitor", "Write", "Edit", "MultiEdit", "NotebookEdit"];

export const commandAdapter: CommandAdapter = {
  turnField: "prompt_id",
  changingTools: CHANGING_TOOLS,
  readSession: async (input) => (await import("./session-so-far.ts")).sessionSoFar(input, CHANGING_TOOLS),
  readCall(name, given) {
    const { tool, input, undecoded } = toCall(CLAUDE_CODE_TOOLS, "", name, given);
    // Calls that change files run in turn, and only a refused one gets no after-hook.
    return { tool, input, undecoded, ifNoEnd: "probably refused" };
  },
};
