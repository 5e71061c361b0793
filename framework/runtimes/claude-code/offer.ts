import type { Offer } from "../../record/timeline.ts";
import { toCall, unknownAmong } from "../transcripts/translate.ts";
import { CLAUDE_CODE_TOOLS } from "./tools.ts";

/** The built-in sub-agents that have no tool for changing a file, and are told to change none with the shell. */
const READ_ONLY_AGENTS = ["Explore", "Plan", "claude-code-guide"];
/** In the user's own configuration folder, and in a trial's. */
const PLAN_FILES = ["**/.claude/plans/*.md", "/**/claude-code/plans/*.md"];
const USUAL_TOOLS = ["Bash", "Read", "Write", "Edit", "Agent", "AskUserQuestion", "Skill"];
/** From this version on, an agent searches with the shell unless it is given Grep and Glob. */
const WITHOUT_SEARCH_TOOLS = "2.1.117";

/** What Claude Code offers: the tools that its `init` message lists, else those that its version comes with. */
export function claudeOffer({ tools, version }: { tools?: string[]; version?: string }): Offer {
  const searches = version !== undefined && version.localeCompare(WITHOUT_SEARCH_TOOLS, "en", { numeric: true }) < 0;
  const names = tools ?? [...USUAL_TOOLS, ...(searches ? ["Grep", "Glob"] : [])];
  return {
    tools: [...new Set(names.map((name) => toCall(CLAUDE_CODE_TOOLS, "", name, {}).tool))],
    unknownTools: unknownAmong(CLAUDE_CODE_TOOLS, names),
    readOnlyAgents: READ_ONLY_AGENTS,
    planFiles: PLAN_FILES,
    // It runs `eval COMMAND && …`, and on the left of `&&` a shell does not stop at a failure.
    ignoresSetE: true,
  };
}
