import { setMaxListeners } from "node:events";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { shippedFile } from "../files/shipped.ts";
import { InputError } from "../input/problem.ts";
import { Bridge } from "../opencode/bridge.ts";
import { FatalFault, ServerFault } from "../opencode/faults.ts";
import { Secrets } from "../opencode/secrets.ts";
import { OpenCodeServer } from "../opencode/server.ts";
import type { Plan } from "../project/plan.ts";
import type { Project } from "../project/project.ts";
import { ScriptedModel } from "../scripted/model.ts";
import { SCRIPTED } from "../scripted/script.ts";
import { sandboxPrefix } from "../system/sandbox.ts";
import { makeScratch, type Scratch } from "../system/scratch.ts";
import { listOf } from "../text/lists.ts";
import { keepWorkspace } from "./keep.ts";
import { openCodeModelOf, Playthrough, type Recording } from "./playthrough.ts";
import { ServerPool } from "./server-pool.ts";
import { serverConfig, serverEnvironment } from "./server-settings.ts";
import { Slot } from "./slot.ts";

/** A request fails a moment before the server's exit is reported. */
const EXIT_NOTICE_DEADLINE = 250;

export interface StageOptions {
  /** Every model that trials will use. */
  models: string[];
  keepAgentModels: boolean;
  /** Whether some trial will load the intent plugin. */
  intents: boolean;
}

/** All that trials are played on: OpenCode servers, the scripted model and workspaces, in one scratch folder. */
export class Stage {
  readonly secrets = new Secrets();
  readonly #scratch: Scratch = makeScratch();
  readonly #bridge = new Bridge();
  readonly #scripted = new ScriptedModel();
  readonly #freeSlots: Slot[] = [];
  readonly #modules: string;
  readonly #servers: Promise<ServerPool>;
  #slotsMade = 0;

  constructor(project: Project, options: StageOptions) {
    this.#modules = join(project.root, ".opencode/node_modules");
    this.#servers = this.#openServers(project, options);
  }

  /** Plays a scenario once, and once more if the server dies under it. A copy of its workspace goes to `keepAt`. */
  async record(plan: Plan, signal: AbortSignal, keepAt?: string): Promise<Recording> {
    const first = await this.#attempt(plan, signal, keepAt);
    const { timeline, events, ...rest } =
      first.fault instanceof ServerFault && !signal.aborted ? await this.#attempt(plan, signal, keepAt) : first;
    return {
      ...rest,
      timeline: this.secrets.redact(timeline),
      events: events.map((event) => this.secrets.redact(event)),
    };
  }

  async close(): Promise<void> {
    await this.#servers.then(
      (pool) => pool.stop(),
      () => {},
    );
    await Promise.all([this.#bridge.stop(), this.#scripted.stop()]);
    this.#scratch.remove();
  }

  async #openServers(project: Project, { models, keepAgentModels, intents }: StageOptions): Promise<ServerPool> {
    const environment = serverEnvironment(project, models, this.secrets);
    const readable = [this.#modules, environment.OPENCODE_MODELS_PATH ?? []].flat();
    const prefix = project.config.sandbox ? sandboxPrefix(this.#scratch.folder, readable) : [];
    const provider = models.includes(SCRIPTED) ? await this.#scripted.start() : {};
    const config = serverConfig(project, models, { plugin: await this.#bridge.start(keepAgentModels), provider });
    if (intents)
      config.plugin = [...listOf(config.plugin), pathToFileURL(shippedFile("dist/intent/trial/plugin.js")).href];
    this.secrets.add(this.#bridge.token);
    return new ServerPool((number) => {
      const server = new OpenCodeServer({
        home: join(this.#scratch.folder, `server-${number}`),
        config,
        environment,
        prefix,
      });
      this.secrets.add(server.password);
      this.secrets.add(server.authorization);
      return server;
    });
  }

  async #attempt(plan: Plan, interrupted: AbortSignal, keepAt?: string): Promise<Recording> {
    const servers = await this.#servers;
    const server = servers.acquire();
    const slot = this.#freeSlots.pop() ?? this.#newSlot();
    const { workspace } = slot;
    const signal = AbortSignal.any([interrupted, server.gone]);
    setMaxListeners(0, signal);
    let recording: Recording;
    try {
      const layout = plan.layout();
      const instance = await slot.prepare(layout, server, signal, plan.expectations.intent);
      instance.check(plan.agent?.name, openCodeModelOf(plan));
      const playthrough = new Playthrough({ plan, layout, workspace, instance, scripted: this.#scripted, signal });
      slot.trial = playthrough;
      recording = await playthrough.play();
      if (keepAt) keepWorkspace(workspace.root, keepAt, this.secrets);
    } catch (fault) {
      recording = { events: [], fault, settled: false };
    }
    slot.trial = undefined;
    const unexplained =
      recording.fault && !(recording.fault instanceof InputError || recording.fault instanceof FatalFault);
    if (unexplained && !recording.settled && !signal.aborted)
      await pause(EXIT_NOTICE_DEADLINE, undefined, { signal }).catch(() => {});
    if (unexplained && server.gone.aborted) recording.fault = server.gone.reason;
    // A slot that the server may still be writing in is never used again.
    if (recording.settled) this.#freeSlots.push(slot);
    await servers.release(server, recording.settled);
    return recording;
  }

  #newSlot(): Slot {
    const slot = new Slot(join(this.#scratch.folder, `slot-${++this.#slotsMade}`), this.secrets, this.#modules);
    this.#bridge.hooks.set(slot.workspace.root, slot);
    return slot;
  }
}
