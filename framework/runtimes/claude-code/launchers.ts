// How Claude Code is made to start a trial's commands, hooks and MCP servers through launchers.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { joinWords } from "../../base/text/escape.ts";
import type { ConversationRequest, DriverOptions } from "../runtime.ts";
import { objectOf } from "../transcripts/json.ts";
import { KEYS } from "./environment.ts";
import { programFolders } from "./installation.ts";
import { pluginsIn } from "./plugins.ts";
import { mcpServersIn, settingsIn } from "./settings.ts";

/** What Claude Code tells its commands, and then what it tells hooks and servers besides. */
const TOLD_TO_COMMANDS = [
  "CLAUDECODE",
  "CLAUDE_CODE_ENTRYPOINT",
  "CLAUDE_CODE_EXECPATH",
  "CLAUDE_CODE_SESSION_ID",
  "GIT_EDITOR",
];
const TOLD_TO_HELPERS = ["CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_ENV_FILE"];
/** Bash passes over its start-up file when its input is a socket, as it is here. Once read, that file unsets its name. */
const START_UP = '[ -z "$BASH_VERSION" ] || [ -z "$BASH_ENV" ] || . "$BASH_ENV"; unset BASH_ENV\n';

/** Writes the launchers, and returns the variables that name them. `inherited` is what Claude Code itself is given. */
export function launcherVariables(
  { project, secrets }: DriverOptions,
  { surroundings, layout, folders }: ConversationRequest,
  configFolder: string,
  inherited: NodeJS.ProcessEnv,
  keyFiles: string[],
): Record<string, string> {
  if (!surroundings) return {};
  const { shell, launcher, variables } = surroundings;
  const ofSettings = settingsIn(layout, project)
    .flatMap(({ env }) => Object.keys(objectOf(env)))
    .filter((name) => !KEYS.includes(name) && !secrets.variables.has(name));
  const ofServers = Object.values(mcpServersIn(layout, project)).flatMap((server) =>
    Object.entries(objectOf(objectOf(server).env)),
  );
  // Hooks and servers share a launcher. Were it to keep a name that the user has too, hooks would get the user's value.
  const isUsersToo = (name: string): boolean => name in inherited && !(name in variables);
  const written = ofServers.filter(([name, value]) => isUsersToo(name) && !String(value).includes("${"));
  const files = { readable: programFolders(project), hidden: keyFiles };
  const helper = launcher("helper", {
    role: "helper",
    program: [shell, "-c"],
    kept: [
      ...[...TOLD_TO_COMMANDS, ...TOLD_TO_HELPERS, ...ofSettings],
      ...ofServers.map(([name]) => name).filter((name) => !isUsersToo(name)),
    ],
    variables: Object.fromEntries(written.map(([name, value]) => [name, String(value)])),
    ...files,
  });
  const preamble = join(configFolder, "shell.sh");
  const PATH = [variables.PATH, ...pluginsIn(layout).map(({ folder }) => join(folders.root, folder, "bin"))].join(":");
  const path = ofSettings.includes("PATH") ? "" : `export PATH=${joinWords([PATH])}\n`;
  writeFileSync(preamble, path + START_UP);
  return {
    CLAUDE_ENV_FILE: preamble,
    CLAUDE_CODE_SHELL_PREFIX: helper,
    CLAUDE_CODE_SHELL: launcher("bash", {
      role: "command",
      program: [shell],
      kept: [...TOLD_TO_COMMANDS, ...ofSettings],
      // Claude Code puts the helpers' launcher before commands too, as in `bash -c "helper 'npm test'"`.
      opening: `for last; do :; done
case $last in ${helper}\\ * | \\'${helper}\\'\\ *) eval "set -- $last"; set -- -c "$2" ;; esac`.replaceAll(
        helper,
        joinWords([helper]),
      ),
      ...files,
    }),
  };
}
