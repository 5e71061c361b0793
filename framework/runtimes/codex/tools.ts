import type { Call, Offer } from "../../record/timeline.ts";
import { textOf } from "../transcripts/json.ts";
import { shellCall, typing } from "../transcripts/shell-calls.ts";
import { allAs, type ToolMapping } from "../transcripts/translate.ts";

/** Codex's agents look at files through the shell. */
export const OFFER: Offer = {
  tools: ["bash", "apply_patch", "task", "question", "todowrite", "websearch"],
  readOnlyAgents: ["explorer"],
};

export const CODEX_TOOLS: ToolMapping = {
  tools: {
    ...allAs(shellCall, ["shell", "shell_command", "exec_command", "local_shell", "container.exec"]),
    write_stdin: (input) => typing("write_stdin", textOf(input.chars) ?? "", input),
    read_file: "read",
    list_dir: "list",
    grep_files: "grep",
    ...allAs("task", ["spawn_agent", "send_input", "followup_task"]),
    ...allAs("question", ["request_user_input", "request_user_input_async", "message_user__request_user_input"]),
    update_plan: "todowrite",
    ...allAs("websearch", ["web_search", "web__run"]),
  },
  arguments: {
    timeout: ["timeout_ms"],
    filePath: ["file_path", "path"],
    path: ["dir_path"],
    patchText: ["patch", "input"],
    subagent_type: ["agent_type"],
    description: ["task_name"],
    prompt: ["message"],
  },
  bystanders: `wait wait_agent close_agent resume_agent list_agents interrupt_agent view_image tool_search
    read_thread_terminal get_goal create_goal update_goal list_mcp_resources list_mcp_resource_templates
    read_mcp_resource send_message send_message_to_user_async list_agent_models sleep curr_time
    goals__get_goal goals__create_goal goals__update_goal clock__sleep clock__curr_time
    automation_update load_workspace_dependencies request_permissions`.split(/\s+/),
};

/** Whether a call only waits for a command or a script. `exec` stands for a script that is known to call nothing. */
export function isWaiting({ tool, undecoded }: Call): boolean {
  return tool === "write_stdin" || tool === "wait" || (tool === "exec" && !undecoded);
}

/** Whether a call does what other runtimes do within the call that started the command or the sub-agent. */
export function onlyWaits({ tool, input }: Call): boolean {
  return tool === "wait" || tool === "wait_agent" || (tool === "write_stdin" && !input.chars);
}
