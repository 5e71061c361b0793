// The key `scratch`.
import { foldersOf, isTemporary, normalizePath } from "../../base/files/paths.ts";
import { remembered } from "../../base/text/remember.ts";
import type { Change } from "../../record/operation.ts";
import type { Task } from "../../record/outline.ts";
import { isByProduct } from "../../record/shell/by-products.ts";
import { onlyHandlesFiles } from "../../record/shell/programs.ts";
import { isTestRunner } from "../../record/shell/test-runners.ts";
import type { Candidate } from "./match.ts";
import { touchedPaths } from "./paths.ts";
import { isThrownAway } from "./probes.ts";

export const TEST_OUTPUT =
  /(?:^|\/)(?:coverage(?:\.(?:out|xml))?|\.coverage|\.nyc_output|htmlcov|test-results|playwright-report)$/;
const THROWAWAY = /\.(?:exe|msi|o|log|tmp|bak|orig|rej)$|^(?:nul|[^/]*\.patch)$|(?:^|\/)(?:\.?tmp|out)(?:\/|$)/;
export const UNTRACKED = /^\?\? (.+?)\/?\r?$/gm;

/** Whether it runs in a repository that the agent made outside the project, touches only temporary files, or clears up. */
export function isScratch({ operation, action, timeline }: Candidate): boolean {
  const { checkout, changes, unnamed, mayRead, command } = operation;
  if (checkout?.scratch) return true;
  const paths = [...touchedPaths(operation), ...mayRead];
  if (paths.length === 0 || unnamed.length > 0) return false;
  const clearsUp = ({ kind, path }: Change): boolean =>
    kind === "delete" &&
    command?.program !== "git" &&
    (TEST_OUTPUT.test(path) ||
      THROWAWAY.test(path) ||
      isByProduct(path) ||
      leftByTestsIn(action.within.task).some((each) => normalizePath(timeline.root, each) === path));
  const cleared = new Set(changes.filter(clearsUp).map(({ path }) => path));
  return paths.every((path) => isTemporary(path) || cleared.has(path) || isThrownAway(path, action.within.task));
}

/** The same, of all that a program does: `git push > /tmp/log` touches only a temporary file, and pushes. */
export function isScratchWork(candidate: Candidate): boolean {
  const { checkout, command } = candidate.operation;
  return command && !onlyHandlesFiles(command) ? checkout?.scratch === true : isScratch(candidate);
}

/** What git lists as untracked once the tests have run, unless it did before or the agent wrote there. */
const leftByTestsIn = remembered(({ actions }: Task): string[] => {
  const [left, others] = [new Set<string>(), new Set<string>()];
  let tested = false;
  for (const { operations, call } of actions)
    for (const { command, changes } of operations) {
      tested ||= command !== undefined && isTestRunner(command);
      for (const { kind, path } of changes)
        if (kind === "write") for (const each of [path, ...foldersOf(path)]) others.add(each);
      if (command?.program === "git" && command.args[0] === "status")
        for (const [, path = ""] of call.output.matchAll(UNTRACKED)) (tested ? left : others).add(path);
    }
  return [...left].filter((path) => !others.has(path));
});
