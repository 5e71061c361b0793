import type { Problem } from "../base/input/problem.ts";
import type { Plan } from "../project/plan.ts";
import type { Project } from "../project/project.ts";
import type { Selection } from "../project/scenarios/selection.ts";
import type { RunSettings } from "../store/run.ts";

/** What a run will play, settled before anything is started or stored. */
export interface RunPlan {
  project: Project;
  selection: Selection;
  settings: RunSettings;
  model: string;
  runtime: string;
  runtimeVersions: Record<string, string>;
  plans: Plan[];
  /** Files that could not be used. They do not stop the others. */
  problems: Problem[];
}
