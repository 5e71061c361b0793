import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Event, OpencodeClient, SessionStatus } from "@opencode-ai/sdk/v2/client";
import { messageOf } from "../../base/input/problem.ts";
import { MAX_RETRIES, WIND_DOWN_DEADLINE } from "../deadline.ts";
import { retryFault, TrialFault } from "../faults.ts";
import { turnOverMark } from "../hooks/trial-options.ts";
import type { TrialHooks, TurnRequest } from "../runtime.ts";
import { type OpenTurn, Turns } from "../turns.ts";
import type { EventFeed } from "./event-feed.ts";
import { Prompts } from "./prompts.ts";
import { SessionLog } from "./session-log.ts";
import { stepsSince } from "./timed-steps.ts";
import { cutShort, endingOf, faultOf, isLostConnection, isWhole } from "./turn-ending.ts";

/** After this long without an event, the server is asked directly, in case the stream has stalled. */
const QUIET_PERIOD = 2000;
const REQUEST_DEADLINE = 30_000;

interface Message extends Omit<TurnRequest, "script"> {
  /** Run in place of the text. */
  command?: { name: string; arguments: string };
  agent?: string;
  /** Added to the system prompt. */
  system?: string;
  /** As provider/model. */
  model: string;
  /** The guard is on, and may hold the turn. */
  guard?: boolean;
}

/** One session on an OpenCode server, with its sub-agents. */
export class ServerSession {
  readonly log = new SessionLog();
  id = "";
  readonly #client: OpencodeClient;
  readonly #feed: EventFeed;
  readonly #directory: string;
  readonly #prompts: Prompts;
  readonly #hooks: TrialHooks;
  readonly #signal: AbortSignal;
  readonly #closing = new AbortController();
  readonly #turns: Turns;
  /** The steps of the open turn, and how many messages the session had before it. */
  readonly #steps = new Set<string>();
  #offset = 0;
  #quiet?: NodeJS.Timeout;
  #missedEvents = false;
  #doubtedFeed = false;
  #awaitsGuard = false;

  /** When `signal` aborts, whatever is under way fails with its reason. */
  constructor(
    { client, feed }: { client: OpencodeClient; feed: EventFeed },
    directory: string,
    hooks: TrialHooks,
    signal: AbortSignal,
  ) {
    this.#client = client;
    this.#feed = feed;
    this.#directory = directory;
    this.#prompts = new Prompts(client, hooks, () => this.#options());
    this.#hooks = hooks;
    this.#signal = signal;
    this.#turns = new Turns("OpenCode", signal, ({ startedAt }) => stepsSince(this.log.sessions, startedAt));
  }

