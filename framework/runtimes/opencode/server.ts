import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { OpencodeClient } from "@opencode-ai/sdk/v2/client";
import { rgPath } from "@vscode/ripgrep";
import { writeFileAtomically } from "../../base/files/atomic-write.ts";
import { shippedFile } from "../../base/files/shipped.ts";
import { messageOf } from "../../base/input/problem.ts";
import { freePort } from "../../base/system/loopback.ts";
import { endProcessesOf, ownedBy } from "../../base/system/processes.ts";
import { removeTree } from "../../base/system/scratch.ts";
import { RuntimeFault } from "../faults.ts";
import { installedMarkers, opencodeBinary } from "./installation.ts";

const START_DEADLINE = 60_000;
const KEPT_OUTPUT = 2000;
const DISABLED = "MODELS_FETCH AUTOUPDATE LSP_DOWNLOAD DEFAULT_PLUGINS".split(" ");
const BASE_CONFIG = { share: "disabled", autoupdate: false, snapshot: false };

export interface ServerOptions {
  /** A new folder, which becomes the server's home. */
  home: string;
  config: Record<string, unknown>;
  environment: NodeJS.ProcessEnv;
  /** Words to put before the command, such as a sandbox's. */
  prefix?: string[];
  /** Default: the pinned dependency's binary. */
  command?: string;
}

/** One running `opencode serve`, with a password and a home of its own. */
export class OpenCodeServer {
  readonly password = randomBytes(24).toString("hex");
  readonly home: string;
  /** The one folder that OpenCode offers all its sessions for temporary work. */
  readonly sharedTemp: string;
  /** Aborts, with a RuntimeFault, when the process has ended. */
  readonly gone: AbortSignal;
  /** Resolves with its address once it listens. */
  readonly url: Promise<string>;
  readonly #child: Promise<ChildProcess>;
  readonly #ended: Promise<void>;
  #output = "";

  constructor({ home, config, environment, prefix = [], command: binary = opencodeBinary() }: ServerOptions) {
    this.home = home;
    this.sharedTemp = join(home, "tmp/opencode");
    mkdirSync(join(home, "tmp"), { recursive: true });
    for (const [path, text] of Object.entries(installedMarkers()))
      writeFileAtomically(join(home, ".config/opencode", path), text);
    // OpenCode loads the plugins of the home's settings before any other.
    const plugin = [pathToFileURL(shippedFile("dist/runtimes/opencode/first-plugin.js")).href];
    writeFileAtomically(join(home, ".config/opencode/opencode.json"), JSON.stringify({ plugin }));
    const env = {
      ...Object.fromEntries(DISABLED.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
      ...environment,
      ...ownedBy(home),
      HOME: home,
      TMPDIR: join(home, "tmp"),
      PATH: [dirname(rgPath), environment.PATH].join(delimiter),
      OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...BASE_CONFIG, ...config }),
      OPENCODE_SERVER_PASSWORD: this.password,
      OPENCODE_DB: ":memory:",
      OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER: "1",
    };
    // Left to itself it takes port 4096, which the user's own OpenCode wants, and on which a connection kept from the
    // server before it would be tried.
    this.#child = freePort().then((port) => {
      const [command = "", ...args] = [...prefix, binary, "serve", `--port=${port}`, "--hostname=127.0.0.1"];
      // In a process group of its own, so that Ctrl-C reaches the harness alone.
      return spawn(command, args, { cwd: home, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    });
    const ending = new AbortController();
    this.gone = ending.signal;
    this.#ended = this.#child
      .then((child) => once(child, "exit"))
      .then(([code, signal]) => `${signal ?? `exit code ${code}`}`, messageOf)
      .then((how) => ending.abort(new RuntimeFault(`OpenCode's server ended (${how}). ${this.#output}`.trim())));
    this.url = this.#child.then((child) => this.#listening(child));
    // A trial that fails before it asks for the address must not leave this rejection unhandled.
    this.url.catch(() => {});
  }

  get authorization(): string {
    return `Basic ${Buffer.from(`opencode:${this.password}`).toString("base64")}`;
  }

  async client(directory: string): Promise<OpencodeClient> {
    // Loaded here, while the server starts.
    const { createOpencodeClient } = await import("@opencode-ai/sdk/v2/client");
    return createOpencodeClient({ baseUrl: await this.url, directory, headers: { authorization: this.authorization } });
  }

  async stop(): Promise<void> {
    const child = await this.#child.catch(() => undefined);
    endProcessesOf(this.home);
    child?.kill("SIGKILL");
    await this.#ended;
    removeTree(this.home);
  }

  #listening(child: ChildProcess): Promise<string> {
    return new Promise((resolve, reject) => {
      const deadline = setTimeout(
        () => reject(new Error(`OpenCode did not start within ${START_DEADLINE / 1000} s: ${this.#output}`)),
        START_DEADLINE,
      );
      const read = (chunk: Buffer): void => {
        this.#output = (this.#output + chunk).slice(-KEPT_OUTPUT);
        const url = /listening on (http:\S+)\s/.exec(this.#output)?.[1];
        if (!url) return;
        this.#output = "";
        clearTimeout(deadline);
        resolve(url);
      };
      child.stdout?.on("data", read);
      child.stderr?.on("data", read);
      void this.#ended.then(() => {
        clearTimeout(deadline);
        reject(this.gone.reason);
      });
    });
  }
}
