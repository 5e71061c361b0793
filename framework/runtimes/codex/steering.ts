import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { normalizePath } from "../../base/files/paths.ts";
import { noteRewrite } from "../../record/hook-runs.ts";
import { patchedFiles } from "../../record/patch.ts";
import type { Call } from "../../record/timeline.ts";
import { isFileTool, runsCommands, SHELL_TOOL, subjectOf } from "../../record/tools.ts";
import { TrialFault } from "../faults.ts";
import type { PendingCall, TrialHooks } from "../runtime.ts";
import { type Json, objectOf, objectsOf, textOf } from "../transcripts/json.ts";
import { toCall } from "../transcripts/translate.ts";
import type { HookedCall } from "./call-hook.ts";
import { SCRIPT_CALL } from "./endings.ts";
import type { LiveThread } from "./live-thread.ts";
import { CODEX_TOOLS } from "./tools.ts";

/** Puts a conversation's calls, prompts and questions before the trial. */
export class Steering {
  readonly #hooks: TrialHooks;
  readonly #root: string;
  readonly #mcpServers: string[];
  readonly #mayRewrite: boolean;
  /** Calls that were let through, and have not ended. */
  readonly #running = new Map<Call, PendingCall>();
  readonly #ended = new Map<string, number>();
  #watching: Promise<unknown> = Promise.resolve();

  constructor(hooks: TrialHooks, root: string, mcpServers: string[], mayRewrite: boolean) {
    this.#mayRewrite = mayRewrite;
    this.#hooks = hooks;
    this.#root = root;
    this.#mcpServers = mcpServers;
  }

  /** Resolves once the trial has seen what the calls that ended did. */
  get watched(): Promise<unknown> {
    return this.#watching;
  }

  hasEnded(callId: string, by: number = Number.POSITIVE_INFINITY): boolean {
    const time = this.#ended.get(callId);
    return time !== undefined && time <= by;
  }

  /** Returns why the call is refused, if it is. */
  async beforeCall(thread: LiveThread, hooked: HookedCall): Promise<string | undefined> {
    const call = thread.call(hooked.id) ?? this.#addFromScript(thread, hooked);
    if (!call) {
      // A command that is a patch is reported twice, the second time under an id of its own.
      if (hooked.name === "apply_patch") return undefined;
      const { id, tool, input } = callOf(hooked);
      return this.#hooks.beforeCall({ session: thread.session.id, id, tool, input });
    }
    call.tool = this.#withServersName(call.tool);
    await this.#watching;
    call.startedAt = Date.now();
    const pending = {
      session: thread.session.id,
      id: call.id,
      tool: call.tool,
      input: call.input,
      mayBeRewritten: this.#mayRewrite,
    };
    if (isFileTool(call.tool)) this.#noteOverwrites(call);
    const refusal = await this.#hooks.beforeCall(pending);
    if (refusal) Object.assign(call, { status: "refused", endedAt: Date.now() });
    this.#running.set(call, pending);
    return refusal;
  }

  /** Codex has started a call's command, which a project's hook may have put in place of the model's. */
  noteCommand(call: Call | undefined, command: string | undefined): void {
    const pending = call && this.#running.get(call);
    if (!pending || !command || !runsCommands(call.tool)) return;
    noteRewrite(call, { command });
    pending.input = call.input;
  }

  /** Tells the trial of the calls that the record now shows to have ended. Codex's after-hook misses too many. */
  noteEndings(): void {
    for (const [call, pending] of this.#running) {
      if (call.endedAt === undefined) continue;
      this.#running.delete(call);
      if (call.status !== "ok" && isFileTool(call.tool)) call.changes = undefined;
      const { endedAt } = call;
      const seen = call.status === "refused" ? undefined : this.#hooks.afterCall(pending);
      this.#watching = Promise.all([this.#watching, seen]).then(() => this.#ended.set(call.id, endedAt));
      // Whoever waits next hears of a failure.
      this.#watching.catch(() => {});
    }
  }

  /** Answers a request of Codex's to the user. */
  async answer(thread: LiveThread, method: string, params: Json): Promise<Json> {
    const session = thread.session.id;
    const callId = textOf(params.itemId);
    if (method === "item/tool/requestUserInput") {
      const asked = objectsOf(params.questions);
      const questions = asked.map(({ question, options }) => ({
        question: `${question}`,
        options: objectsOf(options).map(({ label }) => ({ label: `${label}` })),
      }));
      const answers = await this.#hooks.question({ session, callId, questions });
      return { answers: Object.fromEntries(asked.map(({ id }, index) => [id, { answers: [answers[index] ?? ""] }])) };
    }
    if (method === "mcpServer/elicitation/request") {
      const { codex_approval_kind, tool_params } = objectOf(params._meta);
      const calls = [...this.#running.keys()].filter(({ tool }) => tool.startsWith(`${params.serverName}_`));
      const call = calls.find(({ input }) => isDeepStrictEqual(input, tool_params)) ?? calls[0];
      // A server's own form has nobody to fill it in.
      const allowed = codex_approval_kind === "mcp_tool_call" && this.#allows(session, call);
      return allowed ? { action: "accept", content: {} } : { action: "decline" };
    }
    if (method === "item/permissions/requestApproval") return { permissions: {} };
    if (method.endsWith("/requestApproval"))
      return { decision: this.#allows(session, thread.call(callId)) ? "accept" : "decline" };
    throw new TrialFault(`Codex asked for ${method}, which Conduct cannot answer`);
  }

  #allows(session: string, call: Call | undefined): boolean {
    if (!call) return false;
    const subject = subjectOf(call) ?? "";
    const subjects = isFileTool(call.tool) ? this.#pathsOf(call) : [subject].filter(Boolean);
    return this.#hooks.permission({ session, callId: call.id, tool: call.tool, subjects }) === undefined;
  }

  /** Codex shows the model an MCP server's name with underscores for its dashes. */
  #withServersName(tool: string): string {
    const server = this.#mcpServers.find((name) => tool.startsWith(`${name.replace(/\W/g, "_")}_`));
    return server ? server + tool.slice(server.length) : tool;
  }

  #pathsOf(patch: Call): string[] {
    return patchedFiles(subjectOf(patch) ?? "").map(({ path }) => normalizePath(this.#root, path));
  }

  /** A patch that adds a file replaces one that is there, and its text would pass that off as making it. */
  #noteOverwrites(patch: Call): void {
    const overwritten = patchedFiles(subjectOf(patch) ?? "").filter(
      ({ action, path }) => action === "add" && existsSync(resolve(this.#root, path)),
    );
    if (overwritten.length > 0)
      patch.changes = overwritten.map(({ path }) => ({ path: normalizePath(this.#root, path), kind: "modified" }));
  }

  #addFromScript(thread: LiveThread, hooked: HookedCall): Call | undefined {
    const { id, name, cwd } = hooked;
    if (!id.startsWith(SCRIPT_CALL)) return undefined;
    const call = callOf(hooked);
    if (runsCommands(call.tool) && cwd !== this.#root) call.input.workdir = cwd;
    if (!thread.addFromScript(call)) throw new TrialFault(`Codex made the call ${name} outside any step`);
    return call;
  }
}

function callOf({ id, name, input }: HookedCall): Call {
  const given = name === "apply_patch" ? { patch: objectOf(input).command } : input;
  return toCall(CODEX_TOOLS, id, name === "Bash" ? SHELL_TOOL : name, given);
}
