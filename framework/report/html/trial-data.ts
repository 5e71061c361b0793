// What the page shows of one trial when it is opened.
import type { Annotation } from "../../record/annotations.ts";
import type { HookRun } from "../../record/hook-runs.ts";
import type { Call } from "../../record/timeline.ts";
import type { Link } from "../../rules/evaluator.ts";
import type { Outcome, Violation } from "../../rules/judge.ts";
import type { FileDiff } from "../file-diffs.ts";

export interface TrialDetail {
  violations: FindingView[];
  rules: { rule: string; standing: RuleStatus; notes: string[]; stopped: number[] }[];
  links: (Link & { rule: string })[];
  /** Each session's agent, the user's conversation first. */
  lanes: string[];
  turns: TurnView[];
  /** What the reader should know of the record as a whole, such as that it was ended early. */
  remarks: string[];
  setup: CommandView[];
  checks: CommandView[];
  answers: AnswerView[];
}

/** One answer of a grader. A quote without a place is not in the transcript. */
export interface AnswerView extends Pick<Annotation, "grader" | "reason" | "shortened"> {
  question: string;
  about: string;
  /** Absent when the transcript was too long to ask. */
  verdict?: Annotation["verdict"];
  quotes: { text: string; place?: Place }[];
}

export type FindingView = Violation & { place?: Place };

/** Where a link into the conversation leads: to a call, or else to the turn, step or end of a turn with the id `at`. */
export interface Place {
  label: string;
  call?: number;
  at?: string;
}

/** A command of the scenario's `setup` or `verify`. */
export interface CommandView {
  run: string;
  outcome: Outcome | "undecided";
  ending: string;
  output: string;
}

/** How a rule fared in a trial. */
export type RuleStatus = "broke" | "undecided" | "kept" | "idle";

export interface TurnView {
  id: string;
  /** The id of the place after its last step. */
  endId: string;
  /** The user's turn that this is, or lies within. */
  number: number;
  task: number;
  lane: number;
  /** Who spoke it. A sub-agent's turn has none. */
  speaker?: string;
  text: string;
  /** What the model received in its place, where it ran a slash command. */
  expanded?: string;
  attachments: string[];
  /** The hooks that ran in it, other than those of its calls. */
  hooks: HookView[];
  steps: StepView[];
}

export interface HookView extends Pick<HookRun, "event" | "command" | "outcome" | "output"> {
  ending: string;
}

export interface StepView {
  id: string;
  /** A compaction has none. */
  number?: number;
  text: string;
  calls: CallView[];
}

export interface CallView extends Pick<Call, "tool" | "status" | "output" | "faked"> {
  number: number;
  /** What it acted on, in a line. */
  subject: string;
  /** How it ended, unless it simply succeeded. */
  ending?: string;
  /** It failed, or a program in it did. */
  failed: boolean;
  input: [name: string, value: string][];
  /** What the model gave, where a hook rewrote it. */
  asked?: CallView["input"];
  hooks: HookView[];
  /** What else the record says of it, such as the lines that a read showed. */
  remarks: string[];
  diffs: FileDiff[];
  /** The turns of the sub-agent that it started. */
  turns: TurnView[];
}
