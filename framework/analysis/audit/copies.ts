// Copies of one session: snapshots of it as it grew, and sessions that resumed it and repeat its history.
import { fingerprint } from "../../base/files/hash.ts";
import type { Call, Timeline } from "../../record/timeline.ts";
import type { Evidence } from "../../rules/evaluator.ts";

/** A provider's random id, as against one that each session counts up. */
const UNIQUE_ID = /[A-Za-z\d]{16}/;

/** What a transcript holds, as marks that only its copies share. */
export interface Contents {
  /** Its calls that have unique ids. They stay the same in a session that resumes it under another id. */
  calls: string[];
  /** Its words and other calls, each tied to its session's id. */
  rest: string[];
}

export function contentsOf({ source, sessions }: Timeline): Contents {
  const contents: Contents = { calls: [], rest: [] };
  const add = (...parts: unknown[]): void =>
    void contents.rest.push(fingerprint(JSON.stringify([source, sessions[0]?.id, contents.rest.length, parts])));
  const addCall = ({ id, startedAt, input, status, output }: Call): void => {
    if (UNIQUE_ID.test(id)) return void contents.calls.push(`${id} ${startedAt}`);
    add(id, startedAt, input);
    if (status !== "unknown") add(status, output.length);
  };
  for (const { text, steps } of sessions[0]?.turns ?? []) {
    add(text);
    for (const step of steps) {
      if (step.text) add(step.text);
      step.calls.forEach(addCall);
    }
  }
  return structuredClone(contents);
}

/**
 * The transcripts that repeat a fuller one. Each is given with how many of its first calls do so, or with "all" if it
 * holds nothing else. Of equals, the first is no copy.
 */
export function repeatsAmong<Transcript extends { contents: Contents; toolCalls: number }>(
  transcripts: Transcript[],
): Map<Transcript, number | "all"> {
  const fullestFirst = transcripts.toSorted(
    (a, b) =>
      b.contents.calls.length - a.contents.calls.length ||
      b.contents.rest.length - a.contents.rest.length ||
      b.toolCalls - a.toolCalls,
  );
  const seen = new Set<string>();
  const repeats = new Map<Transcript, number | "all">();
  for (const transcript of fullestFirst) {
    const { calls, rest } = transcript.contents;
    const marks = calls.length > 0 ? calls : rest;
    const firstOwn = marks.findIndex((mark) => !seen.has(mark));
    if (marks.length > 0 && firstOwn < 0) repeats.set(transcript, "all");
    else if (calls.length > 0 && firstOwn > 0) repeats.set(transcript, firstOwn);
    for (const mark of calls.concat(rest)) seen.add(mark);
  }
  return repeats;
}

/** The tasks of a fork that ended before it left the session that it copied. */
export function copiedTasks({ actions, timeline }: Evidence, copiedCalls: number): Set<number> {
  const own = actions.filter(({ within, call }) => within.session === timeline.sessions[0] && UNIQUE_ID.test(call.id));
  const length = copiedCalls > 0 ? (own[copiedCalls]?.within.task.number ?? 1) - 1 : 0;
  return new Set(Array.from({ length }, (_, index) => index + 1));
}
