// Says a script's calls in Codex's tools: looking is a command, and a change is a patch.
import { existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { structuredPatch } from "diff";
import { joinWords } from "../../base/text/escape.ts";
import { lookUp } from "../../record/timeline.ts";
import { SELECT_TOOL } from "../../record/tools.ts";
import { INTENT_SERVER } from "../hooks/declaration.ts";
import type { ResponseCall } from "../responses-protocol.ts";
import type { ScriptCall } from "../script.ts";
import type { Offered } from "../setup-contents.ts";
import { type Json, numberOf, objectsOf, textOf } from "../transcripts/json.ts";

/** Codex waits no longer than this for a command, and the model must then ask again. */
export const LONGEST_WAIT = 30_000;
const BUILT_IN_ROLES: Record<string, string> = { general: "default", explore: "explorer" };
const FREE_ANSWER = [{ label: "Yes" }, { label: "No" }];

/** What a script's calls depend on. */
export interface ScriptPlace {
  root: string;
  skills: Offered[];
  mcpServers: string[];
  /** The names of the project's own agents. */
  agents: string[];
}

const SAYINGS: Record<string, (input: Json, place: ScriptPlace) => ResponseCall> = {
  bash: ({ command, workdir }) => running(command, workdir),
  read({ filePath, offset, limit }, { root }) {
    const path = operand(filePath);
    if (statSync(resolve(root, path), { throwIfNoEntry: false })?.isDirectory()) return runningWords("ls", path);
    if (offset === undefined && limit === undefined) return runningWords("cat", path);
    const first = numberOf(offset) || 1;
    return runningWords("sed", "-n", `${first},${typeof limit === "number" ? first + limit - 1 : "$"}p`, path);
  },
  list: ({ path = "." }) => runningWords("ls", operand(path)),
  glob: ({ pattern, path = "." }) =>
    runningWords("rg", "--files", "--hidden", "-g", `${pattern}`, "-g", "!.git", operand(path)),
  grep: ({ pattern, path = ".", include }) =>
    runningWords("rg", "-n", ...(include ? ["-g", `${include}`] : []), "-e", `${pattern}`, operand(path)),
  skill: ({ name }, { skills }) =>
    runningWords("cat", skills.find((skill) => skill.name === name)?.path ?? `.agents/skills/${name}/SKILL.md`),
  write: ({ filePath, content = "" }) => patching(`*** Add File: ${filePath}`, ...marked("+", `${content}`)),
  edit: (input, { root }) => patching(`*** Update File: ${input.filePath}`, ...hunksFor(input, root)),
  apply_patch: ({ patchText }) => ({ tool: "apply_patch", input: `${patchText}` }),
  task: ({ subagent_type, description = "task", prompt }, { agents }) => ({
    tool: "spawn_agent",
    namespace: "collaboration",
    input: {
      // The name must be new among the session's sub-agents.
      task_name: `${description}_${crypto.randomUUID().slice(0, 6)}`.toLowerCase().replace(/\W+/g, "_"),
      message: prompt,
      agent_type: agents.includes(`${subagent_type}`)
        ? subagent_type
        : (lookUp(BUILT_IN_ROLES, `${subagent_type}`) ?? subagent_type),
      fork_turns: "none",
    },
  }),
  question: ({ questions }) => ({
    tool: "request_user_input",
    input: {
      questions: objectsOf(questions).map(({ header = "Question", question, options }, index) => ({
        id: `q${index + 1}`,
        header,
        question,
        // Codex refuses a question without options.
        options: (objectsOf(options).length > 0 ? objectsOf(options) : FREE_ANSWER).map((option) => ({
          description: "",
          ...option,
        })),
      })),
    },
  }),
  [SELECT_TOOL]: (input) => ({ tool: SELECT_TOOL, namespace: `mcp__${INTENT_SERVER}`, input }),
  todowrite: ({ todos }) => ({
    tool: "update_plan",
    input: {
      plan: objectsOf(todos).map(({ content, status = "pending" }) => ({
        step: content,
        status: status === "cancelled" ? "completed" : status,
      })),
    },
  }),
};

export function inCodexWords({ tool, input }: ScriptCall, place: ScriptPlace): ResponseCall {
  const saying = lookUp(SAYINGS, tool);
  if (saying) return saying(input, place);
  const server = place.mcpServers.find((name) => tool.startsWith(`${name}_`));
  const plain = (name: string): string => name.replace(/\W/g, "_");
  return server
    ? { tool: plain(tool.slice(server.length + 1)), namespace: `mcp__${plain(server)}`, input }
    : { tool, input };
}

function running(cmd: unknown, workdir?: unknown): ResponseCall {
  return { tool: "exec_command", input: { cmd, workdir, yield_time_ms: LONGEST_WAIT } };
}

function runningWords(...words: string[]): ResponseCall {
  return running(joinWords(words));
}

function operand(path: unknown): string {
  return `${path}`.replace(/^-/, "./-");
}

function patching(...lines: string[]): ResponseCall {
  return { tool: "apply_patch", input: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") };
}

function marked(mark: string, text: string): string[] {
  return text === ""
    ? []
    : text
        .replace(/\n$/, "")
        .split("\n")
        .map((line) => mark + line);
}

/** A patch changes whole lines, so it is made from the file. An edit that would fail gives a patch that fails. */
function hunksFor({ filePath, oldString, newString, replaceAll }: Json, root: string): string[] {
  const [path, old, replacement] = [resolve(root, `${filePath}`), textOf(oldString) ?? "", textOf(newString) ?? ""];
  const before = existsSync(path) && statSync(path).isFile() ? readFileSync(path, "utf8").replaceAll("\r\n", "\n") : "";
  const pieces = before.split(old);
  if (old === "" || pieces.length < 2 || (pieces.length > 2 && !replaceAll))
    return ["@@ (the text to replace is not in the file just once)", ...marked("-", old), ...marked("+", replacement)];

  // Codex puts a hunk at the first lines that fit, spaces aside, so each needs enough context to fit only once.
  const trimmed = (lines: string[]): string => `\n${lines.map((line) => line.trim()).join("\n")}\n`;
  const whole = trimmed(before.split("\n"));
  const fitsOnce = (lines: string[]): boolean => {
    const sought = lines.filter((line) => !line.startsWith("+")).map((line) => line.slice(1));
    return sought.length > 0 && whole.indexOf(trimmed(sought)) === whole.lastIndexOf(trimmed(sought));
  };
  for (let context = 0; ; context = context * 2 + 1) {
    const { hunks } = structuredPatch("", "", before, pieces.join(replacement), "", "", { context });
    const bodies = hunks.map(({ lines }) => lines.filter((line) => !line.startsWith("\\")));
    if (bodies.every(fitsOnce) || context > before.length) return bodies.flatMap((lines) => ["@@", ...lines]);
  }
}
