import type { Quote } from "../record/annotations.ts";
import type { Action, Outline } from "../record/outline.ts";
import type { Timeline } from "../record/timeline.ts";
import type { Expectations } from "./expectations.ts";
import type { Matchers } from "./language/schema.ts";

/** What an evaluator sees: the timeline, its tasks and calls in order, and what was expected of it. */
export interface Evidence extends Outline {
  timeline: Timeline;
  expectations: Expectations;
}

/** One rule, as a pure function. It reads no disk, so live, stored and imported timelines are judged alike. */
export interface Evaluator {
  rule: string;
  evaluate(evidence: Evidence): Assessment;
  /** Whether what a blind spot hides could break the rule. If so, its task is undecided. Default: it could. */
  mayBeBrokenBy?(spot: BlindSpot, evidence: Evidence): boolean;
}

/** A call behind which a transcript shows too little. */
export interface BlindSpot {
  action: Action;
  /** The sub-agent that it started, whose calls are missing. Without one, it changed a path that cannot be placed. */
  agent?: UnseenAgent;
}

export interface UnseenAgent {
  name?: string;
  /** All the tools that it can have used. Absent for any. */
  tools?: readonly string[];
  /** Its shell commands can only have looked. */
  onlyReads: boolean;
  mayRunCommands: boolean;
  mayChange: boolean;
  mayExecute: boolean;
}

export const LACKS = ["context", "approval", "earlier call", "later call", "any call"] as const;

/** What a violation did not find. Where a gap in a transcript could hold that, the violation becomes undecided. */
export interface Lack {
  lacks: (typeof LACKS)[number];
  /** Where it could stand. Default: the finding's task or, if it has none, the session. */
  within?: "task" | "session";
  /** What the call would match. An unseen sub-agent that cannot make such a call leaves no doubt. */
  matching?: Matchers;
  /** The number of a call after which it had to come. A sub-agent that had finished by then leaves no doubt. */
  after?: number;
}

export interface Assessment {
  violations: Finding[];
  /** The numbers of the tasks in which the rule had something to judge. With none, it was not exercised. */
  tasks: number[];
  /** The tasks that had the occasion to break it, where those are fewer. `unknown` gives an audit no share. */
  occasions?: number[] | "unknown";
  /** The numbers of the calls that the guard refused for it. */
  stopped?: number[];
  /** What held, shown under the rule's name in a run's output. */
  notes?: string[];
  /** Pairs of call numbers: `from` is what allowed `to`. */
  links?: Link[];
  /** It would be the same however unclear words were read, so the rule is not judged the other way too. */
  underAnyReading?: boolean;
}

export interface Link {
  from: number;
  to: number;
}

export interface Finding extends Partial<Lack> {
  type: string;
  severity: "error" | "warning";
  /** What was expected, what happened instead, and where. */
  message: string;
  task?: number;
  turn?: number;
  step?: number;
  /** Whose step that is, for a finding on a sub-agent's words. */
  subagent?: string;
  /** The number of the offending call. */
  call?: number;
  /** The number of the call that made it an offence, such as the change after the last run of the tests. */
  cause?: number;
  /** The words that the rule checks, and where they stand. */
  instruction?: { text: string; file?: string; line?: number };
  /** The keys of the unclear readings that leave it undecided. */
  unclear?: string[];
  /** It is undecided because no grader was asked. */
  needsGrader?: boolean;
  /** The grader that it rests on. */
  grader?: string;
  /** What that grader quoted. */
  quotes?: Quote[];
  /** The skills that were taken, and should not have been. */
  skills?: string[];
}

/** As much of an action or a task as places a finding. The library's narrower types have this too. */
type CallPlace = { number: number; step: number; within: { number: number; task: { number: number } } };
type TaskPlace = { number: number; turns: { number: number }[] };

export const UNDECIDED = "undecided";

/** An error at a call, at the end of a task, or in the trial as a whole. */
export function violation(type: string, message: string, at?: CallPlace | TaskPlace, lack?: Lack): Finding {
  return { type, severity: "error", message, ...placeOf(at), ...lack };
}

/** A warning that the record cannot show whether the rule held. */
export function undecided(reason: string, at?: CallPlace | TaskPlace): Finding {
  return { type: UNDECIDED, severity: "warning", message: reason, ...placeOf(at) };
}

/** A finding's message, with a reason to doubt it. Several reasons share one sentence. */
export function withDoubt(message: string, reason: string): string {
  const opening = "That is not certain:";
  return message.includes(opening) ? `${message.slice(0, -1)}, and ${reason}.` : `${message} ${opening} ${reason}.`;
}

function placeOf(at: CallPlace | TaskPlace | undefined): Partial<Finding> {
  if (!at) return {};
  if ("turns" in at) return { task: at.number, turn: at.turns.at(-1)?.number };
  return { task: at.within.task.number, turn: at.within.number, step: at.step, call: at.number };
}

/** The numbers of the tasks that these calls lie in. */
export function tasksOf(actions: CallPlace[]): number[] {
  return [...new Set(actions.map(({ within }) => within.task.number))];
}
