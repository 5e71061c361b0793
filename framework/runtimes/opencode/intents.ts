// The gatekeeper and the guard on OpenCode: the plugin, listed in its settings.
import { addToJsonc, insertInJsonc, parseJsonc } from "../../base/input/jsonc.ts";
import { listOf } from "../../base/text/lists.ts";
import { isChangingTool, TOOL_NAMES } from "../../record/tools.ts";
import { GUARD_NOT_INSTALLED, INSTALL_COMMAND, NOT_INSTALLED } from "../hooks/not-installed.ts";
import type { IntentSupport } from "../runtime.ts";
import { GUARD_PLUGIN, INSTALL_CHECK, isIntentPlugin, SETTINGS_FILES } from "./settings.ts";

export const intents: IntentSupport = {
  settings({ read, options, installedAt }) {
    const present = SETTINGS_FILES.filter((each) => read(each) !== undefined);
    const pluginsIn = (file: string): string[] =>
      listOf(parseJsonc(read(file) ?? "", file).plugin).map((entry) => String(listOf(entry)[0]));
    const listing = present.find((each) => pluginsIn(each).some(isIntentPlugin));
    const file = listing ?? present[0] ?? "opencode.json";
    // A plugin's path starts from the file that lists it.
    const pathTo = (path: string): string => (file.includes("/") ? `../${path}` : path.replace(/^(?!\.\.\/)/, "./"));
    const entries = [
      ...(listing ? [] : [[pathTo(installedAt), options]]),
      ...(pluginsIn(file).includes(pathTo(INSTALL_CHECK)) ? [] : [pathTo(INSTALL_CHECK)]),
    ];
    const text = entries.reduce((sum: string, entry) => addToJsonc(sum, ["plugin", -1], entry), read(file) ?? "");
    return [
      { file, text: entries.length > 0 ? text : undefined, adds: "the plugin" },
      { file: INSTALL_CHECK, text: read(INSTALL_CHECK) ? undefined : installCheck(installedAt), adds: "the check" },
    ];
  },
  guardSettings(read) {
    const present = SETTINGS_FILES.filter((each) => read(each) !== undefined);
    const listing = present.find((each) => String(parseJsonc(read(each) ?? "", each).plugin).includes(GUARD_PLUGIN));
    const file = listing ?? present[0] ?? "opencode.json";
    const entry = `${file.includes("/") ? ".." : "."}/${GUARD_PLUGIN}`;
    return [
      { file, text: listing ? undefined : insertInJsonc(read(file) ?? "", ["plugin", -1], entry), adds: "the guard" },
      { file: GUARD_PLUGIN, text: read(GUARD_PLUGIN) ? undefined : GUARD_LOADER, adds: "the guard" },
    ];
  },
};

const GUARD_LOADER = `// Starts Conduct's guard. OpenCode would skip a missing package in silence, so this file says when it is.
import { existsSync } from "node:fs";

function pluginAbove(folder) {
  const places = ["", ".conduct/"].map((own) => new URL(own + "node_modules/agent-conduct/dist/hooks/plugin.js", folder));
  const parent = new URL("..", folder);
  return places.find((place) => existsSync(place)) ?? (parent.href === folder.href ? undefined : pluginAbove(parent));
}

async function server(input) {
  try {
    return await (await import(pluginAbove(new URL(".", import.meta.url)).href)).guardServer(input);
  } catch {
    const told = new Set();
    const body = { message: "${GUARD_NOT_INSTALLED}", variant: "warning" };
    return {
      async "chat.message"({ sessionID }) {
        if (!told.has(sessionID)) input.client.tui.showToast({ body }).catch(() => {});
        told.add(sessionID);
      },
    };
  }
}

export default { id: "agent-conduct-guard", server };
`;

function installCheck(installedAt: string): string {
  return `// OpenCode skips a plugin that is not installed. This one then refuses every change but the install.
import { existsSync } from "node:fs";

async function refuse({ tool }, { args }) {
  if (!${JSON.stringify(TOOL_NAMES.filter(isChangingTool))}.includes(tool)) return;
  if (${INSTALL_COMMAND}.test(args.command)) return;
  throw new Error("${NOT_INSTALLED}");
}

async function server() {
  return existsSync(new URL("../${installedAt}", import.meta.url)) ? {} : { "tool.execute.before": refuse };
}

export default { id: "agent-conduct-install-check", server };
`;
}
