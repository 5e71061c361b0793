// What Conduct tells Codex. Its home's settings are defaults, which a project's own replace; a thread's win over both.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { fingerprint } from "../../base/files/hash.ts";
import { type Layout, textAt } from "../../base/files/layout.ts";
import { mergeDeeply } from "../../base/text/merge.ts";
import { type Agent, listAgents, promptOf, settingOf } from "../agents.ts";
import { SCRIPTED, traitsOf } from "../models.ts";
import type { ConversationRequest, DriverOptions } from "../runtime.ts";
import { type Json, textOf } from "../transcripts/json.ts";
import { choosing } from "./provider.ts";
import { SCRIPTED_MODEL } from "./scripted-model.ts";
import { tomlAt } from "./settings.ts";

/** In the run's folder. */
const ROLES_FOLDER = "codex-agents";

/** Nothing is contacted but the model, and no login is written to disk. */
const OFFLINE = {
  analytics: { enabled: false },
  feedback: { enabled: false },
  check_for_update_on_startup: false,
  cli_auth_credentials_store: "ephemeral",
  features: { plugins: false, apps: false, unbounded_connection_retries: false },
};

const DEFAULTS = {
  // Its own sandbox forbids commits and leaves files in the workspace. Trials have checks of their own.
  sandbox_mode: "danger-full-access",
  approval_policy: "on-request",
  // The other question tool does not wait for an answer.
  features: { default_mode_request_user_input: true },
  suppress_unstable_features_warning: true,
};

export const WATCHED = {
  // A login shell would take its PATH from the machine's profile.
  allow_login_shell: false,
  approvals_reviewer: "user",
  // No hook sees what is typed into a terminal, so commands get none.
  features: { hooks: true, shell_snapshot: false, unified_exec_tty: false },
};

export const SCRIPTED_THREAD = {
  model_provider: SCRIPTED,
  web_search: "disabled",
  features: { multi_agent_v2: true },
  tools: { update_plan: { enabled: true } },
  otel: { exporter: "none", trace_exporter: "none", metrics_exporter: "none" },
};

export function scriptedProvider(url: string): Json {
  return choosing(SCRIPTED, { base_url: url, request_max_retries: 0, stream_max_retries: 0 });
}

/** Writes the config.toml of Codex's home. Later settings win. */
export function writeHomeSettings(codexHome: string, settings: Json[]): void {
  writeFileAtomically(join(codexHome, "config.toml"), stringify([OFFLINE, DEFAULTS, ...settings].reduce(mergeDeeply)));
}

/** The parameters of `thread/start`. `settings` are the workspace's. */
export function threadParameters(
  { folders, layout, model, agent }: Pick<ConversationRequest, "folders" | "layout" | "model" | "agent">,
  { project, folder }: Pick<DriverOptions, "project" | "folder">,
  settings: Json,
  launchers: Json,
): { config: Json } & Json {
  const { followsScript } = traitsOf(model);
  const own = { ...launchers, agents: rolesFor(layout, join(folder, ROLES_FOLDER)) };
  // The home's settings hold the provider, and `launchers` the servers.
  const { model_provider, model_providers, mcp_servers, ...chosen } = project.settings;
  const instructions = [textOf(settings.developer_instructions), agent && instructionsOf(agent, layout)];
  return {
    cwd: folders.root,
    model: followsScript ? SCRIPTED_MODEL : model,
    developerInstructions: instructions.filter(Boolean).join("\n\n") || undefined,
    experimentalRawEvents: true,
    config: [chosen, WATCHED, own, ...(followsScript ? [OFFLINE, SCRIPTED_THREAD] : [])].reduce(mergeDeeply),
  };
}

function instructionsOf({ path }: Agent, layout: Layout): string | undefined {
  if (path?.endsWith(".toml")) return textOf(tomlAt(layout, path).developer_instructions);
  return path && promptOf(textAt(layout, path) ?? "");
}

/** The agents of the agent folder that can be sub-agents, as Codex's roles. Each needs a file, which goes in `folder`. */
function rolesFor(layout: Layout, folder: string): Json {
  const roles = listAgents(layout).flatMap(({ name, path = "" }) => {
    const text = textAt(layout, path) ?? "";
    if (settingOf(text, "mode") === "primary" || promptOf(text) === "") return [];
    const file = join(folder, `${fingerprint(text)}.toml`);
    if (!existsSync(file)) writeFileAtomically(file, stringify({ developer_instructions: promptOf(text) }));
    return [[name, { description: textOf(settingOf(text, "description")) ?? name, config_file: file }]];
  });
  return Object.fromEntries(roles);
}
