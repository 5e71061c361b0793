import { existsSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { groupBy } from "../../base/text/lists.ts";
import type { Gap } from "../../record/gaps.ts";
import type { Call } from "../../record/timeline.ts";
import { delegationsOf, type ImportedFile } from "../transcripts/imported-file.ts";
import type { Importer } from "../transcripts/importer.ts";
import { isObject, type Json, objectOf, textOf } from "../transcripts/json.ts";
import { claudeOffer } from "./offer.ts";
import { Thread } from "./thread.ts";
import { WORKFLOW } from "./tools.ts";

const SPOKEN = new Set<unknown>(["user", "assistant", "system", "attachment"]);

export const claudeCodeImporter: Importer = {
  format: "claude-code",
  title: "Claude Code",
  recognises: isClaudeRecord,
  mark: /"parentUuid"/,
  readRecords: importClaudeCode,
  notTranscripts: [
    "**/tool-results/**",
    "**/memory/*.md",
    "**/sessions-index.json",
    "**/subagents/**/{*.meta.json,agent-acompact-*,agent-aprompt_suggestion-*}",
    "**/subagents/model-calls/**",
    "**/subagents/workflows/**/{journal,results}.jsonl",
    "**/workflows/{wf_*.json,scripts/*-wf_*.js}",
  ],
  sideFolderOf(path) {
    const folder = join(dirname(path), parse(path).name);
    return existsSync(join(folder, "subagents/")) ? folder : undefined;
  },
};

function isClaudeRecord({ type, message, sessionId, leafUuid, uuid }: Json): boolean {
  if (type === "user" || type === "assistant") return isObject(message) && "content" in message;
  return typeof type === "string" && typeof (leafUuid ?? (uuid && sessionId)) === "string";
}

/** A Claude Code session, or one sub-agent's side file. */
export function importClaudeCode(records: Iterable<Json>): ImportedFile {
  const threads = new Map<string, Thread>();
  const threadOfRecord = new Map<string, string>();
  const reported = new Map<string, Thread>();
  let root: string | undefined;
  let parent: string | undefined;
  let version: string | undefined;
  let tools: string[] | undefined;
  for (const record of records) {
    root ??= textOf(record.cwd);
    version ??= textOf(record.version);
    if (record.subtype === "init" && Array.isArray(record.tools)) tools ??= record.tools.map(String);
    const uuid = textOf(record.uuid);
    if (uuid !== undefined && threadOfRecord.has(uuid)) continue;
    // Older versions keep sub-agents in the same file, tied together only by `parentUuid`.
    const side = record.isSidechain
      ? (textOf(record.agentId) ?? (threadOfRecord.get(textOf(record.parentUuid) ?? "") || uuid))
      : textOf(record.parent_tool_use_id);
    if (uuid !== undefined) threadOfRecord.set(uuid, side ?? "");
    if (record.type === "progress") addProgress(record, reported, root);
    if (!SPOKEN.has(record.type)) {
      // Later records may hang from it.
      threads.get(side ?? "")?.add({ uuid, parentUuid: record.parentUuid }, root);
      continue;
    }
    const session = textOf(record.sessionId) ?? textOf(record.session_id) ?? "session";
    if (threads.size === 0 && side) parent = session;
    const thread = threads.get(side ?? "") ?? new Thread(side ?? session, side ? undefined : "claude-code");
    threads.set(side ?? "", thread);
    thread.add(record, root);
  }
  const [main = new Thread("session"), ...recorded] = threads.values();
  for (const { session } of recorded) {
    const starter = main.call(session.id);
    if (starter) starter.session = session.id;
  }
  const secondHand = [...reported.values()].filter(({ session }) => !threads.has(session.id));
  const others = [...recorded, ...secondHand];
  return {
    format: claudeCodeImporter.format,
    root,
    parent,
    unnamedStarts: delegationsOf(main.session).filter(startsUnnamed),
    offer: claudeOffer({ tools, version }),
    sessions: [main.session, ...others.map(({ session }) => session)],
    gaps: [...[main, ...recorded].flatMap(({ gaps }) => gaps), ...unrecordedCalls(main, reported, threads)],
  };
}

/** A workflow and a forked skill's command do not say which sub-agents they started. */
function startsUnnamed({ byCommand, input, status }: Call): boolean {
  return status !== "failed" && (byCommand === true || input.subagent_type === WORKFLOW);
}

/** Some versions repeat each of a sub-agent's messages in its parent's file, where they outlast its own. */
function addProgress({ data, cwd, parentToolUseID }: Json, reported: Map<string, Thread>, root?: string): void {
  const { type, message, agentId } = objectOf(data);
  const id = textOf(agentId) ?? textOf(parentToolUseID);
  if (type !== "agent_progress" || id === undefined) return;
  const thread = reported.get(id) ?? new Thread(id);
  reported.set(id, thread);
  thread.startedBy.add(parentToolUseID);
  thread.add({ cwd, ...objectOf(message) }, root);
}

/** Ties each reported sub-agent to its call, and says of which the file lacks calls. Their own files may have them. */
function unrecordedCalls(main: Thread, reported: Map<string, Thread>, recorded: Map<string, Thread>): Gap[] {
  for (const { startedBy, session } of reported.values())
    for (const call of [...startedBy].flatMap((id) => main.call(id) ?? [])) call.session = session.id;
  const bySession = groupBy(delegationsOf(main.session), ({ session }) => session);
  return [...bySession].flatMap(([session, calls]): Gap[] => {
    if (session === undefined || recorded.has(session)) return [];
    const counts = calls.map((call) =>
      main.tasks.idle.has(call) ? { total: 0, tools: [] } : main.toolCounts.get(call),
    );
    const shown = reported.get(session)?.callCount ?? 0;
    // One that went on in the background stopped reporting, and was never counted.
    const total = counts.reduce(
      (sum, each, index) => sum + (each?.total ?? (calls[index]?.status === "ok" ? Number.POSITIVE_INFINITY : 0)),
      0,
    );
    if (shown > 0 && shown >= total) return [];
    const tools = counts.every((each) => each?.tools) ? counts.flatMap((each) => each?.tools ?? []) : undefined;
    return [{ kind: "calls", session, tools }];
  });
}
