import { InputError } from "../base/input/problem.ts";
import type { Project } from "../project/project.ts";
import type { Selection } from "../project/scenarios/selection.ts";
import { runScenarios as playScenarios } from "../run/run-scenarios.ts";
import type { RunSettings, Run as StoredRun, Trial } from "../store/run.ts";
import { findRun, readTimeline } from "../store/run-folder.ts";
import { type TimelineWithExpectations, withExpectations } from "./timelines.ts";

/** What a program may rely on of a stored run. */
export type Run = Pick<StoredRun, "dir" | "trials" | "model" | "stopped" | "problems">;

export interface RunListener {
  /** Ends the run early, keeping the trials that have finished. */
  signal?: AbortSignal;
  onTrial?(trial: Trial, run: Run): void;
}

/** Plays and judges the selected scenarios, and stores the run. */
export const runScenarios: (
  project: Project,
  selection?: Selection,
  settings?: RunSettings,
  listener?: RunListener,
) => Promise<Run> = playScenarios;

/** A stored run, by its folder or id. Default: the latest. */
export function loadRun(project: Project, name?: string): Run {
  return findRun(project.root, name);
}

/** A trial's timeline, which `evaluate` and the matchers then judge with its scenario's settings. */
export function loadTimeline(project: Project, run: Run, trial: Trial): TimelineWithExpectations {
  // Half a record could keep every rule.
  const timeline = trial.incomplete ? undefined : readTimeline(run, trial);
  if (!timeline) throw new InputError(`${trial.scenario} was not played to its end: ${trial.reason}`);
  return withExpectations(timeline, trial.expectations, project);
}
