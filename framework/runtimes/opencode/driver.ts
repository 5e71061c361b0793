import { setMaxListeners } from "node:events";
import { mkdirSync } from "node:fs";
import { delimiter, join, posix } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { type Layout, layered, textAt, textEntry } from "../../base/files/layout.ts";
import { shippedFile } from "../../base/files/shipped.ts";
import { InputError } from "../../base/input/problem.ts";
import { listOf } from "../../base/text/lists.ts";
import { FatalFault } from "../faults.ts";
import { traitsOf } from "../models.ts";
import type {
  Conversation,
  ConversationEnd,
  ConversationRequest,
  Driver,
  DriverOptions,
  TrialFolders,
} from "../runtime.ts";
import { filesUnder, levelsOf } from "../setup-files.ts";
import { bareOptions } from "./bare.ts";
import { Bridge } from "./bridge.ts";
import { OpenCodeConversation, openCodeModelOf } from "./conversation.ts";
import { mendedFiles } from "./front-matter.ts";
import { PluginRuns } from "./hook-runs.ts";
import { installedMarkers } from "./installation.ts";
import { briefingFor } from "./launchers.ts";
import { LoadedWorkspace } from "./loaded-workspace.ts";
import { moduleFolders, packageLinks } from "./packages.ts";
import { ProviderAccess } from "./provider-access.ts";
import { ScriptedModel } from "./scripted-model.ts";
import { OpenCodeServer } from "./server.ts";
import { ServerPool } from "./server-pool.ts";
import { serverConfig, serverEnvironment } from "./server-settings.ts";
import { openedFolders } from "./settings.ts";
import { isLostConnection } from "./turn-ending.ts";

/** A request fails before the server's exit is reported, on a busy machine by more than a moment. */
const EXIT_NOTICE_DEADLINE = 3000;
/** Where in its home OpenCode saves an output that it cuts short, and tells the model to look. */
const LONG_OUTPUTS = ".local/share/opencode/tool-output";

/** Plays many conversations on one OpenCode server, each in its own workspace. */
export class OpenCodeDriver implements Driver {
  readonly #options: DriverOptions;
  readonly #access: ProviderAccess;
  readonly #bridge: Bridge;
  readonly #scripted = new ScriptedModel();
  readonly #workspaces = new Map<string, LoadedWorkspace>();
  /** One for the trials that are confined, and one for the others. */
  readonly #pools = new Map<boolean, ServerPool>();
  readonly #environment: NodeJS.ProcessEnv;
  #config: Record<string, unknown> = {};
  #serversMade = 0;

  static async start(options: DriverOptions): Promise<Driver> {
    const driver = new OpenCodeDriver(options.bare ? bareOptions(options) : options);
    await driver.#listen();
    return driver;
  }

  private constructor(options: DriverOptions) {
    this.#options = options;
    this.#access = new ProviderAccess(options);
    this.#bridge = new Bridge(this.#access.logins);
    // For what the project's tools and plugins load as they run, which `packageLinks` cannot foresee.
    const modules = moduleFolders(options.project);
    const NODE_PATH = [...modules, process.env.NODE_PATH ?? []].flat().join(delimiter);
    this.#environment = { ...serverEnvironment(options, this.#access.providers), NODE_PATH };
  }

