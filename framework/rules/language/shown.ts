// The parts of a trial that a rule can be about.
import type { Action, Outline, PlacedStep, Task } from "../../record/outline.ts";

export const ABOUT = ["transcript", "answer", "changes"] as const;

/** Besides the words that users write: a file as the trial left it, the new files' paths, or the calls of some tools. */
export type About = (typeof ABOUT)[number] | { file: string } | "new files" | { callsOf: string[] };

/** The agent's last message to the user, in the session or in one task. */
export function answerOf({ steps }: Outline, task?: Task): PlacedStep | undefined {
  return steps.findLast(({ text, within }) => text.trim() && !within.parent && (!task || within.task === task));
}

export function callsOfTools({ actions }: Outline, tools: string[]): Action[] {
  return actions.filter(({ call }) => tools.includes(call.tool));
}
