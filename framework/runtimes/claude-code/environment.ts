import { InputError } from "../../base/input/problem.ts";
import { MAX_RETRIES } from "../deadline.ts";
import { inheritedEnvironment, withoutProxy } from "../environment.ts";
import type { ConversationRequest, DriverOptions } from "../runtime.ts";
import { objectOf } from "../transcripts/json.ts";
import { usersLogin } from "./home.ts";
import { isPersonal, type Provider } from "./provider.ts";
import { mcpServersIn, settingsIn } from "./settings.ts";

const LEFT_BEHIND_BY_SCRIPTS = /^(?:CLAUDE|ANTHROPIC_|OTEL_|MCP_|ENABLE_TOOL_SEARCH$)/;
export const KEYS = [
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "CLAUDE_CODE_OAUTH_TOKEN",
  "ANTHROPIC_CUSTOM_HEADERS",
];
/** Besides a key, these tell Claude Code how to get one. */
const IDENTITIES = ["ANTHROPIC_PROFILE", "ANTHROPIC_FEDERATION_RULE_ID"];

/** What every trial needs, whatever the project's settings say. */
export const FIXED_VARIABLES = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_TELEMETRY: "1",
  DISABLE_AUTOUPDATER: "1",
  CLAUDE_CODE_ENABLE_TELEMETRY: "0",
  // A sub-agent in the background would let the turn end before its work had.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
  // Another model's work must not be judged under this one's name.
  CLAUDE_CODE_NO_MODEL_FALLBACK: "1",
  CLAUDE_CODE_MAX_RETRIES: String(MAX_RETRIES),
};

export function scriptedVariables(url: string): Record<string, string> {
  return {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "none",
    // With this, it passes over any provider or key that the project's settings name.
    CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST: "1",
  };
}

/** What one trial's Claude Code gets of the user's environment. A real model has a `provider`. */
export function usersEnvironment(
  { project, secrets, bare, prompt }: DriverOptions,
  { layout: laid, model }: ConversationRequest,
  provider?: Provider,
): NodeJS.ProcessEnv {
  const layout = bare ? prompt : laid;
  const [settings, servers] = [settingsIn(layout, project), mcpServersIn(layout, project)];
  const environment = inheritedEnvironment(
    { models: [model], secrets },
    {
      leftBehind: provider ? { test: isPersonal } : LEFT_BEHIND_BY_SCRIPTS,
      variables: provider?.variables,
      settings: [...settings.map(({ env }) => env), ...Object.values(servers).map(withoutReferences)],
      isAskedFor: (name) => new RegExp(`\\$\\{${name.replace(/\W/g, ".")}[:}]`).test(JSON.stringify(servers)),
    },
  );
  if (!provider) return environment;
  const variables = Object.assign({}, ...settings.map(({ env }) => objectOf(env)), provider.settled);
  const hasKey =
    provider.inCloud ||
    [...KEYS, ...IDENTITIES].some((name) => variables[name]) ||
    [provider.settings, ...settings].some(({ apiKeyHelper }) => apiKeyHelper);
  const login = hasKey ? {} : usersLogin();
  if (!hasKey && Object.keys(login).length === 0)
    throw new InputError(
      `Claude Code has no key for "${model}". Set ANTHROPIC_API_KEY, or set CLAUDE_CODE_OAUTH_TOKEN to what \`claude setup-token\` prints.`,
    );
  secrets.addEnvironment(login, undefined);
  for (const header of String(variables.ANTHROPIC_CUSTOM_HEADERS ?? "").split("\n"))
    secrets.addSettings(Object.fromEntries([header.split(/:\s*/, 2)]));
  return { ...environment, ...withoutProxy(variables), ...login };
}

/** `${NAME}` stands for a secret, and is none. */
function withoutReferences(server: unknown): unknown {
  return JSON.parse(JSON.stringify(server), (_key, value) => (String(value).includes("${") ? undefined : value));
}
