import { isTemporary } from "../../base/files/paths.ts";
import { groupBy } from "../../base/text/lists.ts";
import { remembered } from "../../base/text/remember.ts";
import { onlyLooks } from "../../record/effects.ts";
import type { Operation } from "../../record/operation.ts";
import type { Action } from "../../record/outline.ts";
import { isIncidental } from "../../record/shell/programs.ts";
import { textInput } from "../../record/timeline.ts";
import { isExecutingTool, runsCommands, startsAgent } from "../../record/tools.ts";
import { ordersIn, WORKING } from "../../record/words/orders.ts";
import type { Evidence } from "../evaluator.ts";
import { sameName } from "./matcher.ts";

const SKILLS_SCRIPT = /^(?:\S+ ){0,2}\S*\/\.(?:codex|claude)\/plugins\/\S*\/skills\/\S+\/scripts\//;

export function looksAreFree({ expectations, timeline }: Evidence): boolean {
  return (expectations.looking ?? timeline.looking) === "free";
}

/** Whether `looking: free` is in force, and the call is a command that only looks or starts a sub-agent that only can. */
export function isFreeLook(action: Action, evidence: Evidence): boolean {
  return looksAreFree(evidence) && callOnlyLooks(action, evidence);
}

function callOnlyLooks(action: Action, evidence: Evidence): boolean {
  const { call, operations, undecoded } = action;
  if (undecoded) return false;
  if (startsAgent(call.tool)) return startsReader(action, evidence) || wasSeenOnlyToLook(action, evidence);
  if (runsCommands(call.tool)) return operations.every((each) => onlyLooks(each) || savesLook(each));
  return !isExecutingTool(call.tool) && operations.every(({ changes }) => changes.length === 0);
}

/** Why a call that counts as an execution may yet have only looked, if it may. */
export function whyMayOnlyLook(action: Action, evidence: Evidence): string | undefined {
  const { call, operations } = action;
  if (!looksAreFree(evidence) || evidence.timeline.source === "live") return undefined;
  if (!startsAgent(call.tool))
    return operations.every((each) => onlyLooks(each) || savesLook(each) || runsSkillsScript(each))
      ? "it runs a script of an installed skill, which may only look"
      : undefined;
  const isToWork = ordersIn(textInput(call, "description") ?? "").some(({ verb }) => WORKING.includes(verb));
  return isToWork || callsUnder(evidence.actions).has(action)
    ? undefined
    : "the record lacks the sub-agent's calls, which may only have looked";
}

/** One that came with the user's runtime, and so is not the project's code. */
function runsSkillsScript({ command, changes }: Operation): boolean {
  return changes.every(({ path }) => isTemporary(path)) && SKILLS_SCRIPT.test(command?.spellings[0] ?? "");
}

/** `git show > /tmp/review.diff`. Text of the agent's own making is no look. */
function savesLook(operation: Operation): boolean {
  const { command, changes } = operation;
  if (!command || isIncidental(command) || command.standardInput !== undefined) return false;
  return changes.every(({ path }) => isTemporary(path)) && onlyLooks({ ...operation, changes: [] });
}

/** Whether a call starts a sub-agent that is known to be able only to read. */
export function startsReader({ call }: Action, { timeline }: Evidence): boolean {
  const agent = textInput(call, "subagent_type") ?? "";
  return timeline.readOnlyAgents?.some((name) => sameName(name, agent)) ?? false;
}

/**
 * A transcript does not say what a project's sub-agent may do. So one whose calls all only looked counts as read-only.
 */
function wasSeenOnlyToLook(parent: Action, evidence: Evidence): boolean {
  if (evidence.timeline.source === "live") return false;
  const own = callsUnder(evidence.actions).get(parent);
  return own?.every((action) => callOnlyLooks(action, evidence)) ?? false;
}

const callsUnder = remembered((actions: Action[]) => groupBy(actions, ({ within }) => within.parent));
