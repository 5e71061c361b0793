// What `git status` shows of changes that no call names.
import { normalizePath } from "../../base/files/paths.ts";
import { remembered } from "../../base/text/remember.ts";
import type { Operation } from "../../record/operation.ts";
import type { Action, Task } from "../../record/outline.ts";
import type { SimpleCommand } from "../../record/shell/commands.ts";
import { parseOptions } from "../../record/shell/options.ts";
import { gitWordsOf } from "../../record/shell/wrappers.ts";
import { keptPartsOf } from "../../record/trimmed-output.ts";
import type { Candidate } from "./match.ts";

const LISTED = /^(?:[ MADRU?][MADRU?] |[MADR] {2}|\t(?:modified|new file|renamed): +)(?:.* -> )?"?(.+?)"?\r?$/gm;
const FILE = /^[^*?]+\.\w+$/;
const HEADING = /^(?:## |On branch )/m;
/** After one of these, a changed file may no longer be listed. */
const HIDES_CHANGES = /^git (?:stash|reset|restore|checkout)\b/;

interface Status {
  action: Action;
  command: SimpleCommand;
  /** Where a commit comes before it: the files that were staged for that, which it no longer lists. */
  committed?: string[];
}

/** The files that the task's next `git status` lists, if it would show every change of this operation. */
export function changedByNextStatus({ action, operation, timeline }: Candidate): string[] | undefined {
  const status = operation.command && nextStatusesIn(action.within.task).get(operation.command);
  if (!status || status.command.folder !== operation.command?.folder) return undefined;
  const { output, truncated } = status.action.call;
  const listed = Array.from(output.matchAll(LISTED), ([, path = ""]) => path);
  if (truncated || keptPartsOf(output) || (listed.length === 0 && !HEADING.test(output))) return undefined;
  return [
    ...listed.map((path) => normalizePath(timeline.root, path, status.command.folder)),
    ...(status.committed ?? []),
  ];
}

const nextStatusesIn = remembered(({ actions }: Task): Map<SimpleCommand, Status> => {
  const statuses = new Map<SimpleCommand, Status>();
  let next: Status | undefined;
  for (const action of actions.toReversed())
    for (const operation of action.operations.toReversed()) {
      const { command } = operation;
      if (!command) continue;
      if (showsWholeStatus(operation)) next = { action, command };
      else next &&= seenFromBefore(operation, command, next);
      if (next && operation.unnamed.length > 0) statuses.set(command, next);
    }
  return statuses;
});

/** What a later status is worth before this command. A commit of files that are staged by name hides only those. */
function seenFromBefore({ reads }: Operation, command: SimpleCommand, status: Status): Status | undefined {
  if (command.spellings.some((each) => HIDES_CHANGES.test(each))) return undefined;
  const [subcommand, ...rest] = gitWordsOf(command);
  const { committed } = status;
  if (subcommand === "commit") {
    const options = parseOptions(rest, "m F C message file");
    const takesMore = options.has("a", "all", "pathspec-from-file") || options.operands.length > 0;
    return takesMore ? undefined : { ...status, committed: committed ?? [] };
  }
  if (subcommand !== "add" || !committed) return status;
  const namesFiles = reads.length > 0 && reads.length === rest.length && reads.every((path) => FILE.test(path));
  return namesFiles ? { ...status, committed: [...committed, ...reads] } : undefined;
}

function showsWholeStatus({ command, ran }: Operation): boolean {
  if (command?.program !== "git" || command.output !== "shown" || ran === false) return false;
  const [subcommand, ...rest] = command.args;
  return subcommand === "status" && rest.every((arg) => arg.startsWith("-"));
}
