import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { createServer, type Server, type Socket } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { type LoopbackServer, serveLoopback } from "../../base/system/loopback.ts";
import type { Fake } from "../../project/fakes.ts";
import { runsCommands } from "../../record/tools.ts";
import { respondOverHttp } from "../../runtimes/mcp.ts";
import type { PendingCall, TrialFolders } from "../../runtimes/runtime.ts";
import type { Json } from "../../runtimes/transcripts/json.ts";
import type { CallNote } from "../watch/call-notes.ts";
import { Answers } from "./answers.ts";
import { SCRIPT_SHELL, writeShellFiles, writeStandIns } from "./stand-ins.ts";

/**
 * Answers for the fakes of one workspace's trials. The answers stay in the harness: a faked program asks through a
 * socket file, which also works from a network of its own, and a runtime reaches faked servers on the loopback.
 */
export class Fakes {
  /** Comes first in the PATH of a trial that fakes commands. Confined programs can only read it. */
  readonly folder: string;
  readonly #workspace: TrialFolders;
  readonly #token = randomBytes(16).toString("hex");
  /** The shell calls under way. */
  readonly #running = new Map<PendingCall, CallNote>();
  #answers = new Answers([]);
  #loopback?: LoopbackServer;
  #socket?: Server;

  constructor(workspace: TrialFolders) {
    this.#workspace = workspace;
    this.folder = `${workspace.folder}.programs`;
  }

  get fakesCommands(): boolean {
    return this.#answers.programs.length > 0;
  }

  /** What a runtime may have kept from an earlier trial. */
  get tools(): Json[][] {
    return this.#answers.servers.map(({ tools }) => tools);
  }

  /** Takes on a trial's fakes. Returns the address of each faked server, by its name. */
  async load(fakes: Fake[]): Promise<Record<string, string>> {
    this.stop();
    this.#answers = new Answers(fakes);
    if (this.fakesCommands) mkdirSync(this.folder, { recursive: true });
    const { servers } = this.#answers;
    if (servers.length > 0)
      this.#loopback ??= await serveLoopback<Json>((message, response, { url }) => {
        const server = this.#answers.servers.find(({ name }) => url === `/${this.#token}/${name}`);
        if (!server) throw new Error("Not found");
        return respondOverHttp(server, message, response);
      });
    return Object.fromEntries(servers.map(({ name }) => [name, `${this.#loopback?.url}/${this.#token}/${name}`]));
  }

  /** The trial's variables, so changed that its shells find the fakes. */
  inVariables(variables: Record<string, string>): Record<string, string> {
    if (!this.fakesCommands) return variables;
    const PATH = `${this.folder}:${variables.PATH}`;
    return { ...variables, PATH, npm_config_script_shell: join(this.folder, SCRIPT_SHELL) };
  }

  furnishHome(): void {
    if (this.fakesCommands) writeShellFiles(this.folder, this.#workspace);
  }

  /** Commands are faked from here to `stop`, so that a scenario's `setup` and `verify` run the real programs. */
  async start(): Promise<void> {
    if (!this.fakesCommands) return;
    writeStandIns(this.folder, this.#answers.programs, this.#workspace);
    this.#socket = createServer({ allowHalfOpen: true }, (client) =>
      this.#answer(client).catch(() => client.destroy()),
    );
    // The system takes only a short path for a socket, and a workspace's may be longer.
    const shortcut = `/tmp/conduct-${this.#token}`;
    symlinkSync(this.#workspace.folder, shortcut);
    try {
      await once(this.#socket.listen(join(shortcut, "fakes.sock")), "listening");
    } finally {
      rmSync(shortcut);
    }
  }

  stop(): void {
    this.#socket?.close();
    this.#socket = undefined;
    this.#running.clear();
    for (const program of this.#answers.programs) rmSync(join(this.folder, program), { force: true });
  }

  /** A call is about to run. Its note will say whether a fake answered it. */
  beforeCall(call: PendingCall, note: CallNote): void {
    const plain = (name: string): string => name.replace(/\W/g, "_");
    if (runsCommands(call.tool)) this.#running.set(call, note);
    else if (
      this.#answers.servers.some(({ name, tools }) =>
        tools.some((tool) => plain(`${name}_${tool.name}`) === plain(call.tool)),
      )
    )
      note.faked = true;
  }

  afterCall({ session, id }: PendingCall): void {
    for (const call of this.#running.keys()) if (call.session === session && call.id === id) this.#running.delete(call);
  }

  async close(): Promise<void> {
    this.stop();
    await this.#loopback?.close();
  }

  async #answer(client: Socket): Promise<void> {
    client.on("error", () => {});
    const { role, words } = (await json(client.iterator({ destroyOnReturn: false }))) as {
      role: string;
      words: string[];
    };
    const answer = this.#answers.toCommand(words);
    if (answer && role !== "helper") this.#markCaller(words);
    client.end(JSON.stringify(answer ?? {}));
  }

  /** Of several calls under way, it is the one that has most of the command's words, or else the latest. */
  #markCaller(words: string[]): void {
    const shared = ({ input }: PendingCall): number => words.filter((word) => `${input.command}`.includes(word)).length;
    const note = [...this.#running].sort(([a], [b]) => shared(a) - shared(b)).at(-1)?.[1];
    if (note) note.faked = true;
  }
}
