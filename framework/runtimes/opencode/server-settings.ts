import { resolve } from "node:path";
import { listOf } from "../../base/text/lists.ts";
import { mergeDeeply } from "../../base/text/merge.ts";
import { inheritedEnvironment, isBilled } from "../environment.ts";
import { SCRIPTED, traitsOf } from "../models.ts";
import type { DriverOptions, RuntimeSettings } from "../runtime.ts";
import { emptyModelList, usersModelList } from "./installation.ts";
import { providersOf } from "./provider-access.ts";
import { SCRIPTED_MODELS } from "./scripted-model.ts";
import { settingsIn } from "./settings.ts";

/** The user's own switches of OpenCode, which would make a trial depend on the machine. These two are for providers. */
const LEFT_BEHIND = /^OPENCODE(?!_API_KEY|_EXPERIMENTAL_OUTPUT_TOKEN_MAX)/;

/** OpenCode's configuration for a run on these models. */
export function serverConfig(
  { root, settings: opencode, baseURL }: RuntimeSettings,
  models: string[],
  harness: { plugin: unknown; provider: object },
): Record<string, unknown> {
  const [first = SCRIPTED] = models;
  const model = traitsOf(first).followsScript ? `${SCRIPTED}/${SCRIPTED_MODELS.plain}` : first;
  const rooted = (entry: unknown): unknown => {
    if (Array.isArray(entry)) return [rooted(entry[0]), ...entry.slice(1)];
    return typeof entry === "string" && entry.startsWith(".") ? resolve(root, entry) : entry;
  };
  const endpoints = baseURL ? providersOf(models).map((name) => [name, { options: { baseURL } }]) : [];
  return {
    ...opencode,
    model,
    small_model: model,
    share: "disabled",
    // With no other provider enabled, nothing else can be billed.
    enabled_providers: [...new Set([model, ...models].map((each) => each.split("/")[0]))],
    disabled_providers: [],
    provider: mergeDeeply({ ...(opencode.provider as object), ...harness.provider }, Object.fromEntries(endpoints)),
    plugin: [...listOf(opencode.plugin).map(rooted), harness.plugin],
  };
}

/** The server's environment. It holds keys only when a real model needs them, and `secrets` learns them all. */
export function serverEnvironment(
  { project, prompt, models, secrets, folder }: DriverOptions,
  globalProviders: object,
): NodeJS.ProcessEnv {
  const settings = [globalProviders, ...settingsIn(prompt, project)];
  const referenced = JSON.stringify(settings);
  const isAskedFor = (name: string): boolean => referenced.includes(`{env:${name}}`);
  const environment = inheritedEnvironment({ models, secrets }, { leftBehind: LEFT_BEHIND, settings, isAskedFor });
  if (!isBilled({ models })) return { ...environment, OPENCODE_MODELS_PATH: emptyModelList(folder) };
  // OpenCode's default plugins handle logins, and adjust some providers' requests.
  return {
    ...environment,
    OPENCODE_MODELS_PATH: usersModelList(process.env),
    OPENCODE_DISABLE_DEFAULT_PLUGINS: undefined,
  };
}