  completeLayout(layout: Layout): Layout {
    const markers = levelsOf(this.#options.project.root)
      .map((level) => posix.join(level, ".opencode"))
      .filter((folder, index) => index === 0 || filesUnder(layout, [folder]).length > 0)
      .flatMap((folder) =>
        Object.entries(installedMarkers(textAt(layout, `${folder}/package.json`))).map(
          ([path, text]) => [`${folder}/${path}`, textEntry(text)] as const,
        ),
      );
    return layered(
      layout,
      mendedFiles(layout, this.#options.project),
      markers,
      packageLinks(layout, this.#options.project),
    );
  }

  async open(request: ConversationRequest): Promise<Conversation> {
    const workspace = this.#workspaceAt(request.folders);
    const servers = this.#poolFor(request.surroundings?.confined ?? false);
    const server = servers.acquire();
    if (workspace.hasOtherCode(server, request.layout)) {
      await servers.release(server, false);
      return this.open(request);
    }
    const signal = AbortSignal.any([request.signal, server.gone]);
    setMaxListeners(0, signal);
    const release = async (end: ConversationEnd): Promise<ConversationEnd> => {
      workspace.hooks = undefined;
      // The connection can be lost before any turn has begun, when there is nothing to wind down.
      const closing = { ...end, settled: end.settled && !isLostConnection(end.fault) };
      const fault = await causeOf(closing, server, signal);
      await servers.release(server, closing.settled);
      return { ...closing, fault };
    };
    try {
      const longOutputs = join(server.home, LONG_OUTPUTS);
      const briefing = briefingFor(request.surroundings, { readable: [longOutputs], hidden: this.#access.readable });
      const instance = await workspace.load(server, { ...request, signal }, briefing);
      instance.check(request.agent?.name, openCodeModelOf(request));
      const plugins = new PluginRuns(request.layout, this.#options.project);
      workspace.hooks = plugins.listening(request.hooks);
      return new OpenCodeConversation(
        { ...request, signal },
        instance,
        this.#scripted,
        plugins,
        this.#bridge.models,
        release,
      );
    } catch (fault) {
      throw (await release({ settled: false, fault })).fault;
    }
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#pools.values()].map((servers) => servers.stop()));
    await Promise.all([this.#bridge.stop(), this.#scripted.stop()]);
  }

  async #listen(): Promise<void> {
    const { project, models, keepAgentModels, intents, secrets } = this.#options;
    const provider = models.some((model) => traitsOf(model).followsScript) ? await this.#scripted.start() : {};
    const config = serverConfig(project, models, { plugin: await this.#bridge.start(keepAgentModels), provider });
    if (intents)
      config.plugin = [...listOf(config.plugin), pathToFileURL(shippedFile("dist/hooks/trial-plugin.js")).href];
    secrets.add(this.#bridge.token);
    this.#config = config;
    this.#poolFor(this.#options.sandbox !== undefined).prestart();
  }

  #poolFor(confined: boolean): ServerPool {
    const pool =
      this.#pools.get(confined) ??
      new ServerPool(
        () => this.#startServer(confined),
        ({ home }) => this.#access.logins.collectFrom(home),
      );
    this.#pools.set(confined, pool);
    return pool;
  }

  #startServer(confined: boolean): OpenCodeServer {
    const { folder, secrets } = this.#options;
    const home = join(folder, `server-${++this.#serversMade}`);
    this.#access.furnish(home);
    mkdirSync(join(home, LONG_OUTPUTS), { recursive: true });
    const server = new OpenCodeServer({
      home,
      config: this.#config,
      environment: this.#environment,
      prefix: confined ? this.#confinement() : [],
      command: this.#options.project.command,
    });
    secrets.add(server.password);
    secrets.add(server.authorization);
    return server;
  }

  /** The project's custom tools, plugins and formatters run in the server itself, which serves every workspace. */
  #confinement(): string[] | undefined {
    const { sandbox, project, prompt, folder } = this.#options;
    const readable = [
      moduleFolders(project),
      this.#access.readable,
      this.#environment.OPENCODE_MODELS_PATH ?? [],
      project.command ?? [],
      // The plugins that conduct.yaml names are loaded from the checkout.
      project.settings.plugin ? project.root : [],
    ];
    return sandbox?.around({ writable: folder, readable: readable.flat() }, openedFolders(prompt, project));
  }

  #workspaceAt(folders: TrialFolders): LoadedWorkspace {
    const workspace =
      this.#workspaces.get(folders.root) ?? new LoadedWorkspace(folders, this.#options.secrets, this.#options.project);
    this.#workspaces.set(folders.root, workspace);
    this.#bridge.hooks.set(folders.root, workspace);
    return workspace;
  }
}

/** A server that has died explains a fault better than the request that failed with it. */
async function causeOf(
  { settled, fault }: ConversationEnd,
  server: OpenCodeServer,
  signal: AbortSignal,
): Promise<unknown> {
  const unexplained = fault && !(fault instanceof InputError || fault instanceof FatalFault);
  if (unexplained && !settled && !signal.aborted)
    await pause(EXIT_NOTICE_DEADLINE, undefined, { signal }).catch(() => {});
  return unexplained && server.gone.aborted ? server.gone.reason : fault;
}
