// Which provider a real model's requests go to. Codex takes none from a project's .codex/, so neither does a trial.
import { mergeDeeply } from "../../base/text/merge.ts";
import { MAX_RETRIES } from "../deadline.ts";
import type { KeyHelpers } from "../key-helpers.ts";
import type { RuntimeSettings } from "../runtime.ts";
import { type Json, objectOf, textOf } from "../transcripts/json.ts";
import { usersPath, usersProviderSettings, usersVariables } from "./home.ts";

/** The provider at `runtimes.codex.baseURL`. */
const ENDPOINT = "endpoint";
const RETRIES = { request_max_retries: 0, stream_max_retries: MAX_RETRIES };
/** The tables of a provider whose command prints a key. */
const KEY_HELPERS = ["auth", "credential_export"];

export interface Provider {
  name: string;
  /** For config.toml. */
  settings: Json;
  /** `optional` is for an endpoint that may want no key. */
  login: "needed" | "optional" | "none";
  /** The environment variables that hold its keys. */
  variables: string[];
  /** The part of its settings that may hold keys. */
  keys: Json;
}

/** The one at `baseURL`, else the one that conduct.yaml's settings or the user's own choose. */
export function providerOf({ settings, baseURL }: RuntimeSettings): Provider {
  const { model_providers: declaredByUser, ...own } = usersProviderSettings();
  if (baseURL) {
    const endpoint = choosing(ENDPOINT, { base_url: baseURL, requires_openai_auth: true, ...RETRIES });
    return { name: ENDPOINT, settings: { ...own, ...endpoint }, login: "optional", variables: [], keys: {} };
  }
  const chosen = mergeDeeply({ ...own, model_providers: declaredByUser }, settings);
  const { openai_base_url, chatgpt_base_url } = chosen;
  const name = textOf(chosen.model_provider) ?? "openai";
  const declared = objectOf(chosen.model_providers)[name];
  const { env_key, env_http_headers, env_key_instructions, ...keys } = objectOf(declared);
  // A table with no `name` adjusts a built-in provider, such as Bedrock, and those refuse these keys.
  const retries = keys.name ? RETRIES : {};
  const model_providers = declared ? { [name]: { ...retries, ...objectOf(declared) } } : {};
  return {
    name,
    settings: { ...own, openai_base_url, chatgpt_base_url, model_provider: name, model_providers },
    login: name === "openai" || (keys.requires_openai_auth && !env_key) ? "needed" : "none",
    variables: [env_key, ...Object.values(objectOf(env_http_headers))].flatMap((each) => textOf(each) ?? []),
    keys,
  };
}

/** The same settings, with each command that fetches a key run by the harness. */
export async function withRelayedHelpers(settings: Json, helpers: KeyHelpers): Promise<Json> {
  const result = { ...settings };
  for (const [key, value] of Object.entries(settings)) {
    if (Object.keys(objectOf(value)).length === 0) continue;
    const { command, args = [], cwd = ".", ...rest } = objectOf(value);
    if (KEY_HELPERS.includes(key) && command) {
      const [relay, ...words] = await helpers.relay({
        words: [command, args].flat().map(String),
        cwd: usersPath(String(cwd)),
        env: usersVariables(),
      });
      result[key] = { ...rest, command: relay, args: words };
    } else result[key] = await withRelayedHelpers(objectOf(value), helpers);
  }
  return result;
}

/** The settings that declare a provider and make it the default. */
export function choosing(name: string, provider: Json): Json {
  return { model_provider: name, model_providers: { [name]: { name, wire_api: "responses", ...provider } } };
}
