import { commandsOf } from "../shell/commands.ts";
import { isGitWork, isIncidental, isProbe } from "../shell/programs.ts";
import type { Action } from "../timeline/outline.ts";
import type { Match } from "./matcher.ts";

/** Whether a shell command failed, by its exit code. A probe's "no" is not a failure. */
export function commandFailed({ call, line, operations }: Action): Match {
  if (call.status === "refused") return false;
  // What could not be decoded may have run any command.
  if (call.undecoded && call.exitCode === undefined) return call.undecoded;
  if (call.tool !== "bash") return false;
  const deciding = commandsOf(line?.success).filter((command) => !isIncidental(command));
  const probes = deciding.filter(isProbe);
  const doers = operations.flatMap(({ command, opaque }) =>
    command && (opaque || isGitWork(command)) && !isProbe(command) ? [command] : [],
  );
  const hidden = doers.find((command) => !deciding.includes(command));

  if (call.status === "unknown")
    return (doers.length > 0 || probes.length < deciding.length) && "the record does not show its exit code";
  if (call.status === "failed") {
    if (probes.length === 0) return true;
    if (probes.length < deciding.length) return `its exit code may be only ${probes[0]?.program}'s answer`;
  }
  return hidden !== undefined && `the exit code of "${hidden.spellings[0]}" is hidden by the rest of the command`;
}
