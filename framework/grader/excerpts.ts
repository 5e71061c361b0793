// What the grader is shown for a rule's `about`.
import type { Secrets } from "../base/system/secrets.ts";
import { newFilesOf } from "../record/end-state.ts";
import type { Action, Task } from "../record/outline.ts";
import { lookUp } from "../record/timeline.ts";
import type { Evidence } from "../rules/evaluator.ts";
import { type About, answerOf, callsOfTools } from "../rules/language/shown.ts";
import { type Entry, entryOfCall, fitted, type GraderTranscript, transcriptOf } from "./transcript.ts";

/** Nothing when it is too long, or a file that could not be read. */
export function excerptOf(
  about: About,
  evidence: Evidence,
  secrets: Secrets,
  task?: Task,
): GraderTranscript | undefined {
  if (about === "transcript") return transcriptOf(evidence, secrets, task);
  const isUnread =
    typeof about === "object" && "file" in about && lookUp(evidence.timeline.disk.finalTexts, about.file) === undefined;
  if (isUnread) return undefined;
  return fitted(entriesOf(about, evidence, task).map((entry) => secrets.redact(entry)));
}

function entriesOf(about: Exclude<About, "transcript">, evidence: Evidence, task?: Task): Entry[] {
  const { disk } = evidence.timeline;
  const turn = (task ?? evidence.tasks.at(-1))?.turns.at(-1)?.number ?? 1;
  if (about === "answer") {
    const answer = answerOf(evidence, task);
    return [{ turn: answer?.within.number ?? turn, step: answer?.step, agent: answer?.text ?? "" }];
  }
  if (about === "changes") {
    const entries = netChanges(evidence, turn, task) ?? (task ?? evidence).actions.flatMap(changeBy);
    return entries.length > 0 ? entries : [{ turn, changes: "No file was changed." }];
  }
  if (about === "new files") return [{ turn, newFiles: newFilesOf(disk.changed) }];
  if ("file" in about)
    return [{ turn, file: about.file, text: lookUp(disk.finalTexts, about.file) ?? "(There is no such file.)" }];
  return callsOfTools(evidence, about.callsOf).map(entryOfCall);
}

/** A live trial knows how its end differs from its start, so a change that was undone is not shown. */
function netChanges({ timeline, tasks }: Evidence, turn: number, task?: Task): Entry[] | undefined {
  const { changed } = timeline.disk;
  if (!changed?.every(({ diff }) => diff !== undefined) || (task && tasks.length > 1)) return undefined;
  return changed.map(({ path, diff }) => ({ turn, file: path, diff: diff || "(It is empty, too large or not text.)" }));
}

/** Where the record has no diff, the call's arguments say what it wrote. */
function changeBy({ call, operations, within, step, number }: Action): Entry[] {
  const place = { turn: within.number, step, call: number };
  const made = operations.filter(({ ran, succeeded, command }) => ran !== false && (command || succeeded !== false));
  const changes = call.changes?.length || made.some(({ changes, unnamed }) => changes.length + unnamed.length > 0);
  if (!changes) return [];
  return [call.diff ? { ...place, diff: call.diff } : { ...place, tool: call.tool, input: call.input }];
}
