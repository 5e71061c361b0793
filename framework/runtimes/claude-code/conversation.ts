import { randomUUID } from "node:crypto";
import type { Layout } from "../../base/files/layout.ts";
import { isWithin } from "../../base/files/paths.ts";
import { jsonAt } from "../../base/input/jsonc.ts";
import { endProcessesOf } from "../../base/system/processes.ts";
import type { Offer, Session } from "../../record/timeline.ts";
import { SCRIPTED } from "../models.ts";
import type { Conversation, ConversationEnd, ConversationRequest, Span, TurnRequest } from "../runtime.ts";
import type { SentRequest } from "../setup-contents.ts";
import { folderIn } from "../setup-files.ts";
import type { Json } from "../transcripts/json.ts";
import { Turns } from "../turns.ts";
import { ClaudeHookRuns } from "./hook-runs.ts";
import { gatekeeperFault } from "./intents.ts";
import { configFolderOf } from "./launch.ts";
import { claudeOffer } from "./offer.ts";
import { ClaudeCodeProcess } from "./process.ts";
import type { ScriptedModel } from "./scripted-model.ts";
import type { QueryOptions, Sdk } from "./sdk.ts";
import { SessionLog } from "./session-log.ts";
import { SETTINGS_FILE } from "./settings.ts";
import { steeringOf } from "./steering.ts";
import { faultOf } from "./turn-ending.ts";

export interface Launch {
  sdk: Sdk;
  options: QueryOptions;
  mcpServers: string[];
  /** The folders outside the workspace that the agent may use. */
  openFolders: string[];
  /** Absent under a real model. */
  scripted?: ScriptedModel;
}

/** One trial's session, in a Claude Code process of its own. */
export class ClaudeCodeConversation implements Conversation {
  readonly #id = randomUUID();
  readonly #request: ConversationRequest;
  readonly #launch: Launch;
  readonly #log: SessionLog;
  readonly #process: ClaudeCodeProcess;
  readonly #turns: Turns;
  readonly #hookRuns: ClaudeHookRuns;

  constructor(request: ConversationRequest, launch: Launch) {
    const { root } = request.folders;
    this.#request = request;
    this.#launch = launch;
    this.#log = new SessionLog(this.#id, root);
    this.#turns = new Turns("Claude Code", request.signal, () => this.#log.steps);
    this.#hookRuns = new ClaudeHookRuns([jsonAt(request.layout, SETTINGS_FILE), launch.options.settings ?? {}]);
    const options: QueryOptions = {
      ...launch.options,
      ...steeringOf({
        id: this.#id,
        root,
        log: this.#log,
        hooks: request.hooks,
        turns: this.#turns,
        hookRuns: this.#hookRuns,
        stepEnded: (session) => this.#stepEnded(session),
      }),
      sessionId: this.#id,
      forwardSubagentText: true,
      includeHookEvents: true,
      sessionStore: { append: async (_key, records) => this.#log.addRecords(records), load: async () => null },
      sessionStoreFlush: "eager",
    };
    this.#process = new ClaudeCodeProcess(launch.sdk, options, (message) => this.#onMessage(message));
  }

  get events(): unknown[] {
    return this.#log.events;
  }

  async say({ text, attach = [], script, timeout }: TurnRequest): Promise<void> {
    const place = { root: this.#request.folders.root, mcpServers: this.#launch.mcpServers };
    if (script) this.#launch.scripted?.load(this.#id, script, place);
    // A user attaches a file by mentioning it.
    const content = [text, ...attach.map((path) => `@"${path}"`)].join("\n");
    const message = { type: "user", uuid: randomUUID(), message: { role: "user", content }, parent_tool_use_id: null };
    await this.#turns.play(timeout, async () => {
      this.#log.startTurn(message);
      this.#process.send(message);
      throw await this.#process.gone;
    });
  }

  sessions(): Session[] {
    const { sessions } = this.#log.timeline();
    if (sessions[0]) sessions[0].agent = this.#request.agent?.name ?? sessions[0].agent;
    if (this.#launch.scripted) for (const session of sessions) markScripted(session);
    this.#hookRuns.applyTo(sessions);
    return sessions;
  }

  ownWork(): Span[] {
    return this.#hookRuns.log.spans;
  }

  firstRequest(): SentRequest | undefined {
    return this.#launch.scripted?.firstRequest(this.#id);
  }

  sessionFiles(): Layout {
    return folderIn(configFolderOf(this.#request.folders), "projects", ".");
  }

  offer(): Offer {
    return claudeOffer({ tools: this.#log.tools });
  }

  isGone(): boolean {
    return this.#process.hasExited;
  }

  hasEnded(callId: string, by?: number): boolean {
    return this.#log.hasEnded(callId, by);
  }

  allowsOutside(_session: string, path: string): boolean {
    return this.#launch.openFolders.some((folder) => isWithin(path, folder));
  }

  async close(fault?: unknown): Promise<ConversationEnd> {
    await this.#process.stop();
    // Its hooks and MCP servers too.
    endProcessesOf(this.#request.folders.folder);
    this.#launch.scripted?.forget(this.#id);
    return { settled: true, fault };
  }

  #onMessage(message: Json): void {
    this.#log.addMessage(message);
    // A hook that is cut short with its turn has not failed.
    if (this.#turns.open || !this.#turns.unfinished) this.#hookRuns.add(message, this.#turns.count - 1);
    const fault = faultOf(message, this.#launch.sdk) ?? gatekeeperFault(this.#request, this.#log.tools);
    if (fault) this.#turns.open?.end(fault);
    else if (message.type === "result") {
      this.#request.hooks.stepEnded?.();
      this.#turns.open?.end();
    }
  }

  #stepEnded(session: string): void {
    this.#request.hooks.stepEnded?.();
    this.#log.startStep(session);
    this.#turns.limitSteps(this.#log.steps.length);
  }
}

/** Claude Code takes the script for the model whose name it goes by, and prices it. */
function markScripted(session: Session): void {
  session.model = SCRIPTED;
  for (const { usage } of session.turns.flatMap(({ steps }) => steps)) if (usage) usage.cost = 0;
}
