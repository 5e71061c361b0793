// Beside what it tells the model, Codex reports each call's end as an item. Rollouts spell its keys in snake case, and
// the app server in camel case.

import { type Call, lookUp, type Usage } from "../../record/timeline.ts";
import { runsCommands, SHELL_TOOL, startsAgent, subjectOf } from "../../record/tools.ts";
import { exitWith } from "../transcripts/imported-file.ts";
import { type Json, numberOf, objectOf, textOf, textsOf } from "../transcripts/json.ts";
import { commandOf } from "../transcripts/shell-calls.ts";
import { type Translated, toCall } from "../transcripts/translate.ts";
import { CODEX_TOOLS } from "./tools.ts";

/** How the id starts of a call that a script of `exec` makes. */
export const SCRIPT_CALL = "exec-";
const STATUSES: Record<string, Call["status"]> = { completed: "ok", failed: "failed", declined: "refused" };

export interface Ending {
  id?: string;
  status?: Call["status"];
  exitCode?: number;
  /** All that it gave back, whether or not the model saw it. */
  output?: string;
  /** The id by which a command could be polled. */
  process?: string;
  /** The call, as far as the item shows it. */
  ran?: Translated;
  /** An MCP tool's name, with its server spelled as the settings spell it. */
  mcpTool?: string;
  /** The sub-agent that it gave work to, and the path by which other agents know that one. */
  session?: string;
  agentPath?: string;
}

/** Nothing for an item that is not the end of a call. */
export function endingOf(item: Json): Ending | undefined {
  const common = { id: textOf(item.call_id ?? item.id), status: lookUp(STATUSES, textOf(item.status) ?? "") };
  const type = textOf(item.type)?.toLowerCase();
  if (item.command !== undefined) {
    const { command } = item;
    const isWords = Array.isArray(command) && command.every((word) => typeof word === "string");
    return {
      ...common,
      exitCode: numberOf(item.exit_code ?? item.exitCode),
      process: textOf(item.process_id ?? item.processId),
      output: textOf(item.aggregated_output ?? item.aggregatedOutput) ?? "",
      ran: isWords ? { tool: SHELL_TOOL, input: { command: commandOf(command), ...workdirOf(item) } } : undefined,
    };
  }
  if (type === "filechange") return { ...common, output: textOf(item.stdout), ran: { tool: "apply_patch", input: {} } };
  if (type === "mcptoolcall") {
    const { tool, input, undecoded } = toCall(CODEX_TOOLS, "", `mcp__${item.server}__${item.tool}`, item.arguments);
    const output = textOf(objectOf(item.error).message) ?? textsOf(objectOf(item.result).content).join("\n");
    return { ...common, output, mcpTool: tool, ran: { tool, input, undecoded } };
  }
  if (type === "subagentactivity") {
    const [session, agentPath] = [item.agent_thread_id ?? item.agentThreadId, item.agent_path ?? item.agentPath];
    return { id: common.id, session: textOf(session), agentPath: textOf(agentPath) };
  }
  const [receiver] = [item.receiver_thread_ids ?? item.receiverThreadIds].flat();
  return type === "collabagenttoolcall" ? { ...common, session: textOf(receiver) } : undefined;
}

function workdirOf({ cwd }: Json): Json {
  const folder = textOf(cwd);
  return folder ? { workdir: folder.replace(/^file:\/\//, "") } : {};
}

/** Whether an item is the end of this call of a script. Scripts spell a server's name with underscores. */
export function isSameCall(call: Call, ran: Translated): boolean {
  const plain = (tool: string): string => tool.replaceAll("-", "_");
  return plain(call.tool) === plain(ran.tool) && (!runsCommands(call.tool) || subjectOf(call) === subjectOf(ran));
}

export function settleByEnding(call: Call, { status, exitCode, mcpTool, session }: Ending): void {
  if (mcpTool) call.tool = mcpTool;
  if (session && startsAgent(call.tool)) call.session = session;
  if (exitCode !== undefined && status !== "refused") exitWith(call, exitCode);
  else if (status) call.status = status;
}

/** Codex gives no prices. */
export function usageIn(counts: Json): Usage {
  return {
    inputTokens: numberOf(counts.input_tokens ?? counts.inputTokens) ?? 0,
    cachedTokens: numberOf(counts.cached_input_tokens ?? counts.cachedInputTokens) || undefined,
    outputTokens: numberOf(counts.output_tokens ?? counts.outputTokens) ?? 0,
    cost: 0,
  };
}
