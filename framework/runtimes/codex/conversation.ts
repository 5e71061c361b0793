import { EventEmitter, once } from "node:events";
import { join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import type { Layout } from "../../base/files/layout.ts";
import { isWithin } from "../../base/files/paths.ts";
import type { Secrets } from "../../base/system/secrets.ts";
import { type Offer, type Session, textInput } from "../../record/timeline.ts";
import { listAgents } from "../agents.ts";
import { FatalFault } from "../faults.ts";
import type {
  Conversation,
  ConversationEnd,
  ConversationRequest,
  RuntimeSettings,
  Span,
  TurnRequest,
} from "../runtime.ts";
import type { SentRequest } from "../setup-contents.ts";
import { filesIn } from "../setup-files.ts";
import { delegationsOf } from "../transcripts/imported-file.ts";
import { type Json, objectOf, textOf } from "../transcripts/json.ts";
import { unknownAmong } from "../transcripts/translate.ts";
import { TRIAL_OVER, Turns } from "../turns.ts";
import type { AppServer } from "./app-server.ts";
import type { CallHook, HookedCall } from "./call-hook.ts";
import { CodexHookRuns, commandRun } from "./hook-runs.ts";
import { LiveThread } from "./live-thread.ts";
import { usersLogin } from "./login.ts";
import type { ScriptPlace } from "./script-calls.ts";
import type { ScriptedModel } from "./scripted-model.ts";
import { mcpServersIn, writableRootsIn } from "./settings.ts";
import { skillsIn } from "./setup.ts";
import { Steering } from "./steering.ts";
import { CODEX_TOOLS, OFFER } from "./tools.ts";
import { faultOf } from "./turn-ending.ts";
import { turnInput } from "./turn-input.ts";

/** A thread that has been started, and what the driver lends it. */
export interface StartedThread {
  server: AppServer;
  thread: Json;
  /** The workspace's. */
  settings: Json;
  project: RuntimeSettings;
  secrets: Secrets;
  scripted: ScriptedModel;
  hook: CallHook;
  /** The hooks that will run, as `hooks/list` gives them. */
  listedHooks: Json[];
  codexHome: string;
  /** Gives the server back. Unless it is `clean`, that ends it. */
  release(clean: boolean): Promise<void>;
}

/** A thread of Codex's with its sub-agents, in the words that a trial uses. */
export class CodexConversation implements Conversation {
  readonly events: unknown[] = [];
  readonly #request: ConversationRequest;
  readonly #started: StartedThread;
  readonly #signal: AbortSignal;
  readonly #place: ScriptPlace;
  readonly #steering: Steering;
  readonly #main: LiveThread;
  readonly #threads = new Map<string, LiveThread>();
  /** The calls whose hook Codex has reported the start of, each also an event of that name. */
  readonly #hooked = new Set<string>();
  readonly #hookStarts = new EventEmitter();
  readonly #turns: Turns;
  readonly #hookRuns: CodexHookRuns;
  /** Whether the user's own thread has ended the open turn. */
  #answered = false;

  constructor(request: ConversationRequest, started: StartedThread) {
    const { layout, folders, hooks, agent } = request;
    const { server, thread, settings, project, hook } = started;
    this.#request = request;
    this.#started = started;
    this.#signal = AbortSignal.any([request.signal, server.gone]);
    this.#turns = new Turns("Codex", this.#signal, () =>
      [...this.#threads.values()].flatMap((each) => each.timedSteps),
    );
    this.#place = {
      root: folders.root,
      skills: skillsIn(layout, project),
      mcpServers: mcpServersIn(settings),
      agents: listAgents(layout).map(({ name }) => name),
    };
    this.#hookRuns = new CodexHookRuns(started.listedHooks);
    this.#steering = new Steering(hooks, folders.root, this.#place.mcpServers, this.#hookRuns.mayRewrite);
    this.#main = new LiveThread(`${thread.id}`, folders.root, true);
    Object.assign(this.#main.session, agent && { agent: agent.name }, { model: request.model });
    this.#threads.set(this.#id, this.#main);
    hook.listeners.set(this.#id, (call) => this.#turns.screen(() => this.#beforeCall(call)));
    server.listener = {
      notified: (method, params) => this.#notified(method, params),
      asked: (method, params) => this.#turns.orEnd(this.#asked(method, params), { decision: "decline" }),
    };
  }

  async say({ text, attach = [], script, timeout }: TurnRequest): Promise<void> {
    const { server, scripted } = this.#started;
    this.#signal.throwIfAborted();
    if (script) scripted.load(this.#id, script, this.#place);
    const input = turnInput(text, attach, this.#place);
    for (const thread of this.#threads.values()) thread.timed = [];
    this.#main.startTurn(text);
    this.#answered = false;
    await this.#turns.play(timeout, () => server.request("turn/start", { threadId: this.#id, input }, this.#signal));
    await this.#steering.watched;
  }

  sessions(): Session[] {
    const sessions = structuredClone(Array.from(this.#threads.values(), ({ session }) => session));
    const calls = sessions.flatMap(delegationsOf);
    for (const child of sessions.slice(1)) {
      const call = calls.find(({ session }) => session === child.id);
      child.agent = call && textInput(call, "subagent_type");
    }
    this.#hookRuns.log.applyTo(sessions);
    return sessions;
  }

  ownWork(): Span[] {
    return this.#hookRuns.log.spans;
  }

  sessionFiles(): Layout {
    const cwd = join(this.#started.codexHome, "sessions");
    const patterns = Array.from(this.#threads.keys(), (id) => `**/*-${id}.jsonl`);
    return filesIn(cwd, cwd, globSync(patterns, { cwd }));
  }

  offer(): Offer {
    // Codex lists its tools only to the model, so only the scripted one can tell.
    const own = this.firstRequest()?.tools.filter(({ namespace }) => !namespace?.startsWith("mcp__")) ?? [];
    return {
      ...OFFER,
      unknownTools: unknownAmong(
        CODEX_TOOLS,
        own.map(({ name }) => name),
      ),
    };
  }

  firstRequest(): SentRequest | undefined {
    return this.#started.scripted.firstRequest(this.#id);
  }

  isGone(): boolean {
    return this.#started.server.gone.aborted;
  }

  hasEnded(callId: string, by?: number): boolean {
    return this.#steering.hasEnded(callId, by);
  }

  allowsOutside(_session: string, path: string): boolean {
    const { settings, codexHome } = this.#started;
    const { root, temp } = this.#request.folders;
    const open = [temp, join(codexHome, "skills"), ...writableRootsIn(settings)];
    return open.some((folder) => isWithin(path.startsWith("~") ? path : resolve(root, path), folder));
  }

  async close(fault?: unknown): Promise<ConversationEnd> {
    const { server, scripted, hook, release } = this.#started;
    server.listener = undefined;
    hook.listeners.delete(this.#id);
    scripted.forget(this.#id);
    await release(!this.#turns.unfinished);
    await this.#steering.watched.catch(() => {});
    return { settled: true, fault };
  }

  get #id(): string {
    return this.#main.session.id;
  }

  /** The server is this trial's alone, so any other thread that starts a turn is a sub-agent's. */
  #notified(method: string, params: Json): void {
    const id = textOf(params.threadId) ?? "";
    const turn = this.#turns.open;
    // What follows a fault, such as the end of a command that is being killed, is no part of the record.
    if (this.#turns.unfinished && !turn) return;
    if (method === "turn/started" && !this.#threads.has(id))
      this.#threads.set(id, new LiveThread(id, this.#place.root, false));
    const thread = this.#threads.get(id);
    if (!thread) return;
    this.events.push({ method, params });
    const endsStep = thread.apply(method, params, Date.now());
    if (method.startsWith("hook/")) this.#noteHook(thread, method, objectOf(params.run));
    const item = objectOf(params.item);
    if (method === "item/started" && item.type === "commandExecution" && this.#hookRuns.mayRewrite)
      this.#steering.noteCommand(thread.call(item.id), commandRun(item));
    this.#steering.noteEndings();
    if (!turn) return;
    this.#turns.limitSteps(thread.timed.length);
    if (endsStep) this.#request.hooks.stepEnded?.();
    if (method !== "turn/completed") return;
    const fault = faultOf(objectOf(params.turn));
    this.#answered ||= thread === this.#main;
    // Sub-agents work beside their parent, and may outlast it.
    if (fault || (this.#answered && [...this.#threads.values()].every(({ busy }) => !busy))) turn.end(fault);
  }

  #noteHook(thread: LiveThread, method: string, run: Json): void {
    this.#hookRuns.add(method, run, this.#turns.count - 1);
    const { id, eventName, status } = run;
    if (eventName !== "preToolUse") return;
    const callId = `${id}`.split(":").at(-1) ?? "";
    this.#hooked.add(callId);
    this.#hookStarts.emit(callId);
    const call = thread.call(callId);
    if (call && status === "blocked") Object.assign(call, { status: "refused", endedAt: Date.now() });
  }

  async #beforeCall(call: HookedCall): Promise<string | undefined> {
    // The hook comes by another way than the notifications, and may overtake those that lead up to it.
    if (!this.#hooked.has(call.id)) await once(this.#hookStarts, call.id, { signal: this.#signal });
    const thread = this.#threads.get(call.thread);
    return thread && this.#turns.open ? this.#steering.beforeCall(thread, call) : TRIAL_OVER;
  }

  async #asked(method: string, params: Json): Promise<Json> {
    this.events.push({ method, params });
    if (method !== "account/chatgptAuthTokens/refresh")
      return this.#steering.answer(this.#threads.get(`${params.threadId}`) ?? this.#main, method, params);
    // The user's own Codex may have renewed it since.
    const login = usersLogin(this.#started.secrets);
    if (login?.type === "chatgptAuthTokens") return login;
    throw new FatalFault("Codex's login is gone. Run: codex login");
  }
}
