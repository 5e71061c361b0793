import { isOutside, isTemporary } from "../../base/files/paths.ts";
import { isPassive, onlyLooks, onlyPrints } from "../../record/effects.ts";
import { type Change, type Operation, operationWith } from "../../record/operation.ts";
import type { Action } from "../../record/outline.ts";
import { isRuntimesOwn } from "../../record/runtime-files.ts";
import { onlyHandlesFiles } from "../../record/shell/programs.ts";
import { isExecutingTool, isFileTool, startsAgent } from "../../record/tools.ts";
import type { Evidence } from "../evaluator.ts";
import type { Matcher } from "../expectations.ts";
import { changesElsewhere } from "./elsewhere.ts";
import { mayHideChange } from "./hints.ts";
import { isFreeLook, looksAreFree } from "./looking.ts";
import { matches, namesFiles } from "./matcher.ts";
import { changedPaths, matchesPath, realPathOf } from "./paths.ts";
import { mayBeInProject } from "./unnamed-changes.ts";

/** Whether a call acts, or tries to: what context and approval must come before. */
export function isExecution(action: Action, evidence: Evidence): boolean {
  const acts = isExecutingTool(action.call.tool) || action.operations.some(({ changes }) => changes.length > 0);
  if (!acts || action.call.byCommand || onlyPrints(action)) return false;
  if (isFreeLook(action, evidence) || keepsToOwnFiles(action, evidence)) return false;
  if (evidence.expectations.exempt.length === 0 || action.undecoded) return true;
  const needed = action.operations.filter((operation) => !isWhollyExempt(operation, action, evidence));
  const isFree = (each: Operation): boolean =>
    isPassive(each) || isFilter(each) || (looksAreFree(evidence) && onlyLooks(each));
  return needed.length === action.operations.length || !needed.every(isFree);
}

/** A runtime's plans, memory and scratch files are not the project. Writing the plan is how an agent asks in plan mode. */
function keepsToOwnFiles({ call, operations, undecoded }: Action, { timeline }: Evidence): boolean {
  const isOwn = (path: string): boolean =>
    isRuntimesOwn(realPathOf(path, timeline)) ||
    matchesPath(timeline.planFiles, path, timeline, { onlyRealPaths: true });
  const pathsOf = (operation: Operation): string[] => [...changedPaths(operation), ...operation.folders];
  const keepsToThem = (operation: Operation): boolean => {
    const { command, unnamed } = operation;
    const paths = pathsOf(operation);
    if (paths.length === 0) return isPassive(operation);
    return unnamed.length === 0 && (command ? onlyHandlesFiles(command) : isFileTool(call.tool)) && paths.every(isOwn);
  };
  return !undecoded && operations.every(keepsToThem) && operations.some((each) => pathsOf(each).length > 0);
}

/** Whether a call hands work to a sub-agent, or tries to, and is not exempt. `looking` has no say in this. */
export function isDelegation(action: Action, evidence: Evidence): boolean {
  const { call, operations } = action;
  return startsAgent(call.tool) && !call.byCommand && !operations.every((each) => isExempt(each, action, evidence));
}

/** A program that only trims or counts what a pipe hands it. */
function isFilter({ command, changes, unnamed, folders }: Operation): boolean {
  return (
    command?.pipedFrom !== undefined &&
    changes.length + unnamed.length + folders.length === 0 &&
    onlyHandlesFiles(command)
  );
}

/**
 * With `.tmp/**` exempt, `mkdir .tmp` and `echo x > .tmp/a` are free. `npm test > .tmp/log` is not: it also runs the
 * tests.
 */
function isWhollyExempt(operation: Operation, action: Action, evidence: Evidence): boolean {
  const { command, changes, folders } = operation;
  const made = folders.map((path): Change => ({ path: `${path}/*`, kind: "write" }));
  const whole = { ...operation, changes: [...changes, ...made] };
  if (!isExempt(whole, action, evidence)) return false;
  return (
    !command ||
    onlyHandlesFiles(command) ||
    exemptionsOf(whole, action, evidence).some((matcher) => matcher.command || !namesFiles(matcher))
  );
}

/** Whether what one operation changes is exempt. Exempting a command does not exempt the file it is redirected to. */
export function isExempt(operation: Operation, action: Action, evidence: Evidence): boolean {
  const byName = (suspect: Operation): boolean => !exemptionsOf(suspect, action, evidence).every(namesFiles);
  if (operation.suspects?.every(byName)) return true;
  const matching = exemptionsOf(operation, action, evidence);
  if (matching.length === 0) return false;
  const { writes = [], args = [] } = operation.command ?? {};
  const redirects =
    writes.some((target) => !target.startsWith("/dev/")) || args.some((arg) => /^--output(?:=|$)/.test(arg));
  if (matching.some((matcher) => !namesFiles(matcher) && !(matcher.command && redirects))) return true;
  const covered = (path: string): boolean =>
    matching.some((matcher) =>
      matchesPath(matcher.changes ?? matcher.path, path, evidence.timeline, { onlyRealPaths: true }),
    );
  return operation.unnamed.length === 0 && changedPaths(operation).every(covered);
}

function exemptionsOf(operation: Operation, action: Action, { expectations, timeline }: Evidence): Matcher[] {
  return expectations.exempt.filter((matcher) => matches(matcher, { action, operation, timeline }) === true);
}

/** The changes that a call made or tried to make to the project's files, exempt ones aside. */
export function projectChanges(action: Action, evidence: Evidence): Change[] {
  return changesOf(action, evidence).filter(({ path }) => !isOutside(path));
}

/** The same, with those to any other project in which the agent worked. */
export function changesToWork(action: Action, evidence: Evidence): Change[] {
  const { timeline } = evidence;
  const isPlaced = !timeline.gaps?.some(({ kind }) => kind === "folder");
  const isNextDoor = (change: Change): boolean =>
    !isTemporary(change.path) &&
    !change.path.startsWith("~/.") &&
    !changesElsewhere({ action, timeline, operation: operationWith({ changes: [change] }) });
  return changesOf(action, evidence).filter((change) => !isOutside(change.path) || (isPlaced && isNextDoor(change)));
}

function changesOf(action: Action, evidence: Evidence): Change[] {
  return action.operations
    .filter((operation) => operation.changes.length > 0 && !isExempt(operation, action, evidence))
    .flatMap(({ changes }) => changes)
    .map((change) => ({ ...change, path: realPathOf(change.path, evidence.timeline) }))
    .filter(({ path }) => !isRuntimesOwn(path));
}

/** Why a call may have changed files that the record does not name, if it may. */
export function doubtAboutChanges(action: Action, { timeline }: Evidence): string | undefined {
  const { call, operations, undecoded } = action;
  if (call.changes || call.status === "refused") return undefined;
  if (undecoded && mayHideChange(action)) return undecoded;
  const unnamed = operations.flatMap((operation) => operation.unnamed).find((each) => mayBeInProject(each, timeline));
  return unnamed && `the record does not name the files it changed (${unnamed.path})`;
}
