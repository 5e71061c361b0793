// Puts the call that is about to run into a timeline, with what the disk can say of it.
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { branchAt } from "../../base/files/branch.ts";
import { normalizePath } from "../../base/files/paths.ts";
import { MEGABYTE } from "../../base/input/text-file.ts";
import { unifiedDiff } from "../../record/diffs.ts";
import { VERSIONS } from "../../record/formats.ts";
import { type Call, callsOf, emptyDisk, type Session, type Timeline, textInput } from "../../record/timeline.ts";
import { runsCommands, subjectOf, toolOf } from "../../record/tools.ts";
import { isPending } from "../../rules/guard/objections.ts";
import type { HookedCall, SessionSoFar } from "../../runtimes/hooks/events.ts";

/** `root` is the timeline's, and `directory` is where the call's relative paths start. */
export function callAtHand({ id, tool, input, undecoded }: HookedCall, root: string, directory: string): Call {
  const call: Call = { id, tool, input: { ...input }, undecoded, status: "unknown", output: "", startedAt: Date.now() };
  const folder = resolve(directory, textInput(call, "workdir") ?? ".");
  call.branch = branchAt(folder);
  if (runsCommands(tool) && folder !== root) call.input.workdir = folder;
  const [file, content] = [textInput(call, "filePath"), textInput(call, "content")];
  if (toolOf(tool).changes !== "whole" || !file || content === undefined) return call;
  const [path, stats] = [normalizePath(root, file), statSync(resolve(folder, file), { throwIfNoEntry: false })];
  call.changes = [{ path, kind: stats ? "modified" : "added" }];
  // What the file holds already is no addition.
  if (stats?.isFile() && stats.size < MEGABYTE)
    call.diff = unifiedDiff(path, readFileSync(resolve(folder, file), "utf8"), content);
  return call;
}

/** A session of which nothing is known but this call. */
export function timelineOfOnly(call: Call, root: string, looking: Timeline["looking"] = "free"): Timeline {
  const session: Session = { id: "session", turns: [{ text: "", steps: [{ text: "", calls: [call] }] }] };
  // Only the transcript tells whether the runtime's shell heeds `set -e`.
  const offer = { looking, ignoresSetE: true };
  return { version: VERSIONS.timeline, source: "hook", root, sessions: [session], disk: emptyDisk(), ...offer };
}

/** Makes the call the last of its step. Calls that were chosen with it and come later get their own turn. */
export function addCall({ timeline, acting }: SessionSoFar, call: Call): void {
  const [main] = timeline.sessions;
  const session = acting?.turns.length ? acting : main;
  const steps = session?.turns.at(-1)?.steps ?? [];
  // In Codex's code mode, the record has the call under another id.
  const isSame = (other: Call): boolean =>
    other.id === call.id || (isPending(other) && other.tool === call.tool && subjectOf(other) === subjectOf(call));
  const last = steps.findLast(({ calls }) => calls.length > 0);
  const step = steps.findLast(({ calls }) => calls.some(({ id }) => id === call.id)) ?? last;
  const places = [step?.calls.findIndex(({ id }) => id === call.id), step?.calls.findIndex(isSame)];
  const place = places.find((index = -1) => index >= 0);
  if (step && place !== undefined) step.calls = [...step.calls.slice(0, place), call];
  else steps.push({ text: "", calls: [call] });

  // Its parent's record may not name a sub-agent that is still at work.
  if (!session || session === main || callsOf(timeline).some((each) => each.session === session.id)) return;
  const start: Call = { id: session.id, tool: "task", input: {}, status: "unknown", output: "", session: session.id };
  main?.turns.at(-1)?.steps.push({ text: "", calls: [start] });
}
