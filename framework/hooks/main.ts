// `agent-conduct/intent-hook`: the host for hooks, as a command. It starts for every call, so the build bundles it.

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../base/input/problem.ts";
import { projectRootFrom } from "../intent/local-state.ts";
import { isKnownTool } from "../record/tools.ts";
import { type CommandAdapter, eventKind, hookOutput, readEvent } from "../runtimes/hooks/command.ts";
import type { HookAnswer, HookEvent } from "../runtimes/hooks/events.ts";
import { NO_INTENTS_FLAG, readFlags } from "../runtimes/hooks/flags.ts";
import { decoded, type Json } from "../runtimes/transcripts/json.ts";
import { guardIsOff } from "./guard/faults.ts";
import { answerToFault, createHost } from "./host.ts";

/** From start.ts, which then keeps the compiled code that such a run needs. */
declare function noteKindOfRun(kind: string): void;

const HOOK = { title: "Conduct's hook", blocksOnFault: true };
/** A hook that exits with this blocks the call. */
const BLOCKING_EXIT = 2;
const LONGEST_COMPILE = 20_000;
/** Without the gatekeeper, no fault may block a call. */
const isOnlyGuard = process.argv.includes(NO_INTENTS_FLAG);

async function main(): Promise<void> {
  const root = projectRootFrom(process.cwd());
  if (process.argv.at(-1) === "serve") return (await import("./gatekeeper/server.ts")).serve(root);
  const input = decoded(readFileSync(0, "utf8"));
  if (typeof input?.hook_event_name !== "string") throw new Error("its input is not a hook's event");
  const kind = eventKind(input);
  const answer =
    kind &&
    (await answerTo(input, kind, root).catch((error: unknown) =>
      isOnlyGuard ? guardIsOff(String(input.session_id), messageOf(error)) : answerToFault(HOOK, kind, error),
    ));
  writeFileSync(1, JSON.stringify(hookOutput(input.hook_event_name, answer ?? {})));
}

async function answerTo(input: Json, kind: HookEvent["kind"], root: string): Promise<HookAnswer> {
  const { runtime, options, model, guard, withoutIntents } = readFlags();
  const event = readEvent(input, kind, await loadAdapter(runtime));
  const guarding = guard ? { startedIn: process.cwd(), compileRules } : undefined;
  const hear = createHost({ source: { runtime }, root, options, withoutIntents, guard: guarding });
  let didRead = false;
  const readSession: HookEvent["readSession"] = async () => {
    didRead = true;
    return event.readSession?.();
  };
  const answer = await hear({ ...event, model: model ?? event.model, readSession });
  const tool = event.call && isKnownTool(event.call.tool) && event.call.tool;
  noteKindOfRun([runtime, kind, tool, guard, withoutIntents, didRead, Boolean(answer.refusal)].join(" "));
  return answer;
}

async function compileRules(root: string): Promise<void> {
  const program = join(__dirname, "guard/compile-process.js");
  const { status, stderr, error } = spawnSync(process.execPath, [program, root], {
    stdio: ["ignore", "ignore", "pipe"],
    timeout: LONGEST_COMPILE,
  });
  if (status !== 0)
    throw new Error(`its rules could not be loaded: ${error?.message ?? /^\w*Error.*/m.exec(String(stderr))?.[0]}`);
}

/** The bundle holds every file that fits this path, and loads only the one. The list of runtimes would load them all. */
async function loadAdapter(runtime: string): Promise<CommandAdapter> {
  try {
    const { commandAdapter } = await import(`../runtimes/${runtime}/hook-adapter.ts`);
    if (commandAdapter) return commandAdapter;
  } catch {
    // There is no such runtime.
  }
  throw new Error(`its first word must name the runtime that starts it, and "${runtime}" does not`);
}

main().catch((error: unknown) => {
  process.stderr.write(`${HOOK.title} failed: ${messageOf(error)}\n`);
  process.exitCode = isOnlyGuard ? 1 : BLOCKING_EXIT;
});
