import { writeFileSync } from "node:fs";
import { parse } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Layout, LayoutEntry } from "../../base/files/layout.ts";
import { textAt } from "../../base/files/layout.ts";
import { foldersOfAll, isWithin } from "../../base/files/paths.ts";
import type { Secrets } from "../../base/system/secrets.ts";
import { SELECT_TOOL } from "../../record/tools.ts";
import { CONTEXT_FOLDER } from "../../rules/expectations.ts";
import { FatalFault, TrialFault } from "../faults.ts";
import { optionsFileOf, type TrialOptions } from "../hooks/trial-options.ts";
import { modulesReached } from "../imports.ts";
import type { ConversationRequest, PendingCall, RuntimeSettings, TrialFolders, TrialHooks } from "../runtime.ts";
import { unknownAmong } from "../transcripts/translate.ts";
import { TRIAL_OVER } from "../turns.ts";
import type { CallHooks } from "./bridge.ts";
import type { Briefing, TempFolders } from "./harness-plugin.ts";
import { Instance } from "./instance.ts";
import type { OpenCodeServer } from "./server.ts";
import { includedFiles } from "./settings.ts";
import { modulesIn, skillFiles } from "./setup-contents.ts";
import { OPENCODE_TOOLS } from "./tools.ts";

const CONFIGURATION = /^(?:\.\.\/)*(?:opencode\.jsonc?$|\.(?:opencode|claude|agents)(?:\/|$))|(?:^|\/)SKILL\.md$/;

/** What OpenCode has loaded for one workspace, kept from trial to trial because loading is slow. */
export class LoadedWorkspace implements CallHooks {
  /** Those of the trial under way. */
  hooks?: TrialHooks;
  readonly #folders: TrialFolders;
  readonly #secrets: Secrets;
  readonly #project: RuntimeSettings;
  /** `cached` is the files and folders that it has read once, besides those in the usual places. */
  #loaded?: { server: OpenCodeServer; instance: Instance; listeners?: string; key?: string; cached: Set<string> };
  readonly #imported = new WeakMap<OpenCodeServer, Map<string, LayoutEntry | undefined>>();
  #briefing: Briefing = {};
  #pluginLoaded = false;

  constructor(folders: TrialFolders, secrets: Secrets, project: RuntimeSettings) {
    this.#folders = folders;
    this.#secrets = secrets;
    this.#project = project;
  }

  /** A server imports each file once, so it would go on running an earlier trial's version of a tool or plugin. */
  hasOtherCode(server: OpenCodeServer, layout: Layout): boolean {
    return [...(this.#imported.get(server) ?? [])].some(
      ([path, entry]) => layout.has(path) && !isDeepStrictEqual(entry, layout.get(path)),
    );
  }

  /** Has OpenCode load the workspace anew only if its configuration differs. */
  async load(
    server: OpenCodeServer,
    { layout, rewritten, signal, intent: options, guard, surroundings }: ConversationRequest,
    briefing: Briefing,
  ): Promise<Instance> {
    const { root } = this.#folders;
    const loaded = this.#loaded?.server === server ? this.#loaded.instance : undefined;
    const listeners = options || guard ? JSON.stringify({ intent: options, guard } satisfies TrialOptions) : undefined;
    if (listeners) writeFileSync(optionsFileOf(root), listeners);
    const outdated = rewritten.some((path) => isConfiguration(path) || this.#loaded?.cached.has(path));
    if (loaded && this.#loaded?.listeners === listeners && this.#loaded?.key === surroundings?.key && !outdated)
      return loaded;

    const project = this.#project;
    const modules = modulesReached(layout, [
      ...modulesIn(layout, project, "tool"),
      ...modulesIn(layout, project, "plugin"),
    ]);
    const imported = modules.map((path) => [path, layout.get(path)] as const);
    this.#imported.set(server, new Map([...(this.#imported.get(server) ?? []), ...imported]));
    const cached = new Set([...includedFiles(layout, project), ...foldersOfAll(skillFiles(layout, project))]);

    this.#loaded = undefined;
    this.#pluginLoaded = false;
    await loaded?.dispose();
    const temp: TempFolders = { shared: server.sharedTemp, own: this.#folders.temp };
    this.#briefing = { ...briefing, temp };
    const instance = new Instance(await server.client(root), server.gone, temp);
    for (const key of await instance.load(signal)) this.#secrets.add(key);
    if (!this.#pluginLoaded)
      throw new FatalFault("OpenCode did not load Conduct's harness plugin, so calls could not be watched");
    const tools = await instance.tools();
    // A project's tool is named after its file, or in a plugin's text.
    const isProjects = (tool: string): boolean =>
      modules.some((path) => tool.startsWith(parse(path).name) || textAt(layout, path)?.includes(tool));
    instance.unknownTools = unknownAmong(
      OPENCODE_TOOLS,
      tools.filter((tool) => !isProjects(tool)),
    );
    if (options && !tools.includes(SELECT_TOOL))
      throw new TrialFault(`OpenCode did not load the intent plugin: it does not offer ${SELECT_TOOL}`);
    this.#loaded = { server, instance, listeners, key: surroundings?.key, cached };
    return instance;
  }

  loaded(): Briefing {
    this.#pluginLoaded = true;
    return this.#briefing;
  }

  async before(call: PendingCall): Promise<string | undefined> {
    return this.hooks ? this.hooks.beforeCall(call) : TRIAL_OVER;
  }

  async after(call: PendingCall): Promise<void> {
    await this.hooks?.afterCall(call);
  }
}

function isConfiguration(path: string): boolean {
  return CONFIGURATION.test(path) && !isWithin(path, CONTEXT_FOLDER);
}
