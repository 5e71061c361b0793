import { textOf } from "../transcripts/json.ts";
import { allAs, type ToolMapping } from "../transcripts/translate.ts";

/** Stands for the agents that a workflow's script starts. */
export const WORKFLOW = "workflow";
/** What these start outlasts the turn, so a trial does not offer them. */
export const OFF_IN_TRIALS = ["Monitor", "Workflow", "RemoteTrigger"];

/** Bash, Read, Write, Edit, Glob, Grep, Task and Skill have our names already. */
export const CLAUDE_CODE_TOOLS: ToolMapping = {
  tools: {
    powershell: (input) => ({ tool: "bash", input: { ...input, shell: "powershell" } }),
    // One that watches a socket runs no command.
    monitor: (input) => ({ tool: input.command === undefined ? "monitor" : "bash", input }),
    workflow: (input) => ({ tool: "task", input: { subagent_type: WORKFLOW, ...input } }),
    notebookread: "read",
    ls: "list",
    ...allAs("edit", ["multiedit", "notebookedit"]),
    agent: "task",
    askuserquestion: "question",
    exitplanmode: ({ plan, ...rest }) => ({
      tool: "question",
      input: { questions: [{ question: textOf(plan) ?? "Proceed with the plan?" }], ...rest },
    }),
    todowrite: "todowrite",
    webfetch: "webfetch",
    websearch: "websearch",
  },
  arguments: {
    filePath: ["file_path", "notebook_path"],
    oldString: ["old_string"],
    newString: ["new_string", "new_source"],
    replaceAll: ["replace_all"],
    include: ["glob"],
    task_id: ["resume"],
    name: ["skill", "command"],
  },
  bystanders: `todoread toolsearch enterplanmode bashoutput killshell killbash taskoutput taskstop taskcreate taskupdate
    tasklist taskget agentoutputtool listmcpresourcestool readmcpresourcetool lsp croncreate crondelete cronlist
    schedulewakeup structuredoutput slashcommand mcpsearch sendusermessage pushnotification teamcreate
    teamdelete sendmessage listagents reportfindings artifact enterworktree exitworktree readnotifications
    refreshmcptools readmcpresourcedirtool proposeskills proposegoal senduserfile sleep deferredtoolplaceholder`.split(
    /\s+/,
  ),
};
