import type { OpencodeClient, PermissionRule } from "@opencode-ai/sdk/v2/client";
import { isWithin } from "../../base/files/paths.ts";
import { didYouMean } from "../../base/input/nearest.ts";
import { InputError, messageOf } from "../../base/input/problem.ts";
import { matchesWildcard } from "../../base/text/patterns.ts";
import { someOf } from "../../base/text/phrases.ts";
import type { Offer } from "../../record/timeline.ts";
import { RuntimeFault } from "../faults.ts";
import { EventFeed } from "./event-feed.ts";
import type { TempFolders } from "./harness-plugin.ts";
import { offerTo } from "./offer.ts";

const LOAD_DEADLINE = 120_000;
/** The stream may have stalled. The trial then gets a new server. */
const DISPOSE_DEADLINE = 10_000;

/** What OpenCode has loaded for one folder. It keeps this until the instance is disposed of. */
export class Instance {
  readonly client: OpencodeClient;
  readonly feed: EventFeed;
  /** Those of OpenCode's own tools that Conduct does not know. */
  unknownTools?: string[];
  readonly #permissions = new Map<string, PermissionRule[]>();
  readonly #models = new Map<string, string[]>();
  readonly #temp: TempFolders;
  readonly #gone: AbortSignal;

  /** `gone` aborts when the server has ended. */
  constructor(client: OpencodeClient, gone: AbortSignal, temp: TempFolders) {
    this.feed = new EventFeed(client, gone);
    this.client = client;
    this.#temp = temp;
    this.#gone = gone;
  }

  /** Has OpenCode read the folder's configuration, agents and plugins. Returns the keys that it found. */
  async load(signal: AbortSignal): Promise<string[]> {
    const options = {
      throwOnError: true,
      signal: AbortSignal.any([signal, AbortSignal.timeout(LOAD_DEADLINE)]),
    } as const;
    const [agents, { data }] = await Promise.all([
      this.client.app.agents({}, options),
      this.client.config.providers({}, options),
    ]).catch((error: unknown) => {
      const body = (error as { cause?: { body?: { name?: string; data?: unknown } } }).cause?.body;
      if (body?.name?.startsWith("Config"))
        throw new InputError(`OpenCode refuses its configuration: ${JSON.stringify(body.data)}`);
      throw signal.aborted ? signal.reason : new Error(`OpenCode could not load the workspace: ${messageOf(error)}`);
    });
    for (const { name, permission } of agents.data) this.#permissions.set(name, permission);
    for (const { id, models } of data.providers) this.#models.set(id, Object.keys(models));
    return data.providers.flatMap(({ key, options: { apiKey } }) =>
      [key, apiKey].filter((each) => typeof each === "string"),
    );
  }

  /**
   * OpenCode answers first and disposes later. A request in between would load the folder without the plugins' changes.
   * The last trial's stream brings the news: a new one says that it is connected before it listens, and can miss it.
   */
  async dispose(): Promise<void> {
    const stuck = new AbortController();
    const fault = new RuntimeFault("OpenCode did not let go of the workspace");
    const deadline = setTimeout(() => stuck.abort(fault), DISPOSE_DEADLINE);
    const signal = AbortSignal.any([this.#gone, stuck.signal]);
    try {
      signal.throwIfAborted();
      const disposed = new Promise<void>((resolve, reject) => {
        signal.addEventListener("abort", () => reject(signal.reason));
        this.feed.listener = {
          event: ({ type }) => type === "server.instance.disposed" && resolve(),
          // Disposal also ends the stream.
          reconnected: resolve,
          failed: reject,
        };
      });
      await Promise.all([disposed, this.client.instance.dispose({}, { throwOnError: true, signal })]);
    } finally {
      clearTimeout(deadline);
      this.feed.close();
    }
  }

  /** The names of the tools that OpenCode has here, plugins' included. */
  async tools(): Promise<string[]> {
    return (await this.client.tool.ids({}, { throwOnError: true, signal: AbortSignal.timeout(LOAD_DEADLINE) })).data;
  }

  /** Skills and the prompts of MCP servers are commands too. */
  async hasCommand(name: string, signal: AbortSignal): Promise<boolean> {
    const { data } = await this.client.command.list(
      {},
      { throwOnError: true, signal: AbortSignal.any([signal, AbortSignal.timeout(LOAD_DEADLINE)]) },
    );
    return data.some((command) => command.name === name);
  }

  /** OpenCode answers an unknown agent or model with a bare HTTP 500, so they are checked first. */
  check(agent: string | undefined, model: string): void {
    if (agent !== undefined && !this.#permissions.has(agent)) {
      throw new InputError(`OpenCode did not load the agent "${agent}". Is it disabled, or its front matter invalid?`);
    }
    const [provider = "", ...rest] = model.split("/");
    const models = this.#models.get(provider);
    if (!models) {
      throw new InputError(
        `Unknown model "${model}": OpenCode has no key for a provider "${provider}". Set its key in the environment, run "opencode auth login", or define it under opencode.provider in conduct.yaml.`,
      );
    }
    const name = rest.join("/");
    if (!models.includes(name))
      throw new InputError(
        `Unknown model "${model}": ${provider} has ${someOf(models)}.${didYouMean(name, models)} If it is newer than OpenCode's list, run "opencode models --refresh", or declare it in conduct.yaml: opencode: { provider: { ${provider}: { models: { ${JSON.stringify(name)}: { tool_call: true, limit: { context: 200000, output: 32000 } } } } } }`,
      );
  }

  offerTo(agent: string = "build"): Offer {
    return { ...offerTo(agent, this.#permissions), unknownTools: this.unknownTools };
  }

  /**
   * Whether the configuration lets an agent use a path outside the workspace. The last rule that matches wins. What it
   * says of the shared temporary folder holds for the trial's own instead.
   */
  allowsOutside(agent: string | undefined, used: string): boolean {
    const { shared, own } = this.#temp;
    if (isWithin(used, shared)) return false;
    const path = isWithin(used, own) ? shared + used.slice(own.length) : used;
    const rules = this.#permissions.get(agent ?? "build") ?? [];
    const covers = (pattern: string): boolean => matchesWildcard(path, pattern) || matchesWildcard(`${path}/`, pattern);
    return (
      rules.findLast(({ permission, pattern }) => matchesWildcard("external_directory", permission) && covers(pattern))
        ?.action === "allow"
    );
  }
}
