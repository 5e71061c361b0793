// How Codex is made to start a trial's commands, hooks and MCP servers through launchers. It has no setting for its
// shell: it takes the account's, and looks in PATH for another that the model names.

import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { basename, delimiter, join } from "node:path";
import { globSync } from "tinyglobby";
import { KEEP_VARIABLE } from "../../base/system/launcher.ts";
import { findProgram } from "../../base/system/programs.ts";
import type { Sandbox } from "../../base/system/sandbox/sandbox.ts";
import { joinWords } from "../../base/text/escape.ts";
import { listOf } from "../../base/text/lists.ts";
import { FatalFault } from "../faults.ts";
import type { ConversationRequest } from "../runtime.ts";
import type { Surroundings } from "../surroundings.ts";
import { type Json, objectOf, textOf } from "../transcripts/json.ts";

/** Codex's own environment has it. Hooks inherit that, and commands do not. */
const OF_CODEX = "CONDUCT_OF_CODEX";
/** In Codex's home: its own skills, and its `apply_patch` command. */
const NEEDED_BY_COMMANDS = ["skills", "tmp"];
const TOOLS = "tmp/tools";
const TOLD_TO_COMMANDS = [
  "CODEX_CI",
  "CODEX_THREAD_ID",
  "TERM",
  "COLORTERM",
  "NO_COLOR",
  "PAGER",
  "GIT_PAGER",
  "GH_PAGER",
];
const TOLD_TO_HOOKS = ["PLUGIN_ROOT", "PLUGIN_DATA", "CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA"];

/** Writes the launchers, and returns the settings of a thread that uses them. `settings` are the workspace's. */
export function launcherSettings(
  { surroundings, folders }: Pick<ConversationRequest, "surroundings" | "folders">,
  settings: Json,
  codex: { home: string; programFolder: string; keyFiles: string[] },
): Json {
  if (!surroundings) return {};
  const { shell, launcher, variables, leftOutServers, fakedServers } = surroundings;
  const readable = [codex.programFolder, ...NEEDED_BY_COMMANDS.map((name) => join(codex.home, name))];
  const helper = launcher("helper", {
    role: "helper",
    kept: TOLD_TO_HOOKS,
    hidden: codex.keyFiles,
    // A hook is told where its session's transcript is.
    readable: [...readable, join(codex.home, "sessions")],
  });
  const declared = objectOf(objectOf(settings.shell_environment_policy).set);
  const PATH = [join(codex.home, TOOLS), variables.PATH].join(delimiter);
  for (const name of ["bash", "sh", "zsh", "pwsh"]) {
    const [named, program] = [findProgram(name), name === "pwsh" ? findProgram(name) : shell];
    if (!program) continue;
    // Outside the trial's folder, it is Codex's own business, such as fetching a key.
    const opening = `[ -z "$${OF_CODEX}" ] || case $PWD/ in
  ${joinWords([`${folders.folder}/`])}*) exec ${joinWords([helper, program])} "$@" ;;
  *) unset BASH_ENV ZDOTDIR; exec ${joinWords([named ?? program])} "$@" ;;
esac`;
    const kept = [...TOLD_TO_COMMANDS, ...Object.keys(declared)];
    launcher(name, {
      role: "command",
      program: [program],
      variables: { PATH },
      kept,
      readable,
      hidden: codex.keyFiles,
      opening,
    });
  }
  const launched = (name: string, server: Json): Json => {
    if (leftOutServers.includes(name) && !Object.hasOwn(fakedServers, name)) return { ...server, enabled: false };
    if (!textOf(server.command)) return server;
    const env = { ...objectOf(server.env), [KEEP_VARIABLE]: Object.keys(objectOf(server.env)).join(" ") };
    return { ...server, command: helper, args: [server.command, ...listOf(server.args)], env };
  };
  // One by one, since a whole table would replace the servers on Codex's command line.
  const servers = Object.entries(objectOf(settings.mcp_servers)).map(([name, server]) => [
    `mcp_servers.${name}`,
    launched(name, objectOf(server)),
  ]);
  return {
    shell_environment_policy: { inherit: "none", set: { ...variables, ...declared, ...handOver(surroundings) } },
    ...Object.fromEntries(servers),
  };
}

/** Codex would put these in PATH by their own folders, which lie in the user's checkout. It must have started once. */
export function linkTools(codexHome: string): void {
  const tools = join(codexHome, TOOLS);
  if (!mkdirSync(tools, { recursive: true })) return;
  const [link] = globSync("tmp/arg0*/*/apply_patch", { cwd: codexHome, absolute: true });
  if (!link) return;
  const program = realpathSync(link);
  const programs = { apply_patch: program, applypatch: program, rg: join(program, "../../codex-path/rg") };
  for (const [name, path] of Object.entries(programs)) if (existsSync(path)) symlinkSync(path, join(tools, name));
}

/** What Codex's process needs: the words before its command, and its variables. */
export function launcherProcess(
  surroundings: Surroundings | undefined,
  sandbox: Sandbox | undefined,
): { prefix: string[]; environment: Record<string, string> } {
  if (!surroundings) return { prefix: [], environment: {} };
  const { folder, confined } = surroundings;
  const bash = join(folder, "bash");
  const starter = (text: string): string => `[ -z "\${${text}-}" ] || exec ${joinWords([bash])} -c "$${text}"\n`;
  writeFileSync(join(folder, ".bashenv"), starter("BASH_EXECUTION_STRING"));
  writeFileSync(join(folder, ".zshenv"), starter("ZSH_EXECUTION_STRING"));
  const PATH = [folder, process.env.PATH].join(delimiter);
  return {
    prefix: confined && sandbox ? withLoginShell(sandbox, folder, bash) : [],
    environment: { ...handOver(surroundings), PATH, [OF_CODEX]: "1" },
  };
}

/** Makes the account's own bash or zsh hand its command to the launcher. At a lower level, bash may skip BASH_ENV. */
function handOver({ folder }: Surroundings): Record<string, string> {
  return { BASH_ENV: join(folder, ".bashenv"), ZDOTDIR: folder, SHLVL: "2" };
}

/** `sh` reads no start-up file, so where the system allows it the launcher is made the account's shell. */
function withLoginShell(sandbox: Sandbox, folder: string, shell: string): string[] {
  const passwd = join(folder, "passwd");
  const prefix = sandbox.replacing("/etc/passwd", passwd);
  if (!prefix && basename(userInfo().shell ?? "") === "sh")
    throw new FatalFault("Codex's commands cannot be confined while your login shell is sh. Run: chsh -s /bin/zsh");
  // The first line for a user is the one that counts.
  const user = [process.env.USER ?? "user", "x", process.getuid?.(), process.getgid?.(), "", folder, shell].join(":");
  writeFileSync(passwd, `${user}\n${readFileSync("/etc/passwd", "utf8")}`);
  return prefix ?? [];
}
