// The session that a hook's event belongs to, from Claude Code's files. They lag behind its hooks.
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { SessionSoFar } from "../hooks/events.ts";
import { type Progress, recordsIn } from "../hooks/growing-file.ts";
import { assemble } from "../transcripts/assemble.ts";
import { type Json, objectOf, objectsOf, textOf, textsOf } from "../transcripts/json.ts";
import { importClaudeCode } from "./importer.ts";

const SUB_AGENT_FILE = /^agent-(?!acompact-|aprompt_suggestion-).*\.jsonl$/;

export function sessionSoFar(input: Json, changingTools: string[]): SessionSoFar | undefined {
  const main = textOf(input.transcript_path);
  if (!main) return undefined;
  const folder = join(main.replace(/\.jsonl$/, ""), "subagents");
  const subAgents = (): string[] =>
    (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [])
      .filter((file) => SUB_AGENT_FILE.test(basename(file)))
      .map((file) => join(folder, file));
  const agent = textOf(input.agent_id);
  const name = `agent-${agent}.jsonl`;
  const own = agent ? (subAgents().find((path) => basename(path) === name) ?? join(folder, name)) : main;

  const id = textOf(input.tool_use_id);
  const progress = id ? untilCall(id, changingTools) : untilWords(textOf(input.last_assistant_message) ?? "");
  const acting = importClaudeCode(recordsIn(own, progress));
  const read = (path: string) => (path === own ? acting : importClaudeCode(recordsIn(path)));
  const timeline = assemble([read(main), ...subAgents().map(read)], textOf(input.cwd));
  return { timeline, acting: timeline.sessions.find((session) => session.id === agent) };
}

/** The call is on record, and so is the result of each before it in its step that it had to wait for. */
function untilCall(id: string, changingTools: string[]): Progress {
  const open = new Set<unknown>();
  let step: unknown;
  let isSeen = false;
  return {
    see({ type, message }) {
      const { id: answer, content } = objectOf(message);
      if (type === "assistant" && answer !== step && !isSeen) {
        step = answer;
        open.clear();
      }
      for (const block of objectsOf(content)) {
        isSeen ||= block.id === id;
        if (!isSeen && changingTools.includes(String(block.name))) open.add(block.id);
        open.delete(block.tool_use_id);
      }
    },
    isCurrent: () => isSeen && open.size === 0,
  };
}

/** The record ends with the agent's last words. */
function untilWords(closing: string): Progress {
  let last: Json = {};
  return {
    see(record) {
      if (record.type === "assistant" || record.type === "user") last = record;
    },
    isCurrent() {
      const said = textsOf(objectOf(last.message).content).at(-1)?.trim();
      return last.type === "assistant" && said !== undefined && closing.trim().endsWith(said);
    },
  };
}
