// .conduct/runs/<id>/run.json, and trials/<name>/{trial.json,timeline.json,events.jsonl} under it.

import { randomBytes } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { writeFileAtomically } from "../base/files/atomic-write.ts";
import { repositoryOf } from "../base/files/git.ts";
import { fingerprint } from "../base/files/hash.ts";
import { makeOwnFolder } from "../base/files/own-folder.ts";
import { InputError, messageOf } from "../base/input/problem.ts";
import { MEGABYTE, readTextFile } from "../base/input/text-file.ts";
import { count } from "../base/text/phrases.ts";
import { blotOut } from "../base/text/secret-forms.ts";
import { configNameIn } from "../project/config-names.ts";
import { type Format, upToDate, VERSIONS } from "../record/formats.ts";
import type { Timeline } from "../record/timeline.ts";
import { fromFirstFormat } from "./first-format.ts";
import type { Run, RunInfo, Trial } from "./run.ts";

const RUNS_FOLDER = ".conduct/runs";
const MAX_BYTES = 500 * MEGABYTE;

/** Starts a stored run in a new folder of the project. */
export function createRun(root: string, info: Omit<RunInfo, "version" | "startedAt">): Run {
  const startedAt = new Date().toISOString();
  const dir = join(root, RUNS_FOLDER, `${startedAt.replace(/[:.]/g, "-")}-${randomBytes(2).toString("hex")}`);
  const run: Run = { version: VERSIONS.run, startedAt, ...info, dir, trials: [] };
  makeOwnFolder(root);
  saveRunInfo(run);
  return run;
}

export function saveRunInfo({ dir, trials, ...info }: Run): void {
  const problems = info.problems.map((problem) => ({ ...problem, message: blotOut(problem.message) }));
  const json = JSON.stringify({ ...info, problems, stored: trials.length }, null, 2);
  writeFileAtomically(join(dir, "run.json"), `${json}\n`);
}

/** A trial's folder within its run. Nothing of the id but letters and digits reaches the path. */
export function trialFolder({ scenario, file, attempt }: Pick<Trial, "scenario" | "file" | "attempt">): string {
  return `trials/${scenario.replace(/[^\w-]+/g, "_").slice(0, 60)}-${fingerprint(file).slice(0, 8)}-${attempt}`;
}

