// How one trial's Claude Code is started.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { escapePath } from "tinyglobby";
import { type Layout, textAt } from "../../base/files/layout.ts";
import { foldersOf } from "../../base/files/paths.ts";
import { jsonAt } from "../../base/input/jsonc.ts";
import { listOf } from "../../base/text/lists.ts";
import { mergeDeeply } from "../../base/text/merge.ts";
import { type Agent, listAgents, promptOf, settingOf } from "../agents.ts";
import { hooksIn, isRemote } from "../hooks-and-servers.ts";
import type { ConversationRequest, DriverOptions, RuntimeSettings, TrialFolders } from "../runtime.ts";
import { scriptUses } from "../script.ts";
import { objectOf, textOf } from "../transcripts/json.ts";
import { FIXED_VARIABLES, scriptedVariables, usersEnvironment } from "./environment.ts";
import { launcherVariables } from "./launchers.ts";
import { pluginHookFilesIn, pluginsIn } from "./plugins.ts";
import { type Provider, providerPart } from "./provider.ts";
import { SCRIPTED_MODEL } from "./scripted-model.ts";
import type { QueryOptions } from "./sdk.ts";
import { allowing, mcpServersIn, permissionSetting, settingsIn } from "./settings.ts";
import { agentFilesIn } from "./setup-contents.ts";
import { OFF_IN_TRIALS } from "./tools.ts";
import { withoutLeftOut, withShellHooks } from "./trial-hooks.ts";

/** The others would take decisions out of the approval strategy's hands, or ask a second model for them. */
const KEPT_MODES = ["acceptEdits", "plan", "dontAsk"];
const INSTRUCTIONS_ABOVE = ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", ".claude/**"];

/** What `~/.claude` is in daily work. It holds the trial's session files. */
export function configFolderOf({ folder }: TrialFolders): string {
  return join(folder, "claude-code");
}

/** Writes the trial's configuration folder, and returns how to start on it, with the scripted model or a real one. */
export function prepareLaunch(
  driver: DriverOptions,
  request: ConversationRequest,
  { scriptedUrl, provider }: { scriptedUrl?: string; provider?: Provider },
): QueryOptions {
  const { project, keepAgentModels } = driver;
  const { folders } = request;
  const inherited = usersEnvironment(driver, request, provider);
  const config = configFolderOf(folders);
  mkdirSync(config, { recursive: true });
  writeFileSync(join(config, "settings.json"), JSON.stringify(provider?.own ?? {}));
  // Without trust, the project's `permissions.allow` would be passed over.
  const projects = { [folders.root]: { hasTrustDialogAccepted: true } };
  writeFileSync(join(config, ".claude.json"), JSON.stringify({ projects }));

  // Its commands keep the trial's home, which has no login.
  const cloudHome = provider?.inCloud ? join(driver.folder, "claude-code-home") : undefined;
  if (cloudHome) provider?.clouds.lendTo(cloudHome);
  const model = scriptedUrl ? SCRIPTED_MODEL : request.model;
  const keepsModels = keepAgentModels && !scriptedUrl;
  const fixed = {
    ...FIXED_VARIABLES,
    ...(scriptedUrl ? scriptedVariables(scriptedUrl) : project.baseURL && { ANTHROPIC_BASE_URL: project.baseURL }),
    ...(!keepsModels && { CLAUDE_CODE_SUBAGENT_MODEL: model, CLAUDE_CODE_SUBAGENT_MODEL_FORCE: "1" }),
    NO_PROXY: inherited.NO_PROXY,
    no_proxy: inherited.no_proxy,
    ...launcherVariables(driver, request, config, inherited, provider?.clouds.paths ?? []),
  };
  const { settings, ...options } = driver.bare
    ? bareOptions(driver, request)
    : trialOptions(project, request, Boolean(scriptedUrl));
  return {
    ...options,
    model,
    cwd: folders.root,
    env: {
      ...inherited,
      ...folders.shellEnvironment,
      ...fixed,
      ...(cloudHome && { HOME: cloudHome }),
      CLAUDE_CONFIG_DIR: config,
    },
    // These outrank the workspace's own.
    settings: {
      // Its memory would be empty in each trial, and its path would make each trial's prompt differ.
      autoMemoryEnabled: false,
      // A command or a skill may name another model.
      ...(!keepsModels && { availableModels: [model] }),
      ...settings,
      ...provider?.settings,
      env: { ...objectOf(settings?.env), ...objectOf(provider?.settings.env), ...fixed },
    },
    // On the command line, other users of the machine could read them.
    settingsDelivery: "initialize",
  };
}

