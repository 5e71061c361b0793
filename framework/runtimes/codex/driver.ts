import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { type Layout, layered, textEntry } from "../../base/files/layout.ts";
import { InputError } from "../../base/input/problem.ts";
import { CloudLogins } from "../cloud-logins.ts";
import { inheritedEnvironment, isBilled } from "../environment.ts";
import { KeyHelpers } from "../key-helpers.ts";
import { traitsOf } from "../models.ts";
import type { Conversation, ConversationRequest, Driver, DriverOptions } from "../runtime.ts";
import { topOf } from "../setup-files.ts";
import type { Surroundings } from "../surroundings.ts";
import { type Json, objectOf, objectsOf, textOf } from "../transcripts/json.ts";
import { AppServer } from "./app-server.ts";
import { bareSettings, bareThread } from "./bare.ts";
import { CallHook, HOOK_SERVER } from "./call-hook.ts";
import { scriptedProvider, threadParameters, writeHomeSettings } from "./configuration.ts";
import { CodexConversation } from "./conversation.ts";
import { usersVariables } from "./home.ts";
import { commandOfListed, isProjectsHook } from "./hook-runs.ts";
import { codexProgram } from "./installation.ts";
import { intentArguments } from "./intents.ts";
import { launcherProcess, launcherSettings, linkTools } from "./launchers.ts";
import { type Login, missingLogin, usersLogin } from "./login.ts";
import { type Provider, providerOf, withRelayedHelpers } from "./provider.ts";
import { ScriptedModel } from "./scripted-model.ts";
import { agentFiles, filesWithoutServers, mcpServersIn, settingsIn, tomlAt, withFakedServers } from "./settings.ts";

/** A server keeps every thread in memory. */
const TRIALS_PER_SERVER = 100;
const LEFT_BEHIND = /^(?:CODEX_(?!CA_CERTIFICATE$|OSS_)|OPENAI_BASE_URL$|RUST_LOG$)/;
/** What a server reads once for each folder. */
const CACHED = /(?:^|\/)\.(?:codex|agents)(?:\/|$)/;

/** The harness sees calls through a hook, so the project's settings may not turn hooks off. */
const HOOKS_ON = ["-c", "features.hooks=true"];

interface Started {
  server: AppServer;
  /** The workspace's hooks, as `hooks/list` gives them. */
  listedHooks: Json[];
  trials: number;
  confined?: boolean;
}

/** Gives each workspace a Codex of its own, with a thread for each trial. To end a trial early is to end that process. */
export class CodexDriver implements Driver {
  readonly #options: DriverOptions;
  readonly #codexHome: string;
  readonly #program: { command: string; folder: string };
  readonly #environment: NodeJS.ProcessEnv;
  /** Absent when only the scripted model plays, so that nothing of the user's is read. */
  readonly #provider?: Provider;
  readonly #clouds: CloudLogins;
  readonly #keyHelpers: KeyHelpers;
  readonly #scripted = new ScriptedModel();
  readonly #hook = new CallHook();
  readonly #servers = new Set<AppServer>();
  /** By workspace. */
  readonly #idle = new Map<string, Started>();
  /** The first server fills the home that they share, and the others wait for that. */
  #homeFilled?: Promise<unknown>;
  #serversMade = 0;

