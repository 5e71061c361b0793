import { isFileTool, mayChangeAnyFile } from "../record/tools.ts";

/** Whether a tool can change files: a file tool, the shell, or one that nothing is known of, such as an MCP server's. */
export function isWatchedTool(tool: string): boolean {
  return isFileTool(tool) || mayChangeAnyFile(tool);
}