function trialOptions(
  project: RuntimeSettings,
  request: ConversationRequest,
  scripted: boolean,
): Partial<QueryOptions> {
  const { folders, layout, script, agent } = request;
  const above = ["", ...foldersOf(folders.folder), folders.folder];
  const excluded = above.flatMap((folder) => INSTRUCTIONS_ABOVE.map((name) => `${escapePath(folder)}/${name}`));
  const leftOut = request.surroundings?.leftOutServers ?? [];
  const faked = Object.entries(request.surroundings?.fakedServers ?? {});
  const localHooks = [...settingsIn(layout, project), ...pluginHookFilesIn(layout).map((path) => jsonAt(layout, path))]
    .flatMap(hooksIn)
    .filter((hook) => !isRemote(hook));
  const mode = permissionSetting(layout, project, "defaultMode").at(-1);
  const searches = scripted && (scriptUses(script, "glob") || scriptUses(script, "grep"));
  return {
    ...instructionsOf(layout, project, agent),
    settingSources: ["user", "project"],
    plugins: pluginsIn(layout).map(({ folder }) => ({ type: "local", path: join(folders.root, folder) })),
    mcpServers: Object.fromEntries(faked.map(([name, url]) => [name, { type: "http", url }])),
    disallowedTools: OFF_IN_TRIALS,
    permissionMode: KEPT_MODES.find((kept) => kept === mode) ?? "default",
    // It offers its search tools only when they are asked for.
    extraArgs: searches ? { allowedTools: "Glob,Grep" } : {},
    settings: {
      // It looks for .mcp.json in every folder above, too.
      allowedMcpServers: Object.entries(
        mcpServersIn(layout, project, { workspace: folders.root, config: configFolderOf(folders) }),
      )
        .filter(([name]) => !leftOut.includes(name))
        .map(([, server]) => allowing(objectOf(server)))
        .concat(faked.map(([, url]) => allowing({ url }))),
      ...withShellHooks(withoutLeftOut(project.settings, request.isLeftOut)),
      // One that is allowed may have the same command.
      disabledMcpjsonServers: [...leftOut, ...listOf(project.settings.disabledMcpjsonServers)],
      ...(scripted && { allowedHttpHookUrls: localHooks.flatMap(({ url }) => textOf(url) ?? []) }),
      claudeMdExcludes: [...excluded, ...listOf(project.settings.claudeMdExcludes)],
    },
  };
}

/** For the grader: no tools, no set-up, and of the settings only those that lead to a provider. */
function bareOptions({ prompt, project }: DriverOptions, request: ConversationRequest): Partial<QueryOptions> {
  return {
    systemPrompt: request.instructions ?? "",
    tools: [],
    settingSources: ["user"],
    strictMcpConfig: true,
    // Its text is data: a slash or an @ in it must not run a command or attach a file.
    verbatimPrompts: true,
    settings: settingsIn(prompt, project).map(providerPart).reduce(mergeDeeply),
  };
}

/** One of Claude Code's own agents is started as such. One of the agent folder is added to its usual prompt. */
function instructionsOf(
  layout: Layout,
  project: RuntimeSettings,
  agent?: Agent,
): Pick<QueryOptions, "systemPrompt" | "agent" | "agents"> {
  const textOfAgent = ({ path = "" }: Agent): string => textAt(layout, path) ?? "";
  const ofFolder = listAgents(layout);
  const own = new Set(agentFilesIn(layout, project).map(({ name }) => name));
  const subAgents = ofFolder
    .filter((each) => !own.has(each.name) && settingOf(textOfAgent(each), "mode") !== "primary")
    .map((each) => {
      const description = textOf(settingOf(textOfAgent(each), "description")) ?? each.name;
      return [each.name, { description, prompt: promptOf(textOfAgent(each)) || description }];
    });
  const appended = ofFolder.find(({ path }) => path === agent?.path);
  return {
    systemPrompt: { type: "preset", preset: "claude_code", append: appended && promptOf(textOfAgent(appended)) },
    agent: appended ? undefined : agent?.name,
    agents: Object.fromEntries(subAgents),
  };
}
