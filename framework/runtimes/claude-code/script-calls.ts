// A script's calls as a model says them to Claude Code.

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { joinWords } from "../../base/text/escape.ts";
import { lookUp } from "../../record/timeline.ts";
import { SELECT_TOOL, TOOL_NAMES } from "../../record/tools.ts";
import type { ScriptCall, ScriptStep } from "../script.ts";
import { serverName } from "../setup-contents.ts";
import { type Json, objectsOf, textOf } from "../transcripts/json.ts";
import { CLAUDE_SELECT_TOOL } from "./intents.ts";

/** What a call's words depend on. */
export interface ScriptPlace {
  root: string;
  mcpServers: string[];
}

const MOST_CHOICES = 4;
/** Claude Code wants two options or more. These are added where a script gives none, or one. */
const FURTHER_OPTIONS = [[{ label: "Yes" }, { label: "No" }], [{ label: "Something else" }]];
const BUILT_IN_AGENTS: Record<string, string> = { general: "general-purpose", explore: "Explore" };

const CALLS: Record<string, (input: Json, root: string) => [tool: string, input: Json]> = {
  // Its shell keeps its folder, and a script's `workdir` is for one command only.
  bash: ({ command, workdir, ...rest }, root) => [
    "Bash",
    {
      command: typeof workdir === "string" ? `(cd ${joinWords([resolve(root, workdir)])} && ${command}\n)` : command,
      ...rest,
    },
  ],
  read: (input, root) =>
    statSync(resolve(root, String(input.filePath)), { throwIfNoEntry: false })?.isDirectory()
      ? listing(input.filePath)
      : ["Read", withPath(input, root)],
  list: ({ path = "." }) => listing(path),
  write: (input, root) => ["Write", withPath(input, root)],
  edit: ({ oldString, newString, replaceAll, ...rest }, root) => [
    "Edit",
    { ...withPath(rest, root), old_string: oldString, new_string: newString, replace_all: replaceAll },
  ],
  glob: (input) => ["Glob", input],
  grep: ({ include, ...rest }) => ["Grep", { output_mode: "content", glob: include, ...rest }],
  task: ({ subagent_type: agent, ...rest }) => [
    "Agent",
    { subagent_type: lookUp(BUILT_IN_AGENTS, String(agent)) ?? agent, ...rest },
  ],
  question: ({ questions }) => ["AskUserQuestion", { questions: objectsOf(questions).map(questionOf) }],
  [SELECT_TOOL]: (input) => [CLAUDE_SELECT_TOOL, input],
  skill: ({ name, ...rest }) => ["Skill", { skill: name, ...rest }],
};

/** A tool that we have no name for is an MCP server's, or one of Claude Code's under its own name. */
export function inClaudeWords({ tool, input }: ScriptCall, { root, mcpServers }: ScriptPlace): ScriptCall {
  const known = lookUp(CALLS, tool)?.(input, root);
  if (known) return { tool: known[0], input: known[1] };
  const server = mcpServers
    .map(serverName)
    .sort((a, b) => b.length - a.length)
    .find((name) => tool.startsWith(`${name}_`));
  return { tool: server ? `mcp__${server}__${tool.slice(server.length + 1)}` : tool, input };
}

export function cannotPlay(script: ScriptStep[]): string | undefined {
  return script
    .flatMap(({ calls }) => calls)
    .map((call) => obstacleTo(call) ?? cannotPlay(call.script ?? []))
    .find(Boolean);
}

function obstacleTo({ tool, input }: ScriptCall): string | undefined {
  if (tool === "webfetch" || tool === "websearch") return `Claude Code's ${tool} needs a real model and the network.`;
  if (TOOL_NAMES.includes(tool) && !lookUp(CALLS, tool)) return `Claude Code has no tool like ${tool}.`;
  if (tool === "task" && input.task_id) return "Claude Code's task tool cannot resume a sub-agent.";
  const questions = tool === "question" ? objectsOf(input.questions) : [];
  const counts = [questions.length, ...questions.map(({ options }) => objectsOf(options).length)];
  return Math.max(...counts) > MOST_CHOICES
    ? `Claude Code asks at most ${MOST_CHOICES} questions at once, each with at most ${MOST_CHOICES} options.`
    : undefined;
}

/** Its file tools refuse the arguments that the intent plugin adds to OpenCode's. */
function withPath({ filePath, intent_id, mutation_class, req_id, ...rest }: Json, root: string): Json {
  const path = textOf(filePath);
  return { file_path: path === undefined || path.startsWith("~") ? filePath : resolve(root, path), ...rest };
}

function listing(folder: unknown): [tool: string, input: Json] {
  return ["Bash", { command: joinWords(["ls", String(folder).replace(/^-/, "./-")]) }];
}

function questionOf({ multiple = false, options, ...rest }: Json): Json {
  const given = objectsOf(options);
  const all = [...given, ...(FURTHER_OPTIONS[given.length] ?? [])].map((option) => ({ description: "", ...option }));
  return { header: "Question", ...rest, options: all, multiSelect: multiple };
}
