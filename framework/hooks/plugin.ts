// `agent-conduct/server`: the host for hooks, as an OpenCode plugin.
import { InputError, messageOf } from "../base/input/problem.ts";
import { Reporter } from "../base/input/reporter.ts";
import { checkSchema } from "../base/input/schema-check.ts";
import { projectRootFrom } from "../intent/local-state.ts";
import { type IntentOptions, intentOptionsSchema } from "../intent/options.ts";
import { eventHooks, hookSource, intentTools, type PluginInput } from "../runtimes/opencode/hook-adapter.ts";
import { createHost } from "./host.ts";

export type { PluginInput };

async function server(input: PluginInput, given?: unknown): Promise<object> {
  const root = projectRootFrom(input.directory);
  const hear = createHost({ source: hookSource(input), root, options: readOptions(given) });
  return { ...eventHooks(input, hear), ...intentTools(root) };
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
