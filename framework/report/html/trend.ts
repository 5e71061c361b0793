import { resolve } from "node:path";
import { InputError } from "../../base/input/problem.ts";
import { promptChangesBetween } from "../../store/fingerprints.ts";
import { judgedCounts } from "../../store/rates.ts";
import { playedProject, type Run, type RunInfo } from "../../store/run.ts";
import { listRuns, readRun, readRunInfo } from "../../store/run-folder.ts";
import { shareOf } from "./rate-tables.ts";
import type { TrendPoint } from "./run-data.ts";

const MAX_POINTS = 20;

/** The pass rates of a run and of the earlier ones that can be compared with it, oldest first. */
export function trendOf(root: string, run: Run): TrendPoint[] {
  const latest = pointOf(run);
  if (!latest || !playedProject(run)) return [];
  const points = [latest];
  const ownFolders = new Set(run.trials.map(({ folder }) => resolve(run.dir, folder, "../..")));
  const subject = subjectOf(run);
  const comparable = (info: RunInfo): boolean =>
    info.startedAt < run.startedAt && Boolean(info.finishedAt) && !info.stopped && subjectOf(info) === subject;
  for (const dir of listRuns(root)) {
    if (points.length >= MAX_POINTS) break;
    try {
      const point = !ownFolders.has(dir) && comparable(readRunInfo(dir)) && pointOf(readRun(dir));
      if (point) points.unshift(point);
    } catch (error) {
      // An old run that cannot be read must not cost this one its report.
      if (!(error instanceof InputError)) throw error;
    }
  }
  return points.map(({ info, share }, index) => ({
    startedAt: info.startedAt,
    share,
    changed: promptChangesBetween(points[index - 1]?.info ?? info, info).map(({ file }) => file),
  }));
}

function pointOf({ trials, ...info }: Run): { info: RunInfo; share: TrendPoint["share"] } | undefined {
  const share = shareOf(judgedCounts(trials));
  return share && { info, share };
}

/** What a run measured. A gate repeats doubtful scenarios most, so its overall rate is like only another gate's. */
function subjectOf({ kind, runtime, model, settings, scenarios }: RunInfo): string {
  const files = scenarios.map(({ file }) => file).sort();
  return JSON.stringify([
    kind === "baseline" ? "run" : kind,
    runtime,
    model,
    settings.agent,
    settings.promptVariant,
    files,
  ]);
}
