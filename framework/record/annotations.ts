import type { Usage } from "./usage.ts";

/** A grader's answer to one yes-or-no question about a timeline. */
export interface Annotation {
  /** Names the question. It begins with what that is about: "session", "turns 1,2", "turn 2" or "call 5". */
  key: string;
  /** As it was put to the grader. */
  question?: string;
  /** A fingerprint of the question and the transcript. */
  asked: string;
  /** Set when the transcript was too long for the grader, which then gave no answer. */
  tooLong?: boolean;
  /** How many outputs the grader saw only in part. */
  shortened?: number;
  /** The model that answered, as `[RUNTIME:]MODEL`. */
  grader: string;
  verdict: "yes" | "no" | "unclear";
  reason: string;
  quotes: Quote[];
}

/** Words that the grader quoted, and where they stand. One with no `turn` is not in the transcript. */
export interface Quote {
  text: string;
  turn?: number;
  step?: number;
  /** Set where the step is a sub-agent's, which counts its own. */
  subagent?: string;
  call?: number;
}

/** What a grader was asked for one trial, apart from the agent's own usage. */
export interface GraderUsage extends Usage {
  model: string;
  calls: number;
}

/** The latest answer to a question. */
export function answerTo({ annotations }: { annotations?: Annotation[] }, key: string): Annotation | undefined {
  return annotations?.findLast((each) => each.key === key);
}

/** The part of the timeline that an answer is about. */
export function partAnswered({ key }: Annotation): string {
  return /^\w+(?: [\d,]+)?/.exec(key)?.[0].replace(/^turns(?= \d+$)/, "turn") ?? "";
}
