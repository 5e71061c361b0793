// What a user's evaluator may rely on. The objects hold more, which changes from release to release.
import type { Call, Session, Timeline, Turn } from "../record/timeline.ts";
import type { Assessment, UnseenAgent } from "../rules/evaluator.ts";
import type { Expectations } from "../rules/expectations.ts";

/** One rule, as a pure function. */
export interface Evaluator {
  rule: string;
  evaluate(evidence: Evidence): Assessment;
  /** Whether what a blind spot hides could break the rule. If so, its task is undecided. Default: it could. */
  mayBeBrokenBy?(spot: BlindSpot, evidence: Evidence): boolean;
}

/** The timeline, its tasks, turns and calls in order, and what was expected of it. */
export interface Evidence {
  timeline: Timeline;
  tasks: Task[];
  turns: PlacedTurn[];
  actions: Action[];
  expectations: Expectations;
}

/** A user's request, with the turns that continue it. Tasks, turns, steps and calls are counted from 1. */
export interface Task {
  number: number;
  turns: PlacedTurn[];
  actions: Action[];
}

/** A turn of the user's, or of a sub-agent's within it. */
export interface PlacedTurn {
  number: number;
  turn: Turn;
  session: Session;
  task: Task;
}

/** A call, with its place. */
export interface Action {
  number: number;
  call: Call;
  step: number;
  within: PlacedTurn;
}

/** A call behind which a transcript shows too little. */
export interface BlindSpot {
  action: Action;
  /** The sub-agent that it started, whose calls are missing. Without one, it changed a path that cannot be placed. */
  agent?: UnseenAgent;
}
