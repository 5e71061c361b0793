// `agent-conduct/server`: the host for hooks, as an OpenCode plugin.

import { InputError, messageOf } from "../base/input/problem.ts";
import { Reporter } from "../base/input/reporter.ts";
import { checkSchema } from "../base/input/schema-check.ts";
import { projectRootFrom } from "../intent/local-state.ts";
import { type IntentOptions, intentOptionsSchema } from "../intent/options.ts";
import { eventHooks, hookSource, intentTools, type PluginInput } from "../runtimes/opencode/hook-adapter.ts";
import { createHost } from "./host.ts";
import type { HostSetting } from "./listener.ts";

export type { PluginInput };

/** OpenCode gives all plugins of a folder the same input, so the gatekeeper and the guard can share one host. */
const settings = new WeakMap<PluginInput, HostSetting>();

async function server(input: PluginInput, given?: unknown): Promise<object> {
  const hooks = joinHost(input, { options: readOptions(given), withoutIntents: false });
  return { ...hooks, ...intentTools(projectRootFrom(input.directory)) };
}

/** The plugin that `init --guard` writes calls this. `onTurnOver` is for trials. */
export async function guardServer(input: PluginInput, onTurnOver?: (session: string) => unknown): Promise<object> {
  const compileRules = async (root: string): Promise<void> => (await import("./guard/compile.ts")).compileRules(root);
  return joinHost(input, { guard: { startedIn: input.directory, compileRules } }, onTurnOver);
}

/** Only the first to join gets the functions that hear events. */
function joinHost(input: PluginInput, own: Partial<HostSetting>, onTurnOver?: (session: string) => unknown): object {
  const shared = settings.get(input);
  const root = projectRootFrom(input.directory);
  const setting = Object.assign(shared ?? { source: hookSource(input), root, options: {}, withoutIntents: true }, own);
  settings.set(input, setting);
  return shared ? {} : eventHooks(input, createHost(setting), onTurnOver);
}

/** OpenCode drops a plugin that throws while loading, in silence. So bad options stop each change, not the load. */
function readOptions(given: unknown): IntentOptions | Error {
  try {
    const report = new Reporter({ name: "the options of the agent-conduct plugin", lineOf: () => 0 });
    return checkSchema(given, intentOptionsSchema, report);
  } catch (error) {
    return new InputError(`${messageOf(error)}\nOpenCode must be restarted once its configuration is corrected.`);
  }
}

export default { id: "agent-conduct", server };
