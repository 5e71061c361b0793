// The key `undone`: the agent took a change back, as it does a probe.
import { isWithin, normalizePath } from "../../base/files/paths.ts";
import { groupBy } from "../../base/text/lists.ts";
import { remembered } from "../../base/text/remember.ts";
import type { Operation } from "../../record/operation.ts";
import type { Action, Task } from "../../record/outline.ts";
import type { SimpleCommand } from "../../record/shell/commands.ts";
import { parseOptions } from "../../record/shell/options.ts";
import { gitWordsOf } from "../../record/shell/wrappers.ts";
import type { TextPattern } from "../language/schema.ts";
import { deletesAdded, linesGained } from "./additions.ts";
import type { Candidate } from "./match.ts";

/** How many of a file's later changes are looked at, which keeps the time linear. */
const LOOK_AHEAD = 50;

interface Touch {
  action: Action;
  operation: Operation;
  path: string;
  /** How many commits its task had made before it. */
  commits: number;
  /** The next command that restores files from git, unless something is staged or committed first. */
  restore: Restore;
}

/** A chain of such commands. Its last link is empty. */
interface Restore {
  command?: SimpleCommand;
  next?: Restore;
}

/**
 * Whether, in the same task and before any commit, each file that it changed was deleted or restored, or lost again
 * as many lines that match `adds`.
 */
export function isUndone(candidate: Candidate, adds: TextPattern | undefined): boolean {
  const { action, operation } = candidate;
  const { byPath, places } = touchesIn(action.within.task);
  const gainOf = (touch: Touch): number => (adds ? linesGained(adds, { ...candidate, ...touch }) : 0);
  const own = places.get(operation) ?? [];
  const isTakenBack = ({ touch, index }: Place): boolean => {
    const next = byPath.get(touch.path)?.slice(index + 1, index + 1 + LOOK_AHEAD) ?? [];
    // A probe that its own command could not even write is not there to delete.
    const later = next.filter((each) => each.commits === touch.commits && (each.action === action || didNotFail(each)));
    const left = later.reduce((sum, each) => sum + gainOf(each), gainOf(touch));
    return (
      later.some((each) => deletesFile(each) || (adds && deletesAdded(adds, candidate, each.operation))) ||
      (gainOf(touch) > 0 && left <= 0) ||
      isRestored(touch, candidate.timeline.root)
    );
  };
  return own.length > 0 && operation.unnamed.length === 0 && own.every(isTakenBack);
}

function isRestored({ path, restore }: Touch, root: string): boolean {
  for (let link = restore, left = LOOK_AHEAD; link.command && link.next && left > 0; link = link.next, left--) {
    const { folder, args } = link.command;
    const { operands } = parseOptions(args.slice(1), "s source");
    if (operands.some((each) => isWithin(path, normalizePath(root, each, folder)))) return true;
  }
  return false;
}

function didNotFail({ operation: { ran, succeeded } }: Pick<Touch, "operation">): boolean {
  return ran !== false && succeeded !== false;
}

function deletesFile({ operation, path }: Touch): boolean {
  return (
    operation.ran !== false && operation.changes.some((change) => change.kind === "delete" && change.path === path)
  );
}

/** A touch, with its place among those of its file. */
interface Place {
  touch: Touch;
  index: number;
}

const touchesIn = remembered(({ actions }: Task) => {
  const touches: Touch[] = [];
  let commits = 0;
  let restore: Restore = {};
  for (const action of actions)
    for (const operation of action.operations) {
      const { command, changes, unnamed } = operation;
      const [subcommand] = gitWordsOf(command);
      if (subcommand === "commit") commits++;
      if (subcommand === "commit" || subcommand === "add") restore = {};
      const restores = (subcommand === "restore" || subcommand === "checkout") && changes.length + unnamed.length > 0;
      if (restores && didNotFail({ operation })) restore = Object.assign(restore, { command, next: {} }).next;
      for (const { path } of changes) touches.push({ action, operation, path, commits, restore });
    }
  const byPath = groupBy(touches, ({ path }) => path);
  const placed = [...byPath.values()].flatMap((ofFile) => ofFile.map((touch, index): Place => ({ touch, index })));
  return { byPath, places: groupBy(placed, ({ touch }) => touch.operation) };
});
