// A fresh clone has the settings that start the gatekeeper, but not the package. The settings themselves must then let
// the session start, refuse changes, say why, and let the install through. So they carry these scripts, for `node --eval`.
import { hookOutput } from "./command.ts";

export const INSTALL_COMMAND = /^(yarn|(npm|pnpm|yarn|bun) (ci|i|install))( --[\w=-]+)*$/;
export const NOT_INSTALLED =
  "Nothing may change until agent-conduct is installed. Run npm ci, or the install command of pnpm, yarn or bun, on its own. Then ask the user to restart this session.";

export const REFUSE_ALL_BUT_INSTALL = [
  "const { command } = JSON.parse(fs.readFileSync(0)).tool_input ?? {};",
  `if (!${INSTALL_COMMAND}.test(command))`,
  `console.log(\`${JSON.stringify(hookOutput("PreToolUse", { refusal: NOT_INSTALLED }))}\`)`,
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
