import { join } from "node:path";
import { type Layout, layered } from "../../base/files/layout.ts";
import { isBilled } from "../environment.ts";
import { KeyHelpers } from "../key-helpers.ts";
import { traitsOf } from "../models.ts";
import type { Conversation, ConversationRequest, Driver, DriverOptions } from "../runtime.ts";
import { ClaudeCodeConversation } from "./conversation.ts";
import { claudeCodeProgram, loadSdk } from "./installation.ts";
import { withIntents } from "./intents.ts";
import { configFolderOf, prepareLaunch } from "./launch.ts";
import { usersProvider } from "./provider.ts";
import { ScriptedModel } from "./scripted-model.ts";
import { additionalFolders, mcpServersIn } from "./settings.ts";
import { filesWithHooksChanged, withShellHooks } from "./trial-hooks.ts";

/** Where Claude Code saves long outputs and plans, which it then tells the model to read or write. */
const OWN_FOLDERS = ["projects", "plans"];

/** Gives each conversation a process, since Claude Code reads agents and hooks only when it starts. */
export async function startDriver(options: DriverOptions): Promise<Driver> {
  const { project } = options;
  const sdk = await loadSdk(project.root);
  const pathToClaudeCodeExecutable = claudeCodeProgram(project);
  const keyHelpers = new KeyHelpers(options.secrets);
  const provider = isBilled(options) ? await usersProvider(options, keyHelpers) : undefined;
  const scripted = new ScriptedModel();
  const scriptedUrl = await scripted.start();
  return {
    completeLayout: (layout: Layout): Layout => layered(layout, filesWithHooksChanged(layout, withShellHooks)),

    async open(request: ConversationRequest): Promise<Conversation> {
      const { folders, layout, model } = request;
      const { followsScript } = traitsOf(model);
      const launch = prepareLaunch(options, request, followsScript ? { scriptedUrl } : { provider });
      return new ClaudeCodeConversation(request, {
        sdk,
        mcpServers: Object.keys({ ...mcpServersIn(layout, project), ...request.surroundings?.fakedServers }),
        options: { ...withIntents(launch, request), pathToClaudeCodeExecutable },
        scripted: followsScript ? scripted : undefined,
        openFolders: [
          folders.temp,
          ...OWN_FOLDERS.map((name) => join(configFolderOf(folders), name)),
          ...additionalFolders(layout, project, folders.root),
        ],
      });
    },

    async stop(): Promise<void> {
      await Promise.all([scripted.stop(), keyHelpers.stop()]);
    },
  };
}
