import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import { trialShell } from "../programs.ts";
import type { Mechanism, View } from "./cell.ts";
import { LOOPBACK } from "./hosts.ts";

const DEADLINE = 30_000;
/** The first write shows that the others were really tried. */
const TRIES = 'echo > "$1" || exit; exec 2> /dev/null; echo > "$2"; (: <> "/dev/tcp/$3/$4") && echo connected; exit 0';

/** Throws unless a confined command can write in its own folder, and can neither write outside nor connect. */
export async function prove(mechanism: Mechanism, folder: string, viewOf: (writable: string) => View): Promise<void> {
  const own = join(folder, "proof");
  const [inside, outside] = [join(own, "written"), join(folder, "written")];
  const shell = trialShell();
  if (!shell.endsWith("bash")) throw new Error("bash is not installed");
  mkdirSync(own);
  const cell = await mechanism.cell({ network: [] });
  const listener = createServer((socket) => socket.destroy());
  try {
    await once(listener.listen(0, LOOPBACK), "listening");
    const tries = [
      shell,
      "-c",
      TRIES,
      "proof",
      inside,
      outside,
      LOOPBACK,
      `${(listener.address() as AddressInfo).port}`,
    ];
    const confined = ["-c", `exec ${cell.confinement("command", viewOf(own))} "$@"`, "proof", ...tries];
    const { stdout } = await promisify(execFile)("/bin/sh", confined, { cwd: own, env: {}, timeout: DEADLINE }).catch(
      ({ stderr }: { stderr?: string }) => Promise.reject(new Error(stderr?.trim() || "a confined command failed")),
    );
    if (!existsSync(inside)) throw new Error("a confined command could not write in its own folder");
    if (existsSync(outside)) throw new Error("a confined command wrote outside its folder");
    if (stdout.includes("connected")) throw new Error("a confined command made a connection");
  } finally {
    listener.close();
    cell.close();
  }
}
