// The user's way to a real model. All their settings and variables are passed on, but for those known to be personal.
import { joinWords } from "../../base/text/escape.ts";
import { mergeDeeply } from "../../base/text/merge.ts";
import { CloudLogins } from "../cloud-logins.ts";
import { LEFT_BEHIND, namesWith } from "../environment.ts";
import type { KeyHelpers } from "../key-helpers.ts";
import type { DriverOptions } from "../runtime.ts";
import { type Json, objectOf } from "../transcripts/json.ts";
import { localSettings, usersSettings } from "./home.ts";
import { settingsIn } from "./settings.ts";

/** The settings that shape the agent, give it tools or start programs. */
const PERSONAL_SETTINGS = namesWith(`^model$ ^modelSettings ^fallbackModel availableModels ^deniedModels advisor effort
  ultracode ^fastMode agent teammate style language claudeMd attribution coAuthored git skill memory dream plugin
  marketplace mcp connector hook permission autoMode sandbox shell bash task todo plans worktree workflow artifact remote
  channel compact autoContinue ^switchModels statusLine fileSuggestion processWrapper ^otel ^policy ^timeZone`);
/** Of Claude Code's variables, those that do the same, and those that describe a session that started Conduct. */
const PERSONAL_VARIABLES = namesWith(`^CLAUDECODE$ _CONFIG_DIR _PROJECT _ENV_ _TMPDIR _ENTRYPOINT _EXECPATH _SESSION
  _RESUME _SSE_ _IDE_ _PID _JOB _BG_ _HOST _REMOTE _RUNNER _MESSAGING _DESCRIPTOR _REFRESH_TOKEN _EFFORT AGENT _TEAM _TASK
  _SKILL _MEMORY _PLUGIN _CLAUDE_MD _PERMISSION _SANDBOX _SHELL _BASH_ _WRAPPER _SIMPLE _SAFE_MODE`);
/** A trial has its own. */
const TRIALS_OWN = ["HOME", "PATH", "TMPDIR", "SHELL"];
/** The settings whose commands fetch a key or a header, or renew a cloud's login. */
const KEY_HELPER = /(?:Helper|AuthRefresh|CredentialExport)$/;
const CLOUD = /^CLAUDE_CODE_USE_(?:BEDROCK|VERTEX|FOUNDRY|MANTLE|GATEWAY|ANTHROPIC_\w+)$/;

export interface Provider {
  /** The shell's variables, with the user's `env` over them. */
  variables: NodeJS.ProcessEnv;
  /** What stands for the user's settings.json, the only place where some keys count. It holds no variables. */
  own: Json;
  /** What to set over the workspace's settings. */
  settings: Json;
  /** The variables that Claude Code ends up with, once the project's settings have added theirs. */
  settled: NodeJS.ProcessEnv;
  inCloud: boolean;
  clouds: CloudLogins;
}

export async function usersProvider(
  { project, prompt, secrets }: DriverOptions,
  helpers: KeyHelpers,
): Promise<Provider> {
  const [own, local] = [providerPart(usersSettings()), providerPart(localSettings(project.root))];
  const [shared = {}, chosen = {}] = settingsIn(prompt, project).map(providerPart);
  const { env, ...all } = [own, shared, local, chosen].reduce(mergeDeeply);
  const variables = { ...process.env, ...passedOn(own.env) };
  const settled = { ...process.env, ...variablesOf(env) };
  secrets.addEnvironment(variablesOf(local.env), undefined);

  // The workspace has the project's own settings, which a scenario may change.
  const settings: Json = { env: { ...passedOn(local.env), ...variablesOf(chosen.env) } };
  for (const [key, value] of Object.entries(all)) {
    if (KEY_HELPER.test(key) && value && typeof value === "string")
      settings[key] = joinWords(await helpers.relay({ words: ["sh", "-c", value], cwd: project.root, env: settled }));
    else if (key in own || key in local) settings[key] = value;
  }
  const clouds = Object.keys(settled).filter((name) => CLOUD.test(name) && !/^(?:|0|false)$/i.test(`${settled[name]}`));
  return {
    variables: { ...variables, ...helpers.variables },
    own: Object.fromEntries(Object.entries(settings).filter(([key]) => key in own && key !== "env")),
    settings,
    settled,
    inCloud: clouds.length > 0,
    clouds: new CloudLogins(clouds.join(), settled, secrets),
  };
}

export function providerPart(settings: Json): Json {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => !PERSONAL_SETTINGS.test(key)));
}

export function isPersonal(variable: string): boolean {
  return variable.startsWith("OTEL_") || (variable.startsWith("CLAUDE") && PERSONAL_VARIABLES.test(variable));
}

function passedOn(env: unknown): Record<string, string> {
  const isPassed = (name: string): boolean =>
    !isPersonal(name) && !LEFT_BEHIND.test(name) && !TRIALS_OWN.includes(name);
  return Object.fromEntries(Object.entries(variablesOf(env)).filter(([name]) => isPassed(name)));
}

function variablesOf(env: unknown): Record<string, string> {
  return Object.fromEntries(Object.entries(objectOf(env)).map(([name, value]) => [name, String(value)]));
}
