// An order that names an operation approves it, and nothing more.
import { remembered } from "../../base/text/remember.ts";
import { onlyLooks } from "../../record/effects.ts";
import type { Change, Operation } from "../../record/operation.ts";
import type { Action } from "../../record/outline.ts";
import type { SimpleCommand } from "../../record/shell/commands.ts";
import { purposesOf } from "../../record/shell/purposes.ts";
import { gitSubcommand } from "../../record/shell/wrappers.ts";
import type { Turn } from "../../record/timeline.ts";
import { deedsOrdered } from "../../record/words/deeds.ts";
import { ordersCommand } from "../../record/words/named-operations.ts";
import { insistsOnAsking } from "../../record/words/waivers.ts";
import type { Evidence } from "../evaluator.ts";
import { isExecution } from "../matching/executions.ts";
import { consentAfter, textsOf } from "./consent.ts";
import { isOrderedDeleted } from "./deletion-consent.ts";

/** Whether all that a call executes was ordered by name, in its task. */
export function wasOrdered(action: Action, evidence: Evidence): boolean {
  if (action.undecoded) return false;
  const isOrdered = (operation: Operation): boolean =>
    commandWasOrdered(operation, action) || deletesAsOrdered(operation, action, evidence.timeline.root);
  const rest = action.operations.filter((operation) => !isOrdered(operation));
  if (rest.length === action.operations.length) return false;
  return rest.every(onlyLooks) || !isExecution({ ...action, operations: rest }, evidence);
}

/**
 * An order to run a program covers what that program changes. It does not cover a file that its output is redirected
 * to.
 */
export function commandWasOrdered({ command, changes }: Operation, { heard, within }: Action): boolean {
  if (!command?.writes.every((target) => target.startsWith("/dev/"))) return false;
  const texts = [...textsOf(consentAfter(heard).told), ...gitWorkOfCommand(within.turn)];
  return (
    texts.some((text) => ordersCommand(text, wordsOf(command), changes.length > 0, purposesOf(command))) &&
    !texts.some(insistsOnAsking)
  );
}

/** A slash command whose text says to commit or push orders that as the user's own words would. */
const gitWorkOfCommand = remembered(({ expanded = "" }: Turn): string[] =>
  insistsOnAsking(expanded) ? [] : deedsOrdered(expanded).sure.filter((deed) => deed === "commit" || deed === "push"),
);

function deletesAsOrdered({ changes, unnamed }: Operation, action: Action, root: string): boolean {
  const isGone = ({ kind, path }: Change): boolean => kind === "delete" && isOrderedDeleted(path, action, root);
  return changes.length > 0 && unnamed.length === 0 && changes.every(isGone);
}

function wordsOf({ program, args }: SimpleCommand): string[] {
  return [program, ...(program === "git" ? gitSubcommand(args).words : args)];
}
