// Adds the guard to the hooks of Claude Code's or Codex's settings, and takes it out again, leaving all else as it is.
import { type LayoutEntry, textAt, textEntry } from "../../base/files/layout.ts";
import { editJsonc, insertInJsonc, parseJsonc, removeFromJsonc } from "../../base/input/jsonc.ts";
import { type Json, objectOf, objectsOf } from "../transcripts/json.ts";
import { GUARD_FLAG, NO_INTENTS_FLAG } from "./flags.ts";

/** The guard needs no hook after a call, since it reads results from the transcript. */
export const GUARD_EVENTS = ["PreToolUse", "Stop"];
export const EVERY_TOOL = ".*";
export const ENTRY = "agent-conduct/intent-hook";

interface OwnHook {
  /** The path of its group in the settings. */
  group: (string | number)[];
  index: number;
  command: string;
}

/** `command` starts the guard on its own. Where the gatekeeper's hook is there, that gains a flag instead. */
export function withGuard(text: string, file: string, command: string): string {
  return GUARD_EVENTS.reduce((sum, event) => {
    const own = ownHookIn(sum, file, event);
    const hooks = [{ type: "command", command }];
    if (!own)
      return insertInJsonc(sum, ["hooks", event, -1], event === "Stop" ? { hooks } : { matcher: EVERY_TOOL, hooks });
    return hasFlag(own, GUARD_FLAG) ? sum : changed(sum, own, `${own.command} ${GUARD_FLAG}`, EVERY_TOOL);
  }, text);
}

/** `matcher` is the gatekeeper's, for a hook that the two share. */
export function withoutGuard(text: string, file: string, matcher: string): string {
  return GUARD_EVENTS.toReversed().reduce((sum, event) => {
    const own = ownHookIn(sum, file, event);
    if (!own || !hasFlag(own, GUARD_FLAG)) return sum;
    if (!hasFlag(own, NO_INTENTS_FLAG)) return changed(sum, own, own.command.replace(` ${GUARD_FLAG}`, ""), matcher);
    const isAlone = objectsOf(groupsIn(sum, file, event)[Number(own.group[2])]?.hooks).length === 1;
    return removeFromJsonc(sum, isAlone ? own.group : [...own.group, "hooks", own.index]);
  }, text);
}

/** Gives a settings file of a workspace the text that it had before the guard was added. */
export function restoreIn(layout: Map<string, LayoutEntry>, file: string, restore: (text: string) => string): void {
  const text = textAt(layout, file) ?? "";
  const restored = text.includes("guard") ? restore(text) : text;
  if (restored === text) return;
  // OpenCode writes `$schema` into a file that lacks it.
  const isEmpty = Object.keys(parseJsonc(restored, file)).every((key) => key === "$schema");
  if (isEmpty) layout.delete(file);
  else layout.set(file, textEntry(restored, layout.get(file)?.origin));
}

function changed(text: string, { group, index }: OwnHook, command: string, matcher: string): string {
  const commanded = editJsonc(text, [...group, "hooks", index, "command"], command);
  return editJsonc(commanded, [...group, "matcher"], matcher);
}

function ownHookIn(text: string, file: string, event: string): OwnHook | undefined {
  const all = groupsIn(text, file, event).flatMap(({ hooks }, place) =>
    objectsOf(hooks).map(({ command }, index) => ({ group: ["hooks", event, place], index, command: String(command) })),
  );
  return all.find(({ command }) => command.includes(ENTRY));
}

function groupsIn(text: string, file: string, event: string): Json[] {
  return objectsOf(objectOf(parseJsonc(text, file).hooks)[event]);
}

function hasFlag({ command }: OwnHook, flag: string): boolean {
  return command.split(" ").includes(flag);
}
