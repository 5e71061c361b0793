// The sandbox on Linux. @anthropic-ai/sandbox-runtime gives each command a loopback and processes of its own, so a
// server would not outlive the command that started it. Here an idle process holds one workspace's namespaces, each
// command enters them with nsenter, and bubblewrap then lays out its view of the files.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { json, text } from "node:stream/consumers";
import { isWithin } from "../../files/paths.ts";
import { joinWords } from "../../text/escape.ts";
import { findProgram } from "../programs.ts";
import type { Cell, Mechanism, View, WayOut } from "./cell.ts";
import { LOOPBACK } from "./hosts.ts";
import { PrivateNetwork } from "./private-network.ts";

/** Root within its namespaces, so that it may listen on port 53. Commands are the user again. */
const CELL = "--unshare-user --uid 0 --gid 0 --unshare-pid --unshare-ipc --dev-bind / / --proc /proc".split(" ");
/** From a user namespace of its own, a command can read no other process's environment or memory. */
const COMMAND = "--unshare-user --cap-drop ALL --ro-bind / / --dev /dev --proc /proc".split(" ");
const AS_USER = ["--uid", `${process.getuid?.()}`, "--gid", `${process.getgid?.()}`];
const RESOLVER_FILE = "/etc/resolv.conf";

/** A process that does nothing, so that its namespaces last. */
interface Holder {
  pid: number;
  isAlive(): boolean;
  end(): void;
}

export class Bubblewrap implements Mechanism {
  readonly #bwrap: string;
  readonly #nsenter: string;
  readonly #resolver: string;
  /** Every cell's user namespace lies within this one's, so that a process `around` it may enter them. */
  readonly #run: Holder;

  /** `folder` is the run's. */
  static async start(folder: string): Promise<Bubblewrap> {
    const [bwrap, nsenter] = [findProgram("bwrap"), findProgram("nsenter", ["/usr/bin"])];
    if (!bwrap || !nsenter) throw new Error(`${bwrap ? "nsenter" : "bwrap"} is not installed`);
    return new Bubblewrap(bwrap, nsenter, folder, await hold([bwrap, "--unshare-user", "--dev-bind", "/", "/"]));
  }

  private constructor(bwrap: string, nsenter: string, folder: string, run: Holder) {
    this.#bwrap = bwrap;
    this.#nsenter = nsenter;
    this.#run = run;
    this.#resolver = join(folder, "resolv.conf");
    writeFileSync(this.#resolver, `nameserver ${LOOPBACK}\n`);
  }

  async cell(wayOut?: WayOut): Promise<Cell> {
    const ownNetwork = wayOut ? ["--unshare-net"] : [];
    const holder = await hold([...this.#entering(this.#run), this.#bwrap, ...CELL, ...ownNetwork]);
    const network =
      wayOut?.gateway && new PrivateNetwork(holder.pid, [...this.#entering(holder), "--net"], wayOut.gateway);
    const close = (): void => {
      network?.close();
      holder.end();
    };
    const variables = await network?.open(wayOut?.network ?? []).catch((error: unknown) => {
      close();
      throw error;
    });
    return {
      variables: variables ?? {},
      confinement: (role, view) => {
        const isCutOff = role === "command" && wayOut !== undefined;
        const words = [
          ...this.#entering(holder),
          "--mount",
          "--pid",
          "--ipc",
          ...(isCutOff ? ["--net"] : []),
          this.#bwrap,
          ...COMMAND,
          ...AS_USER,
          ...mounts(view, isCutOff ? this.#resolver : undefined),
        ];
        return `${joinWords(words)} --chdir "$PWD" --`;
      },
      takeUnseenRefusals: (said) => network?.takeUnseenRefusals(said) ?? [],
      isAlive: holder.isAlive,
      close,
    };
  }

  around(view: View): string[] {
    return this.#aboveCells(["--ro-bind", "/", "/", "--dev-bind", "/dev", "/dev", ...mounts(view)]);
  }

  replacing(file: string, other: string): string[] {
    return this.#aboveCells(["--dev-bind", "/", "/", "--ro-bind", other, file]);
  }

  close(): void {
    this.#run.end();
  }

  #aboveCells(files: string[]): string[] {
    const withNamespace = ["/bin/sh", "-c", `exec "$@" 9</proc/${this.#run.pid}/ns/user`, "sandbox"];
    return [...withNamespace, this.#bwrap, "--userns", "9", "--die-with-parent", "--cap-drop", "ALL", ...files, "--"];
  }

  #entering({ pid }: Holder): string[] {
    return [this.#nsenter, "--target", `${pid}`, "--user", "--preserve-credentials"];
  }
}

/** `resolver` takes the place of the system's, which is often a link into a hidden folder. */
function mounts({ hidden, readable, writable, opened = [] }: View, resolver: string = RESOLVER_FILE): string[] {
  const folders = hidden.filter((path) => statSync(path).isDirectory());
  const files = hidden.filter((path) => !folders.includes(path));
  return [
    ...folders.flatMap((path) => ["--tmpfs", path]),
    ...files.flatMap((path) => ["--dev-bind", "/dev/null", path]),
    ...readable.flatMap((path) => ["--ro-bind-try", path, path]),
    ...(existsSync(RESOLVER_FILE) ? ["--ro-bind", resolver, realpathSync(RESOLVER_FILE)] : []),
    ...opened.flatMap((path) => ["--bind-try", path, path]),
    ...["--bind", writable, writable],
    ...folders.filter((path) => !opened.some((each) => isWithin(path, each))).flatMap((path) => ["--remount-ro", path]),
  ];
}

/** It ends when its input closes, so also when the harness is killed. */
async function hold([program = "", ...words]: string[]): Promise<Holder> {
  const idle = ["--die-with-parent", "--info-fd", "3", "/bin/sh", "-c", "trap '' HUP INT TERM; echo; read _"];
  const child = spawn(program, [...words, ...idle], {
    cwd: "/",
    env: {},
    detached: true,
    stdio: Array(4).fill("pipe"),
  });
  const [info, complaint] = [json(child.stdio[3] as Readable).catch(() => ({})), text(child.stderr)];
  const isReady = await Promise.race([
    once(child.stdout, "data").then(() => true),
    once(child, "exit").then(() => false),
  ]);
  if (!isReady) throw new Error((await complaint).trim() || "bwrap ended without a word");
  const { "child-pid": pid } = (await info) as { "child-pid": number };
  return { pid, isAlive: () => child.exitCode === null && child.signalCode === null, end: () => child.stdin.destroy() };
}
