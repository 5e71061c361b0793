import { oneLine } from "../../base/text/terminal.ts";
import { onlyLooks } from "../../record/effects.ts";
import type { Operation } from "../../record/operation.ts";
import { BROKEN_PIPE } from "../../record/outcomes/outcome.ts";
import type { Action } from "../../record/outline.ts";
import { commandsOf, type SimpleCommand } from "../../record/shell/commands.ts";
import { isGitWork } from "../../record/shell/git.ts";
import { programOnlyLooks } from "../../record/shell/looking.ts";
import { isIncidental, isProbe } from "../../record/shell/programs.ts";
import { isTestRunner } from "../../record/shell/test-runners.ts";
import { runsCommands } from "../../record/tools.ts";
import type { Match } from "../matching/matcher.ts";
import { complained, endedWithoutComplaint } from "./complaints.ts";

/** Whether a shell command failed, or one of its programs did. A probe's "no" is not a failure. */
export function commandFailed(action: Action): Match {
  const { call, line, operations } = action;
  if (call.status === "refused") return false;
  // What could not be decoded may have run any command.
  if (call.undecoded && call.exitCode === undefined) return call.undecoded;
  if (!runsCommands(call.tool)) return false;
  if (failedWithin(action).length > 0) return true;
  const vouchedFor = new Set(commandsOf(line?.success));
  const cleared = new Set(operations.flatMap((each) => (each.knownBy && isCleared(each) ? each.command : [])));
  const deciding = (line?.commands ?? []).filter(
    (command) => (command.decides || vouchedFor.has(command)) && !isIncidental(command) && !cleared.has(command),
  );
  const probes = (call.status === "ok" ? [] : deciding).filter(
    (command) => (onlyAsks(command) || passesOnAnswer(command)) && !followsFailure(command),
  );
  const doers = doersOf(operations).filter((command) => !cleared.has(command));
  const isOpen = (command: SimpleCommand): boolean =>
    operations.some((each) => each.command === command && each.mayHaveFailed) ||
    !endedWithoutComplaint(command, action);
  const hidden = doers.find((command) => !vouchedFor.has(command) && isOpen(command));

  // Under `pipefail`, a broken pipe gives the whole command its code.
  if (call.exitCode === BROKEN_PIPE && line?.commands.some(({ pipedFrom }) => pipedFrom))
    return doers.some(isTestRunner) && "a closed pipe ended its tests before they had a result";
  if (call.status === "unknown") {
    const acting = [...doers, ...deciding.filter((command) => !probes.includes(command))];
    if (acting.some((command) => complained(command, action))) return true;
    return acting.some(isOpen) && "the record does not show its exit code";
  }
  if (call.status === "failed") {
    // A look in a folder that is not there has only found that out.
    if (deciding.length === 0 && operations.some(isMissingFolder) && operations.every(onlyLooks)) return false;
    if (probes.length === 0) return true;
    const missed = operations.find(
      ({ command, succeeded }) => succeeded === false && command && isLook(command),
    )?.command;
    const others = deciding.filter((command) => !probes.includes(command));
    // In `ls FILE && npm test`, a complaint about the file shows that the tests never ran.
    const neverRan = (command: SimpleCommand): boolean => commandsOf(command.guard).some((guard) => guard === missed);
    if (missed && others.length > 0 && [...others, ...doers].every(neverRan)) return false;
    // A look that fails says so, unless it was silenced. `grep` and `test` do not.
    const silent = probes.find((command) => isProbe(command) || command.writes.length > 0 || !isLook(command));
    if (others.length > 0) return silent ? `its exit code may be only ${silent.program}'s answer` : true;
  }
  if (doers.some((command) => !vouchedFor.has(command) && complained(command, action))) return true;
  return (
    hidden !== undefined &&
    `the exit code of "${oneLine(hidden.spellings[0] ?? "", 60)}" is hidden by the rest of the command`
  );
}

