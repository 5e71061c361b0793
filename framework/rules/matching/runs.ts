// The key `runs`.
import { listOf } from "../../base/text/lists.ts";
import { remembered } from "../../base/text/remember.ts";
import type { Operation } from "../../record/operation.ts";
import { testsRanIn } from "../../record/outcomes/test-counts.ts";
import type { Action } from "../../record/outline.ts";
import { downstreamOf, type Purpose, type SimpleCommand } from "../../record/shell/commands.ts";
import { possibleCommandsOf } from "../../record/shell/possible-commands.ts";
import { linesPassedBy } from "../../record/shell/printing.ts";
import { purposesOf } from "../../record/shell/purposes.ts";
import { tasksOf } from "../../record/shell/tasks.ts";
import { isTestRunner, leavesTestsOut } from "../../record/shell/test-runners.ts";
import { keptPartsOf } from "../../record/trimmed-output.ts";
import { UNATTRIBUTED } from "../language/call-texts.ts";
import { any, type Candidate, type Match } from "./match.ts";

/** Tasks that often run the tests among other checks. */
const BROAD_TASK = /^(?:check|ci|verify|validate|pre-?commit|pre-?push|qa|all|default)(?:[:_-]all)?$/;
const OWN_CHECK = new Set(["cargo", "hk", "deno"]);
/** These show a report that was made elsewhere, or earlier. */
const RELAYS = new Set(["gh", "glab", "curl", "wget", "kubectl", "git", "unzip", "awk"]);
/** These sum up each package by itself, so the end of their output says nothing of the rest. */
const SUMS_UP_PARTS =
  /^test result: |no test files|no tests to run\]|\tcoverage: |\w:test NO-SOURCE|Reactor Summary|\d tests? skipped$/m;

const testsRan = remembered(({ call }: Action) => testsRanIn(call.output));

/** With `mustCount`, a run of the tests does not match if its output shows that no test ran. */
export function matchesPurpose(wanted: Purpose | Purpose[], candidate: Candidate, mustCount: boolean): Match {
  const { operation, action } = candidate;
  const { command, suspects } = operation;
  if (suspects) {
    const matching = suspects.filter((each) => matchesPurpose(wanted, { ...candidate, operation: each }, mustCount));
    return matching.length === suspects.length || (matching.length > 0 && UNATTRIBUTED);
  }
  if (!command) return false;
  const fits = (purpose: Purpose): Match =>
    purpose === "tests" ? runsTests(command, operation, action, mustCount) : purposesOf(command).includes(purpose);
  return any(listOf(wanted).map(fits));
}

function runsTests(command: SimpleCommand, operation: Operation, action: Action, mustCount: boolean): Match {
  if (isTestRunner(command)) return !(mustCount && ranNoTest(command, action));
  if (!mayRunTests(operation)) return false;
  if (unnamedRunnerIn(action) === operation) return true;
  // Tests sum up, so a task whose whole output is there and has no summary ran none.
  const { output, truncated } = action.call;
  if (command.output === "shown" && output.trim() && !truncated && testsRan(action) === undefined) return false;
  if (mustCount && ranNoTest(command, action)) return false;
  const tasks = tasksOf(command) ?? [];
  const inner = possibleCommandsOf(command).find((each) => isTestRunner({ ...command, ...each }));
  if (inner) return `Conduct does not know whether ${command.program} runs ${inner.program}`;
  const task = OWN_CHECK.has(command.program) ? undefined : tasks.find((each) => BROAD_TASK.test(each));
  return task !== undefined && `\`programs\` does not say whether ${command.program} ${task} runs the tests`;
}

function mayRunTests({ command, opaque }: Operation): boolean {
  if (!command || !opaque || command.taught?.runs || RELAYS.has(command.program)) return false;
  return purposesOf(command).length === 0 && !leavesTestsOut(command) && !command.args.includes("logs");
}

/** A task or script of any name runs the tests if it prints their summary, and nothing beside it can have. */
const unnamedRunnerIn = remembered((action: Action): Operation | undefined => {
  const { operations } = action;
  const hasRival = operations.some(
    ({ command, prints }) =>
      command &&
      (isTestRunner(command) || (RELAYS.has(command.program) && command.program !== "git") || prints.length > 0),
  );
  return !hasRival && testsRan(action) ? operations.findLast(mayRunTests) : undefined;
});

function ranNoTest(command: SimpleCommand, action: Action): boolean {
  if (testsRan(action) !== false) return false;
  const { output, truncated } = action.call;
  if (!SUMS_UP_PARTS.test(output)) return true;
  const filters = downstreamOf(command, action.line?.commands ?? []);
  // Runtimes drop blank lines from both ends.
  const lines = output.trim().split("\n").length + 2;
  const passesAll = (filter: SimpleCommand): boolean => {
    if (["head", "tail"].includes(filter.program)) return lines < linesPassedBy(filter);
    // A search that shows one of Cargo's summaries shows them all.
    return /^(?:e?grep|rg)$/.test(filter.program)
      ? output.includes("test result: ")
      : ["cat", "tee"].includes(filter.program);
  };
  return !truncated && !keptPartsOf(output) && command.output !== "hidden" && filters.every(passesAll);
}

/** Whether `runs` would answer otherwise without the call's output. */
export function runsRestsOnOutput(action: Action): boolean {
  const { operations } = action;
  if (operations.some(({ command }) => command && isTestRunner(command))) return testsRan(action) !== undefined;
  return operations.some(mayRunTests) && unnamedRunnerIn(action) !== undefined;
}