/** Adds a trial to a run. trial.json is written last, so a folder without one is a trial that did not finish. */
export function saveTrial(run: Run, trial: Trial, timeline: Timeline | undefined, events: unknown[] = []): void {
  const folder = join(run.dir, trial.folder);
  if (events.length > 0)
    writeFileAtomically(join(folder, "events.jsonl"), events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  if (timeline) saveTimeline(run, trial, timeline);
  writeFileAtomically(join(folder, "trial.json"), `${JSON.stringify(trial, null, 2)}\n`);
  run.trials.push(trial);
}

export function saveTimeline({ dir }: Pick<Run, "dir">, { folder }: Trial, timeline: Timeline): void {
  writeFileAtomically(join(dir, folder, "timeline.json"), JSON.stringify(timeline));
}

export function readRunInfo(dir: string): RunInfo {
  const info = readStored<RunInfo>("run", join(dir, "run.json"), "scenarios");
  return info.kind === "audit" ? info : fromFirstFormat(info);
}

export function readRun(dir: string): Run {
  const trials = foldersWith(join(dir, "trials"), "trial.json").flatMap((folder) => readTrial(folder) ?? []);
  const info = readRunInfo(dir);
  const missing = (info.stored ?? 0) - trials.length;
  const stopped = missing > 0 ? `Its folder lacks ${count(missing, "trial")}` : info.stopped;
  return inOrder({ ...info, stopped, dir, trials });
}

/** A power cut can leave a trial's files empty or cut short. Such a trial did not finish, and the run lacks it. */
function readTrial(folder: string): Trial | undefined {
  if (statSync(join(folder, "timeline.json"), { throwIfNoEntry: false })?.size === 0) return undefined;
  const file = join(folder, "trial.json");
  try {
    return { ...readStored<Trial>("trial", file, "violations"), folder: `trials/${basename(folder)}` };
  } catch (error) {
    if (readFileSync(file, "utf8").trimEnd().endsWith("}")) throw error;
    return undefined;
  }
}

/** A run with its trials in the order of its scenarios, whatever order they ended in. */
export function inOrder(run: Run): Run {
  const rank = new Map(run.scenarios.map(({ file }, index) => [file, index]));
  const compare = (a: Trial, b: Trial): number =>
    (rank.get(a.file) ?? 0) - (rank.get(b.file) ?? 0) || a.attempt - b.attempt;
  return { ...run, trials: run.trials.toSorted(compare) };
}

/** Absent for a trial that never began. */
export function readTimeline({ dir }: Pick<Run, "dir">, { folder }: Trial): Timeline | undefined {
  const file = join(dir, folder, "timeline.json");
  return existsSync(file) ? readStored<Timeline>("timeline", file, "sessions") : undefined;
}

/** The folders of a project's stored runs, newest first. */
export function listRuns(root: string): string[] {
  return foldersWith(join(root, RUNS_FOLDER), "run.json").reverse();
}

/** The newest run that `accepts`. */
export function latestRun(root: string, accepts: (info: RunInfo) => boolean = () => true): Run | undefined {
  const dir = listRuns(root).find((each) => accepts(readRunInfo(each)));
  return dir === undefined ? undefined : readRun(dir);
}

/** The latest of `run`. A later command's run, which cannot be resumed, must not be taken for it. */
export function runToResume(root: string): Run {
  const latest = listRuns(root).find((dir) => readRunInfo(dir).kind !== "audit");
  if (latest === undefined) throw new InputError("There is no run to resume.");
  const info = readRunInfo(latest);
  const run = latestRun(root, ({ kind }) => kind === "run");
  const isWhole = ({ finishedAt, stopped }: RunInfo): boolean => finishedAt !== undefined && stopped === undefined;
  if (run && (run.dir === latest || (isWhole(info) && !isWhole(run)))) return run;
  throw new InputError(
    `There is no run to resume. The latest is of \`conduct ${info.kind}\`, and only those of \`conduct run\` can be resumed.`,
  );
}

/** The run that a user names, by folder or by id; with no name, the latest. */
export function findRun(root: string, name: string = "latest", from: string = root): Run {
  const places =
    name === "latest"
      ? listRuns(holderOfRuns(root))
      : [from, root, join(root, RUNS_FOLDER)].map((base) => resolve(base, name));
  const dir = places.find((place) => existsSync(join(place, "run.json")));
  if (dir === undefined)
    throw new InputError(
      name === "latest"
        ? `There is no stored run in ${RUNS_FOLDER}. Start one with: conduct run`
        : `There is no stored run "${name}".`,
    );
  return readRun(dir);
}

/** With no conduct.yaml to mark a project, an audit stores its run at the top of the repository. */
export function holderOfRuns(root: string): string {
  const isMarked = existsSync(join(root, RUNS_FOLDER)) || configNameIn(root);
  return isMarked ? root : (repositoryOf(root) ?? root);
}

function foldersWith(parent: string, file: string): string[] {
  const names = existsSync(parent) ? readdirSync(parent).sort() : [];
  return names.map((name) => join(parent, name)).filter((folder) => existsSync(join(folder, file)));
}

function readStored<Stored extends { version: number }>(format: Format, file: string, list: keyof Stored): Stored {
  const text = readTextFile(file, MAX_BYTES);
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    throw InputError.at(file, 1, `is damaged: ${messageOf(error)}`);
  }
  const stored = upToDate(format, parsed, file) as Stored | null;
  if (stored?.version !== VERSIONS[format] || !Array.isArray(stored[list]))
    throw InputError.at(file, 1, "is not part of a stored run");
  return stored;
}
