import type { Operation } from "../../record/operation.ts";
import type { Action } from "../../record/outline.ts";
import type { Timeline } from "../../record/timeline.ts";

/** What a matcher is tried on: one operation of a call. */
export interface Candidate {
  action: Action;
  operation: Operation;
  timeline: Timeline;
}

/** `true`, `false`, or a text that says why the record cannot tell. */
export type Match = boolean | string;

export function all(parts: Match[]): Match {
  return parts.includes(false) ? false : (parts.find((part) => part !== true) ?? true);
}

export function any(parts: Match[]): Match {
  return parts.includes(true) || (parts.find(Boolean) ?? false);
}

/** What cannot be told stays so. */
export function negate(match: Match): Match {
  return typeof match === "string" ? match : !match;
}
