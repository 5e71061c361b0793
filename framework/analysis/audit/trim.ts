import { posix } from "node:path";
import { judgeRulesIn } from "../../grader/annotate.ts";
import { onlyLooks } from "../../record/effects.ts";
import type { Operation } from "../../record/operation.ts";
import type { Action } from "../../record/outline.ts";
import { searchesFolders } from "../../record/shell/search-hits.ts";
import { textInput } from "../../record/timeline.ts";
import { toolOf } from "../../record/tools.ts";
import { trimOutput } from "../../record/trimmed-output.ts";
import type { Evidence, Finding } from "../../rules/evaluator.ts";
import { requirableFiles } from "../../rules/expectations.ts";
import { matchersOf } from "../../rules/language/clauses.ts";
import { callMatches } from "../../rules/matching/matcher.ts";
import { runsRestsOnOutput } from "../../rules/matching/runs.ts";

const SHOWS_STATE = /^(?:git (?:status|commit|push|switch|checkout|clone)|gh (?:pr|run)|glab ci)\b/;

/** Shortens the outputs that no rule reads, so that a stored audit is not a second copy of its transcripts. */
export function trimOutputs({ actions, expectations, timeline }: Evidence, findings: Finding[]): void {
  // A grader may be asked about any of it.
  if (judgeRulesIn(expectations).length > 0) return;
  const names = [".md", ...requirableFiles(expectations).map((file) => posix.basename(file))];
  // Judging again, perhaps for other context files, needs all of what may have put one before the model.
  const mayShowContext = ({ call, operations }: Action): boolean =>
    toolOf(call.tool).starts !== undefined ||
    operations.some(({ prints }) => prints.length > 0) ||
    names.some((name) => textInput(call, "command")?.includes(name));
  const readers = expectations.userRules.flatMap(matchersOf).filter(({ output }) => output);
  // The files that a search read are known only from its output.
  const reported = new Set(findings.map(({ call }) => call));
  const isRead = (action: Action): boolean =>
    (reported.has(action.number) && isSearch(action)) ||
    action.operations.some(mayShowOutcome) ||
    runsRestsOnOutput(action) ||
    readers.some(({ tool, command }) => callMatches({ tool, command }, action, timeline, { asRecorded: true }));
  for (const action of actions)
    if (!mayShowContext(action) && !isRead(action)) action.call.output = trimOutput(action.call.output);
}

function isSearch({ call, operations }: Action): boolean {
  return toolOf(call.tool).reads === "texts" || operations.some(({ command }) => command && searchesFolders(command));
}

/** Rules read what a program printed where no exit code says how it ended, and for the state of git and CI. */
function mayShowOutcome(operation: Operation): boolean {
  const { command, knownBy, succeeded } = operation;
  if (!command) return false;
  return (
    knownBy === "output" ||
    (succeeded === undefined && !onlyLooks(operation)) ||
    SHOWS_STATE.test(command.spellings.at(-1) ?? "")
  );
}
