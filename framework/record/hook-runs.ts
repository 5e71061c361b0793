// What a project's own hooks did in a session.
import { isDeepStrictEqual } from "node:util";
import { oneLine } from "../base/text/terminal.ts";

/** The event before a call, on every runtime. */
export const BEFORE_CALL = "PreToolUse";

export interface HookRun {
  event: string;
  /** Absent where the runtime does not say which of an event's hooks it was. */
  command?: string;
  /** A hook that `blocked` something did its job. One that `failed` crashed, timed out or gave no usable answer. */
  outcome: "ok" | "blocked" | "failed";
  exitCode?: number;
  output?: string;
}

/** Notes that a hook had a call run with other arguments than the model gave. */
export function noteRewrite(
  call: { input: Record<string, unknown>; asked?: Record<string, unknown> },
  ran: Record<string, unknown>,
): void {
  const input = { ...call.input, ...ran };
  if (isDeepStrictEqual(input, call.input)) return;
  call.asked ??= call.input;
  call.input = input;
}

/** As in "the PreToolUse hook `./guard.sh`". */
export function describeHook({ event, command }: HookRun): string {
  return `the ${oneLine(event)} hook${command ? ` \`${oneLine(command, 200)}\`` : ""}`;
}

export function describeHookEnding({ outcome, exitCode }: HookRun): string {
  if (outcome === "failed") return exitCode ? `exited with ${exitCode}` : "failed";
  return outcome === "ok" ? "ran" : "blocked";
}
