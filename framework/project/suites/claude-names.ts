// The names in which the graders of `claude plugin eval` are written.

import type { Spelling } from "../../rules/exact/exact-check.ts";
import { serverName } from "../../runtimes/setup-contents.ts";
import type { Subject } from "./subjects.ts";

const FILE = { filePath: "file_path" };
const TOOLS: Spelling["tools"] = {
  bash: { name: "Bash" },
  read: { name: "Read", arguments: FILE },
  write: { name: "Write", arguments: FILE },
  edit: {
    name: "Edit",
    arguments: { ...FILE, oldString: "old_string", newString: "new_string", replaceAll: "replace_all" },
  },
  glob: { name: "Glob" },
  grep: { name: "Grep", arguments: { include: "glob" } },
  task: { name: "Agent" },
  question: { name: "AskUserQuestion" },
  skill: { name: "Skill", arguments: { name: "skill" } },
  todowrite: { name: "TodoWrite" },
  webfetch: { name: "WebFetch" },
  websearch: { name: "WebSearch" },
};

/** The name of a plugin's server, as it stands in the names of its tools. */
export function pluginServer({ plugin, name }: Subject, server: string): string {
  return serverName(`plugin_${plugin?.name ?? name}_${server}`);
}

/** `servers` are named as in their tools' names. */
export function claudeSpelling({ plugin }: Subject, servers: string[]): Spelling {
  const longestFirst = [...new Set(servers)].sort((a, b) => b.length - a.length);
  return {
    tools: TOOLS,
    prefixes: Object.fromEntries(longestFirst.map((server) => [`${server.toLowerCase()}_`, `mcp__${server}__`])),
    skills: Object.fromEntries(plugin?.skills.map(({ name }) => [name, `${plugin.name}:${name}`]) ?? []),
  };
}