  static async start(options: DriverOptions): Promise<Driver> {
    const { models, secrets, bare } = options;
    const driver = new CodexDriver(options);
    const codexHome = driver.#codexHome;
    mkdirSync(codexHome, { recursive: true });
    writeHomeSettings(codexHome, [
      models.some((model) => traitsOf(model).followsScript) ? scriptedProvider(await driver.#scripted.start()) : {},
      await withRelayedHelpers(driver.#provider?.settings ?? {}, driver.#keyHelpers),
      bare ? bareSettings(driver.#program.command, codexHome) : await driver.#hook.start(),
    ]);
    secrets.add(driver.#hook.token);
    return driver;
  }

  private constructor(options: DriverOptions) {
    this.#options = options;
    this.#codexHome = join(options.folder, "codex");
    this.#program = codexProgram(options.project);
    this.#provider = isBilled(options) ? providerOf(options.project) : undefined;
    const variables = this.#provider ? usersVariables() : process.env;
    this.#clouds = new CloudLogins(this.#provider?.name ?? "", variables, options.secrets);
    this.#keyHelpers = new KeyHelpers(options.secrets);
    for (const name of this.#provider?.variables ?? []) {
      options.secrets.variables.add(name);
      options.secrets.add(variables[name]);
    }
    const servers = Object.values(objectOf(settingsIn(options.prompt, options.project).mcp_servers)).map(objectOf);
    const askedFor = JSON.stringify(servers);
    this.#environment = inheritedEnvironment(options, {
      leftBehind: LEFT_BEHIND,
      variables,
      settings: [this.#provider?.keys, ...servers.map(({ env, http_headers }) => [env, http_headers])],
      isAskedFor: (name) => askedFor.includes(`"${name}"`),
    });
  }

  completeLayout(planned: Layout, surroundings?: Surroundings): Layout {
    const faked = Object.keys(surroundings?.fakedServers ?? {});
    const layout = layered(planned, filesWithoutServers(planned, this.#options.project, faked));
    // A sub-agent's own `model` would be billed in place of the run's.
    if (this.#options.keepAgentModels || !isBilled(this.#options)) return layout;
    const changed = agentFiles(layout, this.#options.project).flatMap((path) => {
      const { model, ...rest } = tomlAt(layout, path);
      return model === undefined ? [] : [[path, textEntry(stringify(rest), layout.get(path)?.origin)] as const];
    });
    return layered(layout, changed);
  }

  async open(request: ConversationRequest): Promise<Conversation> {
    const { folders, layout, signal } = request;
    const { project, secrets, bare } = this.#options;
    const settings = bare
      ? {}
      : withFakedServers(settingsIn(layout, project), request.surroundings?.fakedServers ?? {});
    const launchers = launcherSettings(request, settings, {
      home: this.#codexHome,
      programFolder: this.#program.folder,
      keyFiles: [this.#clouds.paths, textOf(this.#provider?.keys.credential_file) ?? []].flat(),
    });
    const started = await this.#serverFor(request);
    const release = async (clean: boolean): Promise<void> => {
      // A thread's MCP servers live as long as Codex does.
      const isSpent =
        ++started.trials >= TRIALS_PER_SERVER || mcpServersIn(settings).length > 0 || request.intent || request.guard;
      if (clean && !isSpent) this.#idle.set(folders.root, started);
      else await this.#stop(started.server);
    };
    try {
      const { server } = started;
      const listedHooks = started.listedHooks.filter(
        (each) => !(isProjectsHook(each) && request.isLeftOut?.(commandOfListed(each))),
      );
      const parameters = bare ? bareThread(request) : threadParameters(request, this.#options, settings, launchers);
      // Codex skips in silence each hook that it is not told to trust.
      parameters.config["hooks.state"] = Object.fromEntries(
        listedHooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
      );
      const thread = objectOf((await server.request("thread/start", parameters, signal)).thread);
      const [scripted, hook, codexHome] = [this.#scripted, this.#hook, this.#codexHome];
      return new CodexConversation(request, {
        server,
        thread,
        settings,
        project,
        secrets,
        scripted,
        hook,
        listedHooks,
        codexHome,
        release,
      });
    } catch (fault) {
      await release(false);
      throw fault;
    }
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#servers].map((server) => this.#stop(server)));
    await Promise.all([this.#scripted.stop(), this.#hook.stop(), this.#keyHelpers.stop()]);
  }

  async #serverFor(request: ConversationRequest): Promise<Started> {
    const {
      folders: { root },
      surroundings,
      rewritten,
      signal,
      intent,
      guard,
    } = request;
    const idle = this.#idle.get(root);
    this.#idle.delete(root);
    const confined = surroundings?.confined;
    if (
      idle &&
      idle.confined === confined &&
      !intent &&
      !guard &&
      !idle.server.gone.aborted &&
      !rewritten.some((path) => CACHED.test(path))
    )
      return idle;
    if (idle) await this.#stop(idle.server);

    const login = this.#login();
    if (this.#homeFilled) await this.#homeFilled;
    const home = join(this.#options.folder, `codex-${++this.#serversMade}`);
    this.#clouds.lendTo(home);
    const { prefix, environment } = launcherProcess(surroundings, this.#options.sandbox);
    const server = new AppServer({
      command: [...prefix, this.#program.command],
      codexHome: this.#codexHome,
      home,
      environment: { ...this.#environment, ...this.#keyHelpers.variables, ...environment },
      trusted: topOf(root),
      flags: [...HOOKS_ON, ...intentArguments(request)],
    });
    this.#servers.add(server);
    const initialized = server.initialize(signal);
    this.#homeFilled ??= initialized.catch(() => {});
    try {
      await initialized;
      linkTools(this.#codexHome);
      if (login) await server.request("account/login/start", login, signal);
      const [found] = objectsOf((await server.request("hooks/list", { cwds: [root] }, signal)).data);
      const listedHooks = objectsOf(found?.hooks);
      if (!this.#options.bare) requireCallHook(listedHooks);
      return { server, listedHooks, trials: 0, confined };
    } catch (fault) {
      await this.#stop(server);
      throw fault;
    }
  }

  #login(): Login | undefined {
    const need = this.#provider?.login ?? "none";
    const login = need === "none" ? undefined : usersLogin(this.#options.secrets);
    if (login || need !== "needed") return login;
    throw missingLogin();
  }

  async #stop(server: AppServer): Promise<void> {
    await server.stop();
    this.#servers.delete(server);
  }
}

/** Codex skips a hook in silence, and a call that the harness would refuse would then run. */
function requireCallHook(hooks: Json[]): void {
  if (hooks.some(({ server, enabled }) => server === HOOK_SERVER && enabled)) return;
  throw new InputError(
    "Codex will not run Conduct's hook, so a call that a scenario denies would run. This machine's managed requirements forbid it, with allow_managed_hooks_only or by turning hooks off. Ask their administrator, or run on another machine.",
  );
}
