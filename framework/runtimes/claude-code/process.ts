import { type ChildProcess, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { PassThrough } from "node:stream";
import { messageOf } from "../../base/input/problem.ts";
import { WIND_DOWN_DEADLINE } from "../deadline.ts";
import { RuntimeFault } from "../faults.ts";
import type { Json } from "../transcripts/json.ts";
import type { Query, QueryOptions, Sdk, SpawnRequest } from "./sdk.ts";

const KEPT_OUTPUT = 2000;

/** One running Claude Code, which holds one conversation. */
export class ClaudeCodeProcess {
  /** Resolves when it has stopped sending messages. */
  readonly gone: Promise<RuntimeFault>;
  readonly #input = new PassThrough({ objectMode: true });
  readonly #turns = new EventEmitter();
  readonly #query: Query;
  #child?: ChildProcess;
  #exited?: Promise<unknown>;
  #inTurn = false;
  #output = "";

  constructor(sdk: Sdk, options: QueryOptions, listener: (message: Json) => void) {
    const spawnClaudeCodeProcess = (request: SpawnRequest): ChildProcess => this.#spawn(request);
    this.#query = sdk.query({ prompt: this.#input, options: { ...options, spawnClaudeCodeProcess } });
    this.gone = this.#follow(listener)
      .then(() => "it closed its output", messageOf)
      .then((how) => new RuntimeFault(`Claude Code ended (${how}). ${this.#output}`.trim()));
  }

  get hasExited(): boolean {
    return (this.#child?.exitCode ?? this.#child?.signalCode ?? null) !== null;
  }

  send(message: Json): void {
    this.#inTurn = true;
    this.#input.write(message);
  }

  /** A turn under way is interrupted first, for its last records and its price. After that there is nothing to save. */
  async stop(): Promise<void> {
    if (this.#inTurn) {
      this.#query.interrupt().catch(() => {});
      const signal = AbortSignal.timeout(WIND_DOWN_DEADLINE);
      await Promise.race([once(this.#turns, "ended", { signal }).catch(() => {}), this.gone]);
    }
    this.#child?.kill("SIGKILL");
    await this.#exited;
    this.#input.end();
    this.#query.close();
  }

  async #follow(listener: (message: Json) => void): Promise<void> {
    for await (const message of this.#query) {
      listener(message);
      if (message.type !== "result") continue;
      this.#inTurn = false;
      this.#turns.emit("ended");
    }
  }

  #spawn({ command, args, cwd, env }: SpawnRequest): ChildProcess {
    // In a process group of its own, so that Ctrl-C reaches the harness alone.
    const child = spawn(command, args, { cwd, env, detached: true });
    child.stderr.on("data", (chunk: Buffer) => {
      this.#output = (this.#output + chunk).slice(-KEPT_OUTPUT);
    });
    this.#child = child;
    this.#exited = once(child, "exit").catch(() => {});
    return child;
  }
}
