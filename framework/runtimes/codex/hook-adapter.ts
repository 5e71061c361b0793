import { isFileTool, runsCommands, SHELL_TOOL } from "../../record/tools.ts";
import type { CommandAdapter } from "../hooks/command.ts";
import type { UnendedCall } from "../hooks/events.ts";
import { type Json, objectOf } from "../transcripts/json.ts";
import { toCall } from "../transcripts/translate.ts";
import { CODEX_TOOLS } from "./tools.ts";

/** Codex turns a command that starts so into a call of its patch tool, and only that call gets an after-hook. */
const PATCH_COMMAND = /^\s*(?:cd [^\n&]+&& *)?apply_patch\b/;
/** Hooks get the tools for sub-agents with this in front, as in `collaborationspawn_agent`. */
const NAMESPACE = /^collaboration/;

export const commandAdapter: CommandAdapter = {
  turnField: "turn_id",
  changingTools: ["Bash", "apply_patch"],
  readSession: async (input) => (await import("./session-so-far.ts")).sessionSoFar(input),
  readCall(name, given) {
    const args = name === "apply_patch" ? { patch: objectOf(given).command } : given;
    const { tool, input, undecoded } = toCall(
      CODEX_TOOLS,
      "",
      name === "Bash" ? SHELL_TOOL : name.replace(NAMESPACE, ""),
      args,
    );
    return { tool, input, undecoded, ifNoEnd: ifNoEnd(tool, input) };
  },
};

/** Only commands run side by side. A patch or an MCP call that fails gets no after-hook. */
function ifNoEnd(tool: string, input: Json): UnendedCall {
  if (isFileTool(tool)) return "probably refused";
  return runsCommands(tool) && !PATCH_COMMAND.test(String(input.command)) ? "running" : "ran";
}
