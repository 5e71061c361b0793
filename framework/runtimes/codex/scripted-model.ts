import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from "node:http";
import { type ResponseCall, type ResponsesRequest, streamResponse } from "../responses-protocol.ts";
import { SUMMARY } from "../script-cursors.ts";
import { ScriptServer } from "../script-server.ts";
import type { SentRequest } from "../setup-contents.ts";
import { decoded, type Json, objectsOf, textOf, textsOf } from "../transcripts/json.ts";
import { readResult } from "./results.ts";
import { inCodexWords, LONGEST_WAIT, type ScriptPlace } from "./script-calls.ts";

/** Codex chooses a model's tools by its name, and offers an unknown one no patch tool. */
export const SCRIPTED_MODEL = "gpt-5.5";
const FULL_CONTEXT = 100_000_000;
const LISTED_SKILL = /^- (.+?): .*\(file: .*SKILL\.md\)$/gm;

interface Answer {
  say?: string;
  calls: ResponseCall[];
  compact?: boolean;
}

/** What one trial's threads wait for. */
interface Family {
  /** The calls and messages that each thread's waiting has already taken into account. */
  seen: Set<unknown>;
  /** What each thread has started and not yet heard the end of: commands by number, and sub-agents by path. */
  awaited: Map<string, Set<number | string>>;
}

export class ScriptedModel extends ScriptServer<ResponsesRequest, ScriptPlace, string> {
  readonly #families = new WeakMap<object, Family>();

  protected addressAt(url: string): string {
    return url;
  }

  protected answer(request: ResponsesRequest, response: ServerResponse, { headers }: IncomingMessage): void {
    const answer = this.#next(request, headers);
    streamResponse(response, answer, { input: answer.compact ? FULL_CONTEXT : 0, output: 0 });
  }

  /** Codex sends instructions as messages, in the developer's name and the user's, before the user's own. */
  protected sentIn({ instructions, input, tools = [] }: ResponsesRequest): SentRequest {
    const texts = input.slice(0, -1).flatMap(({ content }) => textsOf(content));
    const offered = [...tools, ...input.flatMap((item) => objectsOf(item.tools))];
    return {
      system: [instructions ?? [], texts].flat().join("\n\n"),
      skills: Array.from(texts.join("\n").matchAll(LISTED_SKILL), ([, name = ""]) => name),
      tools: offered.flatMap((entry) => {
        const namespace = entry.type === "namespace" ? textOf(entry.name) : undefined;
        const inner = namespace ? objectsOf(entry.tools) : [entry];
        return inner.map((tool) => ({
          name: `${tool.name ?? tool.type}`,
          namespace,
          definition: JSON.stringify(tool),
        }));
      }),
    };
  }

  #next(request: ResponsesRequest, headers: IncomingHttpHeaders): Answer {
    const { session_id, thread_id, parent_thread_id, request_kind } = decoded(headers["x-codex-turn-metadata"]) ?? {};
    const [thread, parent] = [`${thread_id}`, textOf(parent_thread_id)];
    const loaded = this.loaded(`${session_id}`);
    loaded.first ??= request;
    const family = this.#families.get(loaded) ?? { seen: new Set(), awaited: new Map() };
    this.#families.set(loaded, family);
    const waits = waitsOf(family, thread, request.input);
    if (request_kind === "compaction") return { say: SUMMARY, calls: [] };
    if (waits.length > 0) return { calls: waits };
    const prompt = textOf(objectsOf(request.input.at(-1)?.content).at(-1)?.encrypted_content);
    const step = this.cursors.next(thread, parent ? { parent, prompt } : undefined);
    return { ...step, calls: step.calls.map((call) => inCodexWords(call, loaded.place)) };
  }
}

/** A script's step ends when its calls have, but Codex goes on beside a sub-agent or a slow command. */
function waitsOf({ seen, awaited }: Family, thread: string, input: Json[]): ResponseCall[] {
  const open = awaited.get(thread) ?? new Set();
  awaited.set(thread, open);
  const calls = new Map(input.filter(({ name }) => name).map((call) => [call.call_id, call]));
  for (const { id, type, call_id, output, author } of input.filter((item) => !seen.has(item.id))) {
    seen.add(id);
    const { name, arguments: given } = calls.get(call_id) ?? {};
    if (type === "agent_message") open.delete(`${author}`);
    if (output === undefined) continue;
    if (name === "write_stdin") open.delete(Number(decoded(given)?.session_id));
    const started =
      name === "spawn_agent" ? textOf(decoded(output)?.task_name) : Number(readResult(`${output}`).running);
    if (started) open.add(started);
  }
  const commands = [...open].filter((each) => typeof each === "number");
  if (commands.length > 0)
    return commands.map((session_id) => ({
      tool: "write_stdin",
      input: { session_id, yield_time_ms: 10 * LONGEST_WAIT },
    }));
  return open.size > 0
    ? [{ tool: "wait_agent", namespace: "collaboration", input: { timeout_ms: 10 * LONGEST_WAIT } }]
    : [];
}