  async open(title: string): Promise<void> {
    const options = this.#options();
    this.#feed.listener = {
      event: (event) => this.#onEvent(event),
      reconnected: () => this.#check(true),
      failed: (error) => this.#turns.open?.end(error),
    };
    // A title saves the model call that would make one up.
    const [{ data }] = await Promise.all([
      this.#client.session.create({ title }, options),
      this.#feed.open(options.signal),
    ]);
    this.id = data.id;
    this.log.addSession(data);
  }

  /** Sends a user turn and waits for its end. It throws an Overrun or a TrialFault when the turn does not end well. */
  async say({ timeout, guard = false, ...message }: Message): Promise<void> {
    this.#awaitsGuard = guard;
    this.#offset = this.log.sessions[0]?.messages.length ?? 0;
    this.#steps.clear();
    this.#quiet = setInterval(() => this.#check(true), QUIET_PERIOD);
    await this.#turns.play(timeout, () => this.#send(message)).finally(() => clearInterval(this.#quiet));
  }

  catchUp(): Promise<void> {
    return this.#fetchMessages(this.id);
  }

  /** Stops whatever is still running. Returns false when the server did not confirm it. */
  async close(): Promise<boolean> {
    const options = { throwOnError: true, signal: AbortSignal.timeout(WIND_DOWN_DEADLINE) } as const;
    try {
      if (!this.#turns.unfinished) return true;
      await Promise.all(
        this.log.sessions.map(({ info }) => this.#client.session.abort({ sessionID: info.id }, options)),
      );
      await this.#fetchMessages(this.id, options.signal);
      return true;
    } catch {
      return false;
    } finally {
      this.#closing.abort();
      this.#feed.listener = undefined;
      // The next trial must get neither a stalled stream nor this one's last prompts.
      if (this.#doubtedFeed || this.#turns.unfinished) this.#feed.retire();
    }
  }

  async #send({ text, command, attach = [], agent, model, system }: Omit<Message, "timeout">): Promise<void> {
    const { session } = this.#client;
    const files = attach.map((filename) => ({
      type: "file" as const,
      mime: "text/plain",
      filename,
      url: pathToFileURL(join(this.#directory, filename)).href,
    }));
    const [providerID = "", ...modelID] = model.split("/");
    const to = { sessionID: this.id, agent };
    // A request that waits for the turn's end dies after five minutes. A command has no other form, but goes on.
    if (command) {
      const body = { ...to, model, command: command.name, arguments: command.arguments, parts: files };
      await session.command(body, this.#options(this.#closing.signal)).catch((error: unknown) => {
        if (!isLostConnection(error)) throw error;
      });
    } else {
      const parts = [{ type: "text" as const, text }, ...files];
      const body = { ...to, model: { providerID, modelID: modelID.join("/") }, parts, system };
      await session.promptAsync(body, this.#options());
    }
  }

  #options(signal?: AbortSignal): { throwOnError: true; signal: AbortSignal } {
    return {
      throwOnError: true,
      signal: signal ?? AbortSignal.any([this.#signal, AbortSignal.timeout(REQUEST_DEADLINE)]),
    };
  }

  #onEvent(event: Event): void {
    const ours = this.log.apply(event);
    const turn = this.#turns.open;
    if (!turn) return;
    // The folder is this trial's alone, so every prompt in it is ours, even from a sub-agent whose start was missed.
    if (event.type === "permission.asked") this.#prompts.answerPermission(event.properties).catch(turn.end);
    if (event.type === "question.asked") this.#prompts.answerQuestion(event.properties).catch(turn.end);
    if (event.type === "tui.toast.show" && event.properties.message === turnOverMark(this.id)) {
      this.#awaitsGuard = false;
      this.#check(false);
    }
    if (!ours) return;
    this.#quiet?.refresh();
    if (event.type === "session.idle" && event.properties.sessionID === this.id) this.#check(false);
    if (event.type === "session.status" && event.properties.status.type === "retry")
      this.#onRetry(event.properties.status, turn);
    // OpenCode recovers from an overflow by compacting.
    if (
      event.type === "session.error" &&
      event.properties.error &&
      event.properties.error.name !== "ContextOverflowError"
    )
      turn.end(faultOf(event.properties.error));
    if (event.type === "message.updated" && event.properties.info.role === "assistant") {
      const { id, finish, time, error } = event.properties.info;
      this.#turns.limitSteps(this.#steps.add(id).size);
      if (time.completed && !error && finish && !isWhole(finish)) turn.end(cutShort(finish));
      else if (time.completed) this.#hooks.stepEnded?.();
    }
  }

  #onRetry({ attempt, message, next }: { attempt: number; message: string; next: number }, turn: OpenTurn): void {
    if (attempt > MAX_RETRIES || next > turn.startedAt + turn.timeout) turn.end(retryFault(message, attempt));
  }

  /** Ends the turn if it is over. With `doubt`, events may have been missed, and the server is asked for them. */
  #check(doubt: boolean): void {
    const turn = this.#turns.open;
    this.#missedEvents ||= doubt;
    this.#doubtedFeed ||= doubt;
    if (!turn || (!this.#missedEvents && this.#endIfAnswered(turn))) return;
    this.#reconcile(turn).catch((error: unknown) =>
      turn.end(isLostConnection(error) ? new TrialFault(`OpenCode stopped answering: ${messageOf(error)}`) : error),
    );
  }

  async #reconcile(turn: OpenTurn): Promise<void> {
    await this.#prompts.answerWaiting();
    const statuses = async (): Promise<Record<string, SessionStatus>> =>
      (await this.#client.session.status({}, this.#options())).data;
    const before = await statuses();
    for (const status of Object.values(before)) if (status.type === "retry") this.#onRetry(status, turn);
    const idle = (all: Record<string, SessionStatus>): boolean => (all[this.id]?.type ?? "idle") === "idle";
    if (!idle(before)) return;
    await this.#fetchMessages(this.id);
    // A turn that had not yet begun looks idle too, and may have begun since.
    if (idle(await statuses()) && this.#endIfAnswered(turn)) this.#missedEvents = false;
  }

  async #fetchMessages(sessionID: string, signal?: AbortSignal): Promise<void> {
    const [messages, children] = await Promise.all([
      this.#client.session.messages({ sessionID }, this.#options(signal)),
      this.#client.session.children({ sessionID }, this.#options(signal)),
    ]);
    this.log.replace(messages.data);
    for (const child of children.data) {
      this.log.addSession(child);
      await this.#fetchMessages(child.id, signal);
    }
  }

  #endIfAnswered(turn: OpenTurn): boolean {
    if (this.#awaitsGuard) return false;
    const ending = endingOf(this.log.sessions, { offset: this.#offset, startedAt: turn.startedAt });
    if (ending) turn.end(ending.fault);
    return ending !== undefined;
  }
}
