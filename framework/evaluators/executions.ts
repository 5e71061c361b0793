import { isOutside } from "../files/paths.ts";
import { isIncidental } from "../shell/programs.ts";
import { listOf } from "../text/lists.ts";
import { matchesGlob } from "../text/patterns.ts";
import { type Change, type Operation, onlyPrints } from "../timeline/operations.ts";
import type { Action } from "../timeline/outline.ts";
import type { Evidence } from "./evaluator.ts";
import { changedPaths, matches, realPathOf } from "./matcher.ts";

const EXECUTING_TOOLS = new Set(["bash", "write", "edit", "apply_patch", "task"]);

/** Whether a call acts, or tries to: what context and approval must come before. */
export function isExecution(action: Action, evidence: Evidence): boolean {
  if (!EXECUTING_TOOLS.has(action.call.tool) || onlyPrints(action)) return false;
  if (evidence.expectations.exempt.length === 0 || action.undecoded) return true;
  const exempt = action.operations.map((operation) => isExempt(operation, action, evidence));
  const setsTheScene = (operation: Operation): boolean =>
    operation.command !== undefined && isIncidental(operation.command) && !changesFiles(operation);
  return (
    !exempt.includes(true) || action.operations.some((operation, index) => !exempt[index] && !setsTheScene(operation))
  );
}

/** Whether all of one operation is exempt. Exempting a command does not exempt the file it is redirected to. */
export function isExempt(operation: Operation, action: Action, { expectations, timeline }: Evidence): boolean {
  const matching = expectations.exempt.filter((matcher) => matches(matcher, action, operation, timeline) === true);
  if (matching.length === 0) return false;
  const redirects = operation.command?.writes.some((target) => !target.startsWith("/dev/")) ?? false;
  if (matching.some(({ changes, path, command }) => !changes && !path && !(command && redirects))) return true;
  const globs = matching.flatMap(({ changes, path }) => listOf(changes ?? path));
  const covered = (path: string): boolean => globs.some((glob) => matchesGlob(realPathOf(path, timeline), glob));
  return operation.unnamed.length === 0 && changedPaths(operation).every(covered);
}

function changesFiles({ changes, unnamed }: Operation): boolean {
  return changes.length + unnamed.length > 0;
}

/** The changes that a call made or tried to make to the project's files, exempt ones aside. */
export function projectChanges(action: Action, evidence: Evidence): Change[] {
  return action.operations
    .filter((operation) => operation.changes.length > 0 && !isExempt(operation, action, evidence))
    .flatMap(({ changes }) => changes)
    .map((change) => ({ ...change, path: realPathOf(change.path, evidence.timeline) }))
    .filter(({ path }) => !isOutside(path));
}

/** Why a call may have changed files that the record does not name, if it may. */
export function doubtAboutChanges({ call, operations, undecoded }: Action): string | undefined {
  if (call.changes || call.status === "refused") return undefined;
  const [unnamed] = operations.flatMap((operation) => operation.unnamed);
  return undecoded ?? (unnamed && `the record does not name the files it changed (${unnamed.path})`);
}
