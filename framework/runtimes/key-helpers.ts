// A command that fetches a key needs the user's home, keychain and variables, which a trial's runtime lacks. So the
// harness runs it, and the runtime is given a command that asks the harness.
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { promisify } from "node:util";
import { type LoopbackServer, serveLoopback } from "../base/system/loopback.ts";
import type { Secrets } from "../base/system/secrets.ts";
import { decoded } from "./transcripts/json.ts";

const TOKEN_VARIABLE = "CONDUCT_KEY_HELPER_TOKEN";
const ASK = `const [url, helper] = process.argv.slice(1);
const body = JSON.stringify({ helper, token: process.env.${TOKEN_VARIABLE} });
fetch(url, { method: "POST", body }).then(async (response) => {
  process.exitCode = response.ok ? 0 : 1;
  process[response.ok ? "stdout" : "stderr"].write(await response.text());
});`;

export interface KeyHelper {
  words: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export class KeyHelpers {
  /** For the runtime's process. They stay empty until there is a helper. */
  readonly variables: Record<string, string> = {};
  readonly #token = randomBytes(24).toString("hex");
  readonly #helpers: KeyHelper[] = [];
  readonly #stopping = new AbortController();
  readonly #secrets: Secrets;
  #server?: Promise<LoopbackServer>;

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  /** Returns the words of a command that prints what this helper prints. */
  async relay(helper: KeyHelper): Promise<string[]> {
    const number = this.#helpers.push(helper) - 1;
    this.variables[TOKEN_VARIABLE] = this.#token;
    this.#secrets.addEnvironment(this.variables, undefined);
    this.#server ??= serveLoopback<{ helper: string; token: string }>(async ({ helper, token }, response) => {
      const asked = this.#helpers[Number(helper)];
      if (token !== this.#token || !asked) throw new Error("Not found");
      response.end(await this.#run(asked));
    });
    return [process.execPath, "--eval", ASK, (await this.#server).url, String(number)];
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await (await this.#server)?.close();
  }

  async #run({ words: [program = "", ...args], cwd, env }: KeyHelper): Promise<string> {
    const running = promisify(execFile)(program, args, { cwd, env, signal: this.#stopping.signal });
    running.child.stdin?.end();
    // The usual message quotes the command, which may hold a key.
    const { stdout } = await running.catch(({ code, stderr }) => {
      throw new Error(`The command that fetches the key failed (${code}). ${stderr ?? ""}`);
    });
    const fields = decoded(stdout);
    if (fields) this.#secrets.addSettings(fields);
    else this.#secrets.add(stdout);
    return stdout;
  }
}
