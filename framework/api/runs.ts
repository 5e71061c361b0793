import { InputError } from "../base/input/problem.ts";
import type { Project } from "../project/project.ts";
import type { Run, Trial } from "../store/run.ts";
import { findRun, readTimeline } from "../store/run-folder.ts";
import { type TimelineWithExpectations, withExpectations } from "./timelines.ts";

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
