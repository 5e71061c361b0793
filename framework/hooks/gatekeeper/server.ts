// The MCP server that offers `select_active_intent`, over standard input and output.
import { createInterface } from "node:readline";
import { messageOf } from "../../base/input/problem.ts";
import { answerSelection } from "../../intent/selection.ts";
import { SELECT_DEFINITION, SELECT_SCHEMA } from "../../intent/tool-schemas.ts";
import { SELECT_TOOL } from "../../record/tools.ts";
import { answerMcp, type McpServer } from "../../runtimes/mcp.ts";
import { decoded, objectOf } from "../../runtimes/transcripts/json.ts";

const TOOL = {
  name: SELECT_TOOL,
  description: SELECT_DEFINITION.description,
  inputSchema: SELECT_SCHEMA,
  annotations: { readOnlyHint: true, openWorldHint: false },
  // Claude Code would otherwise hide it until the model searches for it.
  _meta: { "anthropic/alwaysLoad": true },
};

export async function serve(root: string): Promise<void> {
  const call: McpServer["call"] = async ({ name, arguments: input }) => {
    try {
      if (name !== SELECT_TOOL) throw new Error(`There is no tool named ${name}`);
      return { text: await answerSelection(root, objectOf(input)) };
    } catch (error) {
      return { text: messageOf(error), isError: true };
    }
  };
  for await (const line of createInterface({ input: process.stdin })) {
    const response = await answerMcp({ name: "agent-conduct", tools: [TOOL], call }, decoded(line) ?? {});
    if (response) process.stdout.write(`${JSON.stringify(response)}\n`);
  }
}
