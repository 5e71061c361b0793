import { dirname, resolve } from "node:path";
import { jsonAt } from "../../base/input/jsonc.ts";
import { mergeDeeply } from "../../base/text/merge.ts";
import type { DriverOptions } from "../runtime.ts";
import { settingsFilesIn } from "./settings.ts";

const AGENT = "grader";

/** The options of a server that only answers in text: the project's providers, and one agent with no tools. */
export function bareOptions(options: DriverOptions): DriverOptions {
  const { project, prompt } = options;
  const providers = [
    ...settingsFilesIn(prompt, project).map((path) =>
      withAbsoluteFiles(jsonAt(prompt, path).provider, resolve(project.root, dirname(path))),
    ),
    withAbsoluteFiles(project.settings.provider, project.root),
  ];
  const settings = {
    provider: providers.reduce((merged, next) => mergeDeeply(merged, next)),
    // A plugin may be how a provider logs in.
    plugin: project.settings.plugin,
    default_agent: AGENT,
    // An agent's prompt takes the place of OpenCode's own. Each conversation's instructions follow it.
    agent: { [AGENT]: { mode: "primary", prompt: "Answer in text.", temperature: 0, permission: { "*": "deny" } } },
    compaction: { auto: false },
  };
  return { ...options, project: { ...project, settings }, prompt: new Map() };
}

/** The workspace is empty, so a key that is read from a file must be read from the project's. */
function withAbsoluteFiles(providers: unknown, folder: string): Record<string, unknown> {
  const absolute = (text: string): string =>
    text.replace(/\{file:([^~/}][^}]*)\}/g, (_, path: string) => `{file:${resolve(folder, path)}}`);
  return JSON.parse(
    JSON.stringify(providers ?? {}, (_, value) => (typeof value === "string" ? absolute(value) : value)),
  );
}
