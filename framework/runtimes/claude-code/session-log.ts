import { listOf } from "../../base/text/lists.ts";
import { type Call, type Timeline, usageOf } from "../../record/timeline.ts";
import type { TimedStep } from "../deadline.ts";
import { assemble } from "../transcripts/assemble.ts";
import { type Json, numberOf, objectOf, objectsOf } from "../transcripts/json.ts";
import { importClaudeCode } from "./importer.ts";

type TimedCall = TimedStep["calls"][number];

/**
 * What is known of one conversation. Claude Code sends each record of its session files as it writes it, and the
 * importer reads those. They lag a little, so during a turn its streamed messages stand in for the latest.
 */
export class SessionLog {
  readonly events: Json[] = [];
  /** The steps of the turn under way, sub-agents' included. */
  steps: TimedStep[] = [];
  /** The tools that it offered at the start, by its own names. */
  tools?: string[];
  readonly #id: string;
  readonly #root: string;
  readonly #records: Json[] = [];
  #streamed: Json[] = [];
  readonly #results: Json[] = [];
  /** The turns that Claude Code answered itself, such as /compact. The importer leaves them out. */
  readonly #localTurns: number[] = [];
  readonly #lastSteps = new Map<string, TimedStep>();
  readonly #calls = new Map<string, TimedCall>();

  constructor(id: string, root: string) {
    this.#id = id;
    this.#root = root;
  }

  startTurn(message: Json): void {
    this.steps = [];
    this.addMessage(message);
  }

  addRecords(records: Json[]): void {
    this.#records.push(...records);
  }

  addMessage(message: Json): void {
    this.events.push(message);
    const { type, agent_id: agentId } = message;
    if (type === "system" && message.subtype === "init") {
      this.tools ??= listOf(message.tools).map(String);
      this.startStep(this.#id);
    }
    if (type === "result") this.#endTurn(message);
    if (type !== "user" && type !== "assistant") return;
    this.#streamed.push({ ...message, sessionId: this.#id, cwd: this.#root, isSidechain: Boolean(agentId), agentId });
    for (const { tool_use_id: id } of objectsOf(objectOf(message.message).content)) this.endCall(String(id));
  }

  /** The model has been asked for a session's next step. */
  startStep(session: string): TimedStep {
    const step: TimedStep = { startedAt: Date.now(), calls: [] };
    this.steps.push(step);
    this.#lastSteps.set(session, step);
    return step;
  }

  startCall(session: string, { id, tool, input }: Pick<Call, "id" | "tool" | "input">): void {
    const call = { tool, input, startedAt: Date.now() };
    this.#calls.set(id, call);
    (this.#lastSteps.get(session) ?? this.startStep(session)).calls.push(call);
  }

  endCall(id: string): void {
    const call = this.#calls.get(id);
    if (call) call.endedAt ??= Date.now();
  }

  hasEnded(id: string, by: number = Number.POSITIVE_INFINITY): boolean {
    const endedAt = this.#calls.get(id)?.endedAt;
    return endedAt !== undefined && endedAt <= by;
  }

  /** The importer passes over a message whose record it has already read. */
  timeline(): Timeline {
    const timeline = assemble([importClaudeCode([...this.#records, ...this.#streamed])], this.#root);
    for (const index of this.#localTurns) timeline.sessions[0]?.turns.splice(index, 0, { text: "", steps: [] });
    const lastResult = this.#results.at(-1);
    if (lastResult) addTotals(timeline, lastResult);
    return timeline;
  }

  #endTurn(result: Json): void {
    // The importer keeps a forked skill's, which is "custom".
    if (result.local_command && result.local_command !== "custom") this.#localTurns.push(this.#results.length);
    this.#results.push(result);
    this.#streamed = [];
  }
}

/** Only a whole session has a price, and no step has a summary's tokens. The last step is given both. */
function addTotals(timeline: Timeline, result: Json): void {
  const usage = timeline.sessions[0]?.turns.flatMap(({ steps }) => steps).findLast((step) => step.usage)?.usage;
  if (!usage) return;
  const models = Object.values(objectOf(result.modelUsage)).map(objectOf);
  const total = (...names: string[]): number =>
    models.flatMap((model) => names.map((name) => numberOf(model[name]) ?? 0)).reduce((sum, each) => sum + each, 0);
  const counted = usageOf(timeline);
  const input = total("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens");
  usage.inputTokens += Math.max(0, input - counted.inputTokens);
  const cached = Math.max(0, total("cacheReadInputTokens") - (counted.cachedTokens ?? 0));
  if (cached > 0) usage.cachedTokens = (usage.cachedTokens ?? 0) + cached;
  usage.outputTokens += Math.max(0, total("outputTokens") - counted.outputTokens);
  usage.cost = numberOf(result.total_cost_usd) ?? 0;
}
