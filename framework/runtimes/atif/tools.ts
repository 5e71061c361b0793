// ATIF carries any agent's names: those of the runtimes that we know, and those below.

import { RUNTIMES } from "../index.ts";
import { type Json, numberOf, textOf } from "../transcripts/json.ts";
import { shellCall, typing } from "../transcripts/shell-calls.ts";
import { allAs, type ToolMapping, type Translated } from "../transcripts/translate.ts";

const OTHER_AGENTS_TOOLS: ToolMapping = {
  tools: {
    ...allAs(shellCall, ["bash", "powershell", "terminal", "execute_bash", "run_shell_command", "run_terminal_cmd"]),
    bash_command: (input) => ("keystrokes" in input ? keystrokesCall(input) : shellCall(input)),
    list_directory: "list",
    ...allAs("write", ["write_file", "create_file"]),
    ...allAs("edit", ["edit_file", "replace", "str_replace"]),
    ...allAs(editorCall, ["str_replace_editor", "str_replace_based_edit_tool", "file_editor"]),
    ...allAs("grep", ["grep_search", "search_files", "search_file_content"]),
    delegate_task: "task",
    skill_view: "skill",
    ...allAs("todowrite", ["todo", "write_todos", "task_tracker"]),
    ...allAs("webfetch", ["web_fetch", "web_extract"]),
    google_web_search: "websearch",
  },
  arguments: {
    workdir: ["cwd", "dir_path", "directory"],
    filePath: ["absolute_path", "target_file", "dir_path"],
    path: ["filePath", "file_path", "absolute_path", "target_file"],
    content: ["file_text"],
    oldString: ["old_str", "oldText"],
    newString: ["new_str", "newText"],
    pattern: ["query"],
    include: ["file_glob"],
    prompt: ["goal"],
  },
  bystanders: "mark_task_complete finish submit think memory save_memory session_search skills_list".split(" "),
};

export const ATIF_TOOLS: ToolMapping = [...RUNTIMES.map(({ tools }) => tools), OTHER_AGENTS_TOOLS].reduce(merge);

function merge(one: ToolMapping, other: ToolMapping): ToolMapping {
  const added = Object.entries(other.arguments).map(([ours, names]) => [
    ours,
    [...(one.arguments[ours] ?? []), ...names],
  ]);
  return {
    tools: { ...one.tools, ...other.tools },
    arguments: { ...one.arguments, ...Object.fromEntries(added) },
    bystanders: [...one.bystanders, ...other.bystanders],
  };
}

/** Keys sent to a terminal are a command only when they end the line. */
function keystrokesCall(input: Json): Translated {
  const { keystrokes, ...rest } = input;
  const keys = textOf(keystrokes) ?? "";
  return keys.trim() && keys.endsWith("\n")
    ? { tool: "bash", input: { ...rest, command: keys.trimEnd() } }
    : typing("keystrokes", keys, input);
}

/** One tool whose `command` says what it does. */
function editorCall(input: Json): Translated {
  if (input.command !== "view") return { tool: input.command === "create" ? "write" : "edit", input };
  const [start, end] = (Array.isArray(input.view_range) ? input.view_range : []).map(numberOf);
  return {
    tool: "read",
    input: { ...input, offset: start, limit: start && end && end >= start ? end - start + 1 : undefined },
  };
}