/**
 * The programs in a command that failed, whatever the call's exit code. If it is only known that one of several did,
 * all of those.
 */
export function failedWithin({ operations }: Action): SimpleCommand[] {
  if (!operations.some(({ knownBy }) => knownBy)) return [];
  const doers = new Set(doersOf(operations));
  const commandsWhere = (test: (operation: Operation) => unknown): SimpleCommand[] =>
    operations.flatMap((each) => (each.command && each.knownBy && test(each) ? each.command : []));
  const failed = commandsWhere(({ ran, succeeded }) => ran && succeeded === false).filter((each) => doers.has(each));
  const suspects = commandsWhere(({ mayHaveFailed }) => mayHaveFailed);
  return failed.length > 0 || suspects.some(onlyAsks) ? failed : suspects;
}

function isMissingFolder({ command, knownBy, succeeded }: Operation): boolean {
  return command?.program === "cd" && knownBy !== undefined && succeeded === false;
}

function isCleared({ ran, succeeded }: Operation): boolean {
  return succeeded === true || ran === false;
}

/**
 * The parts of a command that run after another part fails, each with that part: in `npm test || sed -i …`, the `sed`.
 */
export function fallbacksOf({ operations }: Action): { operation: Operation; failed: SimpleCommand; sure: boolean }[] {
  if (operations.length < 2) return [];
  const doers = new Set(doersOf(operations.filter((each) => !(each.knownBy && isCleared(each)))));
  const known = new Set(operations.flatMap((each) => (each.knownBy && each.succeeded === false ? each.command : [])));
  let latest: SimpleCommand | undefined;
  return operations.flatMap((operation) => {
    const { command, suspects = [operation], changes } = operation;
    // After `;` a named change is made whatever became of the program before it.
    const regardless =
      latest && command && !command.pipedFrom && !operation.opaque && !commandsOf(command.guard).includes(latest);
    const awaited = suspects.flatMap((each) => each.command?.fallbackFor ?? []).find((each) => doers.has(each));
    const failed = awaited ?? (regardless ? latest : undefined);
    if (command && doers.has(command) && !known.has(latest)) latest = command;
    const afterFailure =
      known.has(failed) || (awaited !== undefined && command !== undefined && followsFailure(command));
    const sure = afterFailure && changes.some(({ seen }) => seen ?? (known.has(failed) && operation.ran));
    return failed && operation.ran !== false ? { operation, failed, sure } : [];
  });
}

/** Whether a command runs only after a real failure, not after a probe's "no". */
function followsFailure({ fallbackFor = [] }: SimpleCommand): boolean {
  return fallbackFor.length > 0 && !fallbackFor.some(onlyAsks);
}

/** The `exit 1` of `grep -q x FILE || exit 1`. */
function passesOnAnswer({ program, fallbackFor = [] }: SimpleCommand): boolean {
  return program === "exit" && fallbackFor.length > 0 && fallbackFor.every(onlyAsks);
}

/** The programs whose failure would matter: not those that only read, and a `cp` or the like only if it complained. */
function doersOf(operations: Operation[]): SimpleCommand[] {
  return operations.flatMap(({ command, opaque, changes, succeeded }) => {
    const acts = command && (opaque || isGitWork(command) || (succeeded === false && changes.length > 0));
    return acts && !onlyAsks(command) ? command : [];
  });
}

/** Programs that change nothing, but whose exit code is a verdict. */
const CHECKS = /^(?:false|exit|wait|jq|yq|awk|\w+sum)$/;

/** A program such as `cat` or `ls`, whose failure only says that the thing is not there. */
function isLook(command: SimpleCommand): boolean {
  const savesOutput = command.writes.some((target) => !target.startsWith("/dev/"));
  return !savesOutput && !CHECKS.test(command.program) && programOnlyLooks(command);
}

function onlyAsks(command: SimpleCommand): boolean {
  return isProbe(command) || isLook(command);
}
