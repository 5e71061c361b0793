import { EventEmitter, once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import type { Event, OpencodeClient } from "@opencode-ai/sdk/v2/client";

const RECONNECT_BACKOFF = 100;

export interface FeedListener {
  event(event: Event): void;
  /** The stream dropped and is back. Nothing is replayed, so some events may be lost. */
  reconnected(): void;
  failed(error: unknown): void;
}

/** A folder's events. Trials take turns at one stream, since opening one costs OpenCode a fifteenth of a short trial. */
export class EventFeed {
  listener?: FeedListener;
  readonly #client: OpencodeClient;
  readonly #gone: AbortSignal;
  #open?: AbortController;
  #isRetired = false;

  /** `gone` aborts when the server has ended. */
  constructor(client: OpencodeClient, gone: AbortSignal) {
    this.#client = client;
    this.#gone = gone;
  }

  /** Resolves once events flow. `signal` only ends the wait. */
  async open(signal: AbortSignal): Promise<void> {
    if (this.#open && !this.#isRetired) return;
    this.close();
    this.#isRetired = false;
    const open = new AbortController();
    const connections = new EventEmitter();
    this.#open = open;
    this.#follow(AbortSignal.any([open.signal, this.#gone]), connections).catch((error: unknown) => {
      if (this.#open !== open) return;
      this.close();
      this.listener?.failed(error);
    });
    await once(connections, "made", { signal }).catch(() => {
      this.close();
      throw signal.reason;
    });
    connections.on("made", () => this.listener?.reconnected());
  }

  /** The next `open` gets a new stream. Until then this one still flows. */
  retire(): void {
    this.#isRetired = true;
  }

  close(): void {
    this.#open?.abort();
    this.#open = undefined;
  }

  async #follow(signal: AbortSignal, connections: EventEmitter): Promise<void> {
    while (!signal.aborted) {
      const { stream } = await this.#client.event.subscribe({}, { signal, sseMaxRetryAttempts: 1 });
      for await (const event of stream) {
        if (event.type === "server.connected") connections.emit("made");
        else if (!signal.aborted) this.listener?.event(event);
      }
      await pause(RECONNECT_BACKOFF, undefined, { signal }).catch(() => {});
    }
  }
}
