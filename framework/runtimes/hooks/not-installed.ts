// A fresh clone has the settings that start the gatekeeper, but not the package. The settings themselves must then let
// the session start, refuse changes, say why, and let the install through. So they carry these scripts, for `node --eval`.
import { hookOutput } from "./command.ts";

export const INSTALL_COMMAND = /^(yarn|(npm|pnpm|yarn|bun) (ci|i|install))( --[\w=-]+)*$/;
export const NOT_INSTALLED =
  "Nothing may change until agent-conduct is installed. Run npm ci, or the install command of pnpm, yarn or bun, on its own. Then ask the user to restart this session.";

/** Where `init --guard` links to Conduct, in a repository that does not have the package. */
export const LINKED_PACKAGE = ".conduct/node_modules/agent-conduct";
export const GUARD_NOT_INSTALLED =
  "The guard is off, since agent-conduct is not installed here. Install the packages of this project, or run conduct init --guard.";

/** `matcher` names the tools that can change files. A hook that is shared with the guard hears of the others too. */
export function refuseAllButInstall(matcher: string): string {
  return [
    "const { tool_name = `Bash`, tool_input } = JSON.parse(fs.readFileSync(0));",
    `if (/${matcher}/.test(tool_name) && !${INSTALL_COMMAND}.test(tool_input?.command))`,
    `console.log(\`${JSON.stringify(hookOutput("PreToolUse", { refusal: NOT_INSTALLED }))}\`)`,
  ].join(" ");
}

/** The guard on its own refuses nothing, and tells the user once a session. */
export const TELL_ONCE = [
  "const mark = os.tmpdir() + `/conduct-guard-off-` + encodeURIComponent(JSON.parse(fs.readFileSync(0)).session_id);",
  `if (!fs.existsSync(mark)) console.log(JSON.stringify({ systemMessage: \`${GUARD_NOT_INSTALLED}\` }));`,
  "fs.writeFile(mark, ``, { flag: `wx` }, () => {})",
].join(" ");

/** Codex does not start while a required server is down, and waits only a second for one that is not required. */
export const SERVE_NO_TOOLS = [
  "readline.createInterface(process.stdin).on(`line`, (line) => {",
  "const { id, method, params } = JSON.parse(line);",
  "const hello = { protocolVersion: params?.protocolVersion, capabilities: {}, serverInfo: { name: `none`, version: `1` } };",
  "const result = method == `initialize` ? hello : method == `tools/list` && { tools: [] };",
  "const answer = result ? { result } : { error: { code: -32601, message: `Not installed` } };",
  "if (id != null) console.log(JSON.stringify({ jsonrpc: `2.0`, id, ...answer })) })",
].join(" ");
