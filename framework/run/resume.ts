import { InputError } from "../base/input/problem.ts";
import { isRunning } from "../base/system/processes.ts";
import { someOf } from "../base/text/phrases.ts";
import type { Project } from "../project/project.ts";
import { promptChangesBetween, versionChanges } from "../store/fingerprints.ts";
import type { Run, RunSettings } from "../store/run.ts";
import { runToResume, saveRunInfo } from "../store/run-folder.ts";
import { ActiveRun, type RunListener } from "./active-run.ts";
import { checkoutFingerprint, fingerprintsOf } from "./fingerprints.ts";
import { planRun, playAll } from "./run-scenarios.ts";

/** Finishes the latest run as it was started. Of `given`, only the limits and the concurrency are taken. */
export async function resumeRun(project: Project, given: RunSettings = {}, listener?: RunListener): Promise<Run> {
  const stored = runToResume(project.root);
  if (stored.pid !== undefined && stored.pid !== process.pid && isRunning(stored.pid)) {
    throw new InputError(`The latest run is still going, in process ${stored.pid}.`);
  }
  for (const key of ["model", "runtime", "agent", "timeout", "repeat", "promptVariant", "grader"] as const) {
    const original = key === "model" || key === "runtime" ? stored[key] : stored.settings[key];
    if (given[key] !== undefined && given[key] !== original)
      throw new InputError(`Cannot resume with another ${key}: the run was started with ${original ?? "none"}.`);
  }
  const { budget, maxTrials, concurrency = stored.settings.concurrency } = given;
  const planned = await planRun(project, stored.selection, { ...stored.settings, budget, maxTrials, concurrency });
  const now = fingerprintsOf(planned);
  const changed = [
    ...(planned.runtime === stored.runtime ? [] : [`the runtime (${stored.runtime}, now ${planned.runtime})`]),
    ...versionChanges(stored, now).map((change) => `the version of ${change}`),
    ...promptChangesBetween(stored, now).map(({ file }) => file),
  ];
  if (changed.length === 0 && stored.checkout && stored.checkout !== checkoutFingerprint(planned))
    changed.push("the repository's files, which are the fixture,");
  if (changed.length > 0)
    throw new InputError(`Cannot resume: ${someOf(changed)} changed since the run began. Start a new run.`);

  // The trial that met a refused key or a spent quota is owed another try.
  const trials = stored.trials.filter(({ outcome, reason }) => outcome !== "error" || reason !== stored.stopped);
  const run: Run = {
    ...stored,
    trials,
    settings: planned.settings,
    pid: process.pid,
    stopped: undefined,
    finishedAt: undefined,
  };
  saveRunInfo(run);
  return playAll(new ActiveRun(project, run, planned.plans, listener), planned.plans, listener);
}
