import type { Problem } from "../base/input/problem.ts";
import type { Overrides } from "../project/plan.ts";
import type { OnDemandFile } from "../project/prompt/on-demand.ts";
import type { Selection } from "../project/scenarios/selection.ts";
import type { GraderUsage } from "../record/annotations.ts";
import { replyOf } from "../record/dialogue.ts";
import type { VERSIONS } from "../record/formats.ts";
import { replyTo } from "../record/questions.ts";
import { callsOf, sumUsage, type Timeline, type Usage, usageOf } from "../record/timeline.ts";
import type { Expectations } from "../rules/expectations.ts";
import type { Outcome, Verdict } from "../rules/judge.ts";
import type { GateDecision } from "./decision.ts";
import type { Conditions, FingerprintedScenario } from "./fingerprints.ts";

/** How a run plays its scenarios. */
export interface RunSettings extends Overrides {
  /** Trials of each scenario. Default: 1. */
  repeat?: number;
  /** Trials at once. Default: 4 on a real model, 1 or 2 on the scripted one. */
  concurrency?: number;
  /** Store a copy of each final workspace. */
  keep?: boolean;
  /** With false, trials are recorded and not judged. */
  evaluators?: boolean;
  /** Start no more trials once this many dollars are spent. */
  budget?: number;
  maxTrials?: number;
  /** For a baseline: the fall that the gate is to find, in percentage points. */
  detect?: number;
}

/** What run.json holds. */
export interface RunInfo extends Conditions {
  version: typeof VERSIONS.run;
  /** The command that made it. */
  kind: "run" | "audit" | "baseline" | "gate" | "ablate" | "compare";
  /** `scripted`, `pinned` or provider/model; for an audit, what its transcripts name. */
  model: string;
  /** The runtime of each scenario that names none of its own. An audit has none. */
  runtime?: string;
  startedAt: string;
  /** Absent while it runs, and after it was killed. */
  finishedAt?: string;
  /** How many trials it had stored when this was written, so that a copy that lacks some is known. */
  stored?: number;
  /** The process that plays it. */
  pid?: number;
  /** Why it ended before all its trials were played. */
  stopped?: string;
  selection: Selection;
  settings: RunSettings;
  /** What it set out to play, in order. */
  scenarios: (FingerprintedScenario & { id: string; minPassRate?: number })[];
  /** Those of its prompt files that are loaded on demand, by path in the project. */
  onDemand?: Record<string, OnDemandFile>;
  /** Under `fixture: .`, a fingerprint of the repository's files, by which `--resume` knows them again. */
  checkout?: string;
  /** Files that could not be used. */
  problems: Problem[];
  /** What the gate concluded, once it has. */
  gate?: GateDecision;
  /** In an ablation, the section that the prompt lacked. */
  without?: string;
  /** In a comparison, the label of the side that it played. */
  side?: string;
}

/** What trial.json holds: one play of one scenario, or one transcript. */
export interface Trial extends Verdict, TrialCounts {
  version: typeof VERSIONS.trial;
  scenario: string;
  name: string;
  file: string;
  /** Which of its scenario's trials it is, from 1. */
  attempt: number;
  /** Its folder, within the run's. */
  folder: string;
  model: string;
  runtime?: string;
  agent?: string;
  durationMs: number;
  events: number;
  /** Whether its folder holds a copy of the final workspace. */
  kept?: boolean;
  /** Set when it was not played to its end, so that judging it again cannot make it a pass or a failure. */
  incomplete?: boolean;
  /** As in its timeline. */
  refusedConnections?: string[];
  expectations: Expectations;
  /** What the grader was asked for it, if anything. `usage` is the agent's alone. */
  grader?: GraderUsage;
}

export interface TrialCounts {
  turns: number;
  /** Sub-agents' included. */
  toolCalls: number;
  /** The approving answers given, by a turn or by the strategy. */
  approvals: number;
  usage: Usage;
}

export interface Run extends RunInfo {
  /** Absolute. */
  dir: string;
  trials: Trial[];
}

/** Whether it played the project's scenarios on the project's prompt. A side of a comparison may have had another. */
export function playedProject({ kind }: Pick<RunInfo, "kind">): boolean {
  return kind === "run" || kind === "baseline" || kind === "gate";
}

export function countsOf(timeline: Timeline | undefined, { prompts }: Expectations): TrialCounts {
  if (!timeline) return { turns: 0, toolCalls: 0, approvals: 0, usage: sumUsage([]) };
  const turns = timeline.sessions[0]?.turns ?? [];
  const calls = callsOf(timeline);
  const byTurns = turns.slice(1).filter((turn) => replyOf(turn, prompts[turn.prompt ?? -1] ?? {}) === "approve");
  const byStrategy = calls.filter((call) => call.permission === "approve" || replyTo(call) === "approve");
  return {
    turns: turns.length,
    toolCalls: calls.length,
    approvals: byTurns.length + byStrategy.length,
    usage: usageOf(timeline),
  };
}

export function tally(trials: readonly Pick<Trial, "outcome">[]): Record<Outcome, number> {
  const counts = { pass: 0, fail: 0, error: 0, skip: 0 };
  for (const { outcome } of trials) counts[outcome]++;
  return counts;
}

export const EXIT = { passed: 0, failed: 1, badInput: 2, inconclusive: 3 } as const;
