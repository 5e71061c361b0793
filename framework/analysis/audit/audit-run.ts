// What an audit stores beyond any run. An audit of an earlier release lacks most of it.
import type { Searched } from "../../runtimes/transcripts/project-sessions.ts";
import type { Run, Trial } from "../../store/run.ts";
import type { Share } from "./shares.ts";
import type { Sighting } from "./sightings.ts";

export interface AuditRun extends Run {
  trials: AuditTrial[];
  /** Where it looked for the project's sessions, if it was given no path. */
  searched?: Searched[];
  leftOut?: { copies: number; reviewers: number };
  /** The named rules that it applied though conduct.yaml does not list them. */
  suggested?: string[];
}

export interface AuditTrial extends Trial, AuditFigures {
  /** In milliseconds. */
  startedAt?: number;
  /** How many of its first calls repeat a session that it was forked from, and are judged there. */
  copiedCalls?: number;
}

export interface AuditFigures {
  shares?: Share[];
  /** The same, by the week in which each task began and the model that worked on it. */
  weeks?: { week?: string; model?: string; shares: Share[] }[];
  /** One for each violation, in their order. */
  sightings?: Sighting[];
  /** Part of the transcript cannot be read. */
  damaged?: boolean;
}
