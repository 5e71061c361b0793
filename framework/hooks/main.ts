// `agent-conduct/intent-hook`: the host for hooks, as a command. It starts for every call, so the build bundles it.
import { readFileSync, writeFileSync } from "node:fs";
import { messageOf } from "../base/input/problem.ts";
import { projectRootFrom } from "../intent/local-state.ts";
import { type CommandAdapter, eventKind, hookOutput, readEvent } from "../runtimes/hooks/command.ts";
import type { HookAnswer, HookEvent } from "../runtimes/hooks/events.ts";
import { readFlags } from "../runtimes/hooks/flags.ts";
import { decoded, type Json } from "../runtimes/transcripts/json.ts";
import { answerToFault, createHost } from "./host.ts";

const HOOK = { title: "Conduct's hook", blocksOnFault: true };
/** A hook that exits with this blocks the call. */
const BLOCKING_EXIT = 2;

async function main(): Promise<void> {
  const root = projectRootFrom(process.cwd());
  if (process.argv.at(-1) === "serve") return (await import("./gatekeeper/server.ts")).serve(root);
  const input = decoded(readFileSync(0, "utf8"));
  if (typeof input?.hook_event_name !== "string") throw new Error("its input is not a hook's event");
  const kind = eventKind(input);
  const answer = kind && (await answerTo(input, kind, root).catch((error) => answerToFault(HOOK, kind, error)));
  writeFileSync(1, JSON.stringify(hookOutput(input.hook_event_name, answer ?? {})));
}

async function answerTo(input: Json, kind: HookEvent["kind"], root: string): Promise<HookAnswer> {
  const { runtime, options, model } = readFlags();
  const event = readEvent(input, kind, await loadAdapter(runtime));
  return createHost({ source: { runtime }, root, options })({ ...event, model: model ?? event.model });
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
  process.exitCode = BLOCKING_EXIT;
});
