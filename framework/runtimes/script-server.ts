import type { IncomingMessage, ServerResponse } from "node:http";
import { type LoopbackServer, serveLoopback } from "../base/system/loopback.ts";
import type { ScriptStep } from "./script.ts";
import { ScriptCursors } from "./script-cursors.ts";
import type { SentRequest } from "./setup-contents.ts";

/** One trial's session, with its sub-agents. */
export interface ScriptedSession<Request, Place> {
  /** What it takes to say a step in the runtime's words, such as the workspace's path. */
  place: Place;
  first?: Request;
}

/** A model on loopback that answers each session with the next step of its script. A runtime adds its protocol. */
export abstract class ScriptServer<Request, Place, Address> {
  protected readonly cursors: ScriptCursors = new ScriptCursors();
  protected readonly sessions: Map<string, ScriptedSession<Request, Place>> = new Map();
  #server?: LoopbackServer;

  async start(): Promise<Address> {
    this.#server = await serveLoopback<Request>((...exchange) => this.answer(...exchange));
    return this.addressAt(this.#server.url);
  }

  /** Gives a session the steps of its next turn. */
  load(session: string, steps: ScriptStep[], place: Place): void {
    this.cursors.load(session, steps);
    if (!this.sessions.has(session)) this.sessions.set(session, { place });
  }

  firstRequest(session: string): SentRequest | undefined {
    const request = this.sessions.get(session)?.first;
    return request && this.sentIn(request);
  }

  forget(session: string): void {
    this.sessions.delete(session);
    this.cursors.forget(session);
  }

  async stop(): Promise<void> {
    await this.#server?.close();
  }

  protected loaded(session: string): ScriptedSession<Request, Place> {
    const loaded = this.sessions.get(session);
    if (!loaded) throw new Error(`No script is loaded for the session ${session}`);
    return loaded;
  }

  /** Its address, in the form that the runtime's settings take. */
  protected abstract addressAt(url: string): Address;
  protected abstract answer(request: Request, response: ServerResponse, message: IncomingMessage): void;
  protected abstract sentIn(request: Request): SentRequest;
}
