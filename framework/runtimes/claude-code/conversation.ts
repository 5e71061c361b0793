import { randomUUID } from "node:crypto";
import type { Layout } from "../../base/files/layout.ts";
import { isWithin } from "../../base/files/paths.ts";
import { endProcessesOf } from "../../base/system/processes.ts";
import type { Offer, Session } from "../../record/timeline.ts";
import { explainDeadline, MAX_STEPS, type TimedTurn, tooManySteps } from "../deadline.ts";
import { SCRIPTED } from "../models.ts";
import type { Conversation, ConversationEnd, ConversationRequest, TurnRequest } from "../runtime.ts";
import type { SentRequest } from "../setup-contents.ts";
import { folderIn } from "../setup-files.ts";
import type { Json } from "../transcripts/json.ts";
import { gatekeeperFault } from "./intents.ts";
import { configFolderOf } from "./launch.ts";
import { claudeOffer } from "./offer.ts";
import { ClaudeCodeProcess } from "./process.ts";
import type { ScriptedModel } from "./scripted-model.ts";
import type { QueryOptions, Sdk } from "./sdk.ts";
import { SessionLog } from "./session-log.ts";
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

interface OpenTurn extends TimedTurn {
  end(error?: unknown): void;
}

/** One trial's session, in a Claude Code process of its own. */
export class ClaudeCodeConversation implements Conversation {
  readonly #id = randomUUID();
  readonly #request: ConversationRequest;
  readonly #launch: Launch;
  readonly #log: SessionLog;
  readonly #process: ClaudeCodeProcess;
  #turn?: OpenTurn;
  #turns = 0;

  constructor(request: ConversationRequest, launch: Launch) {
    const { root } = request.folders;
    this.#request = request;
    this.#launch = launch;
    this.#log = new SessionLog(this.#id, root);
    const options: QueryOptions = {
      ...launch.options,
      ...steeringOf({
        ...{ id: this.#id, root, log: this.#log, hooks: request.hooks },
        inTurn: () => this.#turn !== undefined,
        stepEnded: (session) => this.#stepEnded(session),
        fail: (error) => this.#turn?.end(error),
      }),
      sessionId: this.#id,
      forwardSubagentText: true,
      sessionStore: { append: async (_key, records) => this.#log.addRecords(records), load: async () => null },
      sessionStoreFlush: "eager",
    };
    this.#process = new ClaudeCodeProcess(launch.sdk, options, (message) => this.#onMessage(message));
  }

  get events(): unknown[] {
    return this.#log.events;
  }

  async say({ text, attach = [], script, timeout }: TurnRequest): Promise<void> {
    const { signal, folders } = this.#request;
    signal.throwIfAborted();
    const place = { root: folders.root, mcpServers: this.#launch.mcpServers };
    if (script) this.#launch.scripted?.load(this.#id, script, place);
    // A user attaches a file by mentioning it.
    const content = [text, ...attach.map((path) => `@"${path}"`)].join("\n");
    const message = { type: "user", uuid: randomUUID(), message: { role: "user", content }, parent_tool_use_id: null };
    const interrupt = (): void => this.#turn?.end(signal.reason);
    let deadline: NodeJS.Timeout | undefined;
    try {
      await new Promise<void>((resolve, reject) => {
        const end = (error?: unknown): void => {
          if (this.#turn === turn) this.#turn = undefined;
          if (error) reject(error);
          else resolve();
        };
        const turn: OpenTurn = { number: ++this.#turns, startedAt: Date.now(), timeout, end };
        this.#turn = turn;
        signal.addEventListener("abort", interrupt);
        deadline = setTimeout(() => end(explainDeadline("Claude Code", this.#log.steps, turn)), timeout);
        void this.#process.gone.then(end);
        this.#log.startTurn(message);
        this.#process.send(message);
      });
    } finally {
      signal.removeEventListener("abort", interrupt);
      clearTimeout(deadline);
    }
  }

  sessions(): Session[] {
    const { sessions } = this.#log.timeline();
    if (sessions[0]) sessions[0].agent = this.#request.agent?.name ?? sessions[0].agent;
    if (this.#launch.scripted) for (const session of sessions) markScripted(session);
    return sessions;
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
    const fault = faultOf(message, this.#launch.sdk) ?? gatekeeperFault(this.#request, this.#log.tools);
    if (fault) this.#turn?.end(fault);
    else if (message.type === "result") {
      this.#request.hooks.stepEnded?.();
      this.#turn?.end();
    }
  }

  #stepEnded(session: string): void {
    this.#request.hooks.stepEnded?.();
    this.#log.startStep(session);
    if (this.#log.steps.length > MAX_STEPS) this.#turn?.end(tooManySteps(this.#turn));
  }
}

/** Claude Code takes the script for the model whose name it goes by, and prices it. */
function markScripted(session: Session): void {
  session.model = SCRIPTED;
  for (const { usage } of session.turns.flatMap(({ steps }) => steps)) if (usage) usage.cost = 0;
}
