// Claude Code reports a hook's run by its event and tool alone. The settings tell which hook it was, and the calls under way whose.
import { EventEmitter, once } from "node:events";
import { BEFORE_CALL, type HookRun, noteRewrite } from "../../record/hook-runs.ts";
import { callsOf, type Session } from "../../record/timeline.ts";
import { HookLog } from "../hook-log.ts";
import { isTrialHook } from "../hooks/declaration.ts";
import { commandOfHook } from "../hooks-and-servers.ts";
import { decoded, type Json, numberOf, objectOf, objectsOf, textOf } from "../transcripts/json.ts";
import { rewriteIn } from "./rewrite.ts";

const BLOCKING_EXIT = 2;
/** A scripted trial leaves out the hooks on the network, and Claude Code reports each as an error. */
const KEPT_OFF_NETWORK = /^HTTP hook blocked: .* allowedHttpHookUrls/;
const KEPT_OUTPUT = 2000;
/** How long the harness waits to hear whether a call's hooks rewrite it. */
const REWRITE_DEADLINE = 5000;

/** The hooks of one event, which start together. */
interface Batch {
  name: string;
  ids: unknown[];
  callId?: string;
}

export class ClaudeHookRuns {
  readonly log = new HookLog();
  readonly #settings: Json[];
  /** The calls that have no result yet, with the events that each has had. */
  readonly #openCalls = new Map<string, { tool: string; events: Set<string> }>();
  readonly #batches = new Map<unknown, Batch>();
  /** By call: the commands of the hooks that have answered before it, and the arguments that they gave it. */
  readonly #answered = new Map<string, (string | undefined)[]>();
  readonly #rewrites = new Map<string, Json>();
  readonly #answers = new EventEmitter().setMaxListeners(0);
  #starting?: Batch;

  constructor(settings: Json[]) {
    this.#settings = settings;
  }

  add(message: Json, turn: number): void {
    if (message.subtype === "hook_started") this.#start(message, turn);
    else this.#starting = undefined;
    if (message.subtype === "hook_response") this.#end(message);
    for (const { type, id, name, tool_use_id } of objectsOf(objectOf(message.message).content)) {
      if (type === "tool_use") this.#openCalls.set(`${id}`, { tool: `${name}`, events: new Set() });
      else if (type === "tool_result") this.#openCalls.delete(`${tool_use_id}`);
    }
  }

  /** The arguments that the project's hooks give a call in place of the model's. They run beside the harness's hook. */
  async rewriteOf(callId: string, tool: string): Promise<Json | undefined> {
    const awaited = this.#declared(`${BEFORE_CALL}:${tool}`).filter(
      (hook) => hook.type === "command" && !hook.async && !hook.asyncRewake && !hook.if && !isTrialHook(hook.command),
    );
    if (awaited.length === 0) return undefined;
    const signal = AbortSignal.timeout(REWRITE_DEADLINE);
    const answered = (): number => this.#answered.get(callId)?.filter((each) => !isTrialHook(each)).length ?? 0;
    while (answered() < awaited.length && !signal.aborted)
      await once(this.#answers, "answer", { signal }).catch(() => {});
    return this.#rewrites.get(callId);
  }

  applyTo(sessions: Session[]): void {
    this.log.applyTo(sessions);
    for (const call of callsOf({ sessions })) noteRewrite(call, this.#rewrites.get(call.id) ?? {});
  }

  #start({ hook_id: id, hook_name }: Json, turn: number): void {
    const name = `${hook_name}`;
    const isNext = this.#starting?.name === name && this.#starting.ids.length !== this.#declared(name).length;
    const batch = this.#starting && isNext ? this.#starting : { name, ids: [], callId: this.#claimCall(name) };
    this.#starting = batch;
    batch.ids.push(id);
    this.#batches.set(id, batch);
    this.log.start(id, turn, batch.callId);
  }

  #claimCall(name: string): string | undefined {
    const [event = "", tool] = name.split(":");
    const [id, call] = [...this.#openCalls].find(([, each]) => each.tool === tool && !each.events.has(event)) ?? [];
    call?.events.add(event);
    return id;
  }

  #end(response: Json): void {
    const { hook_id: id, hook_event: event, output, stdout } = response;
    const batch = this.#batches.get(id);
    if (!batch) return;
    const command = this.#commandOf(batch, id);
    const outcome = outcomeOf(response);
    const said = textOf(output)?.trim().slice(0, KEPT_OUTPUT) || undefined;
    const run = { event: `${event}`, command, outcome, exitCode: numberOf(response.exit_code), output: said };
    this.log.end(id, isTrialHook(command) || KEPT_OFF_NETWORK.test(said ?? "") ? undefined : run);
    if (event !== BEFORE_CALL || !batch.callId) return;
    const rewrite = outcome === "ok" && rewriteIn(stdout, this.#openCalls.get(batch.callId)?.tool ?? "");
    if (rewrite) this.#rewrites.set(batch.callId, rewrite);
    this.#answered.set(batch.callId, [...(this.#answered.get(batch.callId) ?? []), command]);
    this.#answers.emit("answer");
  }

  /** Hooks start in the order of the settings. One with an `if` may have been passed over. */
  #commandOf({ name, ids }: Batch, id: unknown): string | undefined {
    const declared = this.#declared(name);
    const commands = declared.filter(({ type }) => type === "command");
    const started = [declared, commands, commands.filter((hook) => !hook.if)].find(
      ({ length }) => length === ids.length,
    );
    const hook = started?.[ids.indexOf(id)];
    return hook && commandOfHook(hook);
  }

  /** The hooks that answer to a name such as "PreToolUse:Bash". One that is declared twice runs once. */
  #declared(name: string): Json[] {
    if (this.#settings.findLast((each) => "disableAllHooks" in each)?.disableAllHooks) return [];
    const [event = "", subject] = name.split(":");
    const hooks = this.#settings
      .flatMap((settings) => objectsOf(objectOf(settings.hooks)[event]))
      .filter(({ matcher }) => subject === undefined || fits(textOf(matcher) ?? "", subject))
      .flatMap((group) => objectsOf(group.hooks))
      // It reports no run of a hook that asks a model.
      .filter(({ type }) => type !== "prompt" && type !== "agent");
    return [...new Map(hooks.map((hook) => [`${commandOfHook(hook)} ${hook.if}`, hook])).values()];
  }
}

function fits(matcher: string, subject: string): boolean {
  if (matcher === "" || matcher === "*") return true;
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|,]/).some((name) => name.trim() === subject);
  try {
    return new RegExp(matcher).test(subject);
  } catch {
    return false;
  }
}

function outcomeOf({ outcome, exit_code: exitCode, stdout }: Json): HookRun["outcome"] {
  const answer = decoded(stdout) ?? {};
  const denies = objectOf(answer.hookSpecificOutput).permissionDecision === "deny" || answer.decision === "block";
  if (exitCode === BLOCKING_EXIT || denies) return "blocked";
  return outcome === "success" ? "ok" : "failed";
}
