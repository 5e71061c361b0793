import { isWithin } from "../../base/files/paths.ts";
import { callsOf, type Offer, type Session } from "../../record/timeline.ts";
import { SCRIPTED, traitsOf } from "../models.ts";
import type {
  Conversation,
  ConversationEnd,
  ConversationRequest,
  PermissionRequest,
  Span,
  TrialHooks,
  TurnRequest,
} from "../runtime.ts";
import { scriptUses } from "../script.ts";
import { commandIn, type SentRequest } from "../setup-contents.ts";
import type { PluginRuns } from "./hook-runs.ts";
import type { Instance } from "./instance.ts";
import { toSession } from "./messages.ts";
import { SCRIPTED_MODELS, type ScriptedModel } from "./scripted-model.ts";
import { ServerSession } from "./server-session.ts";

/** A session on an OpenCode server, in the words that a trial uses. */
export class OpenCodeConversation implements Conversation {
  readonly #request: ConversationRequest;
  readonly #instance: Instance;
  readonly #scripted: ScriptedModel;
  readonly #answeredBy: ReadonlyMap<string, string>;
  readonly #release: (closing: ConversationEnd) => Promise<ConversationEnd>;
  readonly #plugins: PluginRuns;
  readonly #session: ServerSession;
  readonly #opened: Promise<void>;

  constructor(
    request: ConversationRequest,
    instance: Instance,
    scripted: ScriptedModel,
    plugins: PluginRuns,
    answeredBy: ReadonlyMap<string, string>,
    release: (closing: ConversationEnd) => Promise<ConversationEnd>,
  ) {
    this.#request = request;
    this.#instance = instance;
    this.#scripted = scripted;
    this.#answeredBy = answeredBy;
    this.#plugins = plugins;
    this.#release = release;
    const hooks: TrialHooks = {
      ...request.hooks,
      permission: (asked) => (this.#isForOwnTemp(asked) ? undefined : request.hooks.permission(asked)),
    };
    this.#session = new ServerSession(instance, request.folders.root, hooks, request.signal);
    // The trial lists its files meanwhile. A failure is the first turn's.
    this.#opened = this.#session.open(request.title);
    this.#opened.catch(() => {});
  }

  get events(): unknown[] {
    return this.#session.log.events;
  }

  async say({ script, ...turn }: TurnRequest): Promise<void> {
    const { agent, signal, guard, instructions: system } = this.#request;
    await this.#opened;
    if (script) this.#scripted.load(this.#session.id, script);
    const typed = commandIn(turn.text);
    const command = typed && (await this.#instance.hasCommand(typed.name, signal)) ? typed : undefined;
    await this.#session.say({
      ...turn,
      command,
      system,
      guard,
      agent: agent?.name,
      model: openCodeModelOf(this.#request),
    });
  }

  sessions(): Session[] {
    const sessions = this.#session.log.sessions
      .map((recorded) => toSession(recorded, this.#request.folders.root))
      .map((session) => ({ ...session, model: this.#answeredBy.get(session.id) ?? session.model }));
    this.#plugins.applyTo(callsOf({ sessions }));
    return sessions;
  }

  ownWork(): Span[] {
    return this.#plugins.spans(callsOf({ sessions: this.sessions() }));
  }

  catchUp(): Promise<void> {
    return this.#session.catchUp();
  }

  firstRequest(): SentRequest | undefined {
    return this.#scripted.firstRequest(this.#session.id);
  }

  offer(): Offer {
    return this.#instance.offerTo(this.#session.log.agentOf(this.#session.id) ?? this.#request.agent?.name);
  }

  hasEnded(callId: string, by?: number): boolean {
    return this.#session.log.hasEnded(callId, by);
  }

  allowsOutside(session: string, path: string): boolean {
    return this.#instance.allowsOutside(this.#session.log.agentOf(session) ?? this.#request.agent?.name, path);
  }

  async close(fault?: unknown): Promise<ConversationEnd> {
    await this.#opened.catch(() => {});
    const settled = await this.#session.close();
    this.#scripted.forget(this.#session.id);
    return this.#release({ settled, fault });
  }

  /** OpenCode asks about the trial's temporary folder, where it would not have asked about its own. */
  #isForOwnTemp({ session, outside, subjects }: PermissionRequest): boolean {
    const isOpen = (path: string): boolean =>
      isWithin(path, this.#request.folders.temp) && this.allowsOutside(session, path);
    return outside === true && subjects.every(isOpen);
  }
}

/** A model as OpenCode knows it. */
export function openCodeModelOf({ model, script }: Pick<ConversationRequest, "model" | "script">): string {
  if (!traitsOf(model).followsScript) return model;
  return `${SCRIPTED}/${scriptUses(script, "apply_patch") ? SCRIPTED_MODELS.patching : SCRIPTED_MODELS.plain}`;
}
