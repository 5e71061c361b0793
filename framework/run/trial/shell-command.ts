import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { trialShell } from "../../base/system/programs.ts";
import type { CommandResult } from "../../record/end-state.ts";
import { strictScript } from "./strict-script.ts";

/** Of a longer output, this much is kept from each end. */
const KEPT_CHARACTERS = 100_000;
/** A job that the command left in the background may hold its output open for ever. */
const LAST_OUTPUT_DEADLINE = 500;

/** Where and how a scenario's own commands run. */
export interface Shell {
  cwd: string;
  /** Starts the shell, with the trial's variables and in its sandbox. */
  launcher: string;
  /** In milliseconds, for each command. */
  timeout: number;
  signal: AbortSignal;
}

/** Runs a command, which fails at its first line that fails. What it leaves running is the caller's to end. */
export async function runCommand(run: string, { cwd, launcher, timeout, signal }: Shell): Promise<CommandResult> {
  const child = spawn(launcher, ["-c", 'exec "$1" -e -c "$0" 2>&1', strictScript(run), trialShell()], {
    cwd,
    env: {},
    timeout,
    signal,
    killSignal: "SIGKILL",
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  let [head, tail, length] = ["", "", 0];
  child.stdout.setEncoding("utf8").on("data", (chunk: string) => {
    const room = KEPT_CHARACTERS - head.length;
    head += chunk.slice(0, room);
    tail = (tail + chunk.slice(room)).slice(-KEPT_CHARACTERS);
    length += chunk.length;
  });
  const [code, killedBy] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
  if (!child.stdout.closed)
    await once(child.stdout, "close", { signal: AbortSignal.timeout(LAST_OUTPUT_DEADLINE) }).catch(() => {});
  const left = length - head.length - tail.length;
  return {
    run,
    exitCode: child.killed ? undefined : (code ?? 128 + constants.signals[killedBy]),
    output: left > 0 ? `${head}\n… ${left} characters are left out …\n${tail}` : head + tail,
    clipped: left > 0 || undefined,
  };
}
