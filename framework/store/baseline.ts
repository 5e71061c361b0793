import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Static } from "@sinclair/typebox";
import { writeFileAtomically } from "../base/files/atomic-write.ts";
import { commitOf } from "../base/files/commit.ts";
import { git } from "../base/files/git.ts";
import { normalizePath } from "../base/files/paths.ts";
import { InputError } from "../base/input/problem.ts";
import { Reporter } from "../base/input/reporter.ts";
import { checkSchema } from "../base/input/schema-check.ts";
import { amount, keys, mapOf, Type, text, texts } from "../base/input/schema-parts.ts";
import { MEGABYTE, readTextFile } from "../base/input/text-file.ts";
import { parseYaml } from "../base/input/yaml-file.ts";
import type { Project } from "../project/project.ts";
import { upToDate } from "../record/formats.ts";
import { DEFAULT_RUNTIME, RUNTIMES } from "../runtimes/index.ts";
import { fromFirstFormat } from "./first-format.ts";

const MAX_BYTES = 4 * MEGABYTE;
const MAX_TRIALS = 1_000_000;

const entrySchema = keys(
  {
    id: text(),
    file: text(),
    passes: amount(),
    trials: Type.Integer({ minimum: 1, maximum: MAX_TRIALS }),
    undecided: amount("How many of its trials left a rule undecided. They are no passes"),
    answeredBy: texts("The models that answered, which an alias does not tell"),
    agents: texts("Every agent that took part in its trials"),
    fingerprint: text(),
    grading: text("Of its grader and the questions of its `judge` rules"),
    own: mapOf(text(), "Of its fixture, and of the prompt files that only it has"),
    reached: texts("The files of `onDemand` that it reached, or their folders"),
    mayReachAny: Type.Boolean({ description: "A call of its trials may have read any file" }),
  },
  ["id", "file", "passes", "trials", "agents", "fingerprint"],
);

const baselineSchema = keys(
  {
    version: amount(undefined, 1),
    runtime: text(),
    model: text(),
    promptVariant: text(),
    detect: Type.Integer({ minimum: 1, maximum: 99 }),
    selection: keys({ patterns: texts(), from: text(), tags: texts(), agent: text(), suite: text(), files: texts() }),
    conductVersion: text(),
    unknownFingerprints: Type.Boolean(),
    runtimeVersions: mapOf(text()),
    providers: text(),
    evaluators: mapOf(text()),
    fingerprints: mapOf(text(), "Of conduct.yaml and each prompt file"),
    onDemand: mapOf(Type.String(), "The files that are loaded on demand, each with what every request carries of it"),
    scenarios: Type.Array(entrySchema),
  },
  ["version", "runtime", "model", "selection", "fingerprints", "scenarios"],
);

/** How often each scenario passed, and what the agent had before it then. */
export type Baseline = Static<typeof baselineSchema>;
export type BaselineEntry = Static<typeof entrySchema>;

type Place = Pick<Project, "root" | "scenarioFolder">;

/** A baseline and where it came from, or only where it was looked for. */
export interface FoundBaseline {
  baseline?: Baseline;
  source: string;
}

/** The path of a runtime's baseline in the project: `evals/baseline.json` for the default one, `evals/baseline.NAME.json` else. */
export function baselineFile({ root, scenarioFolder }: Place, runtime: string = DEFAULT_RUNTIME.name): string {
  const name = runtime === DEFAULT_RUNTIME.name ? "baseline.json" : `baseline.${runtime}.json`;
  return normalizePath(root, join(scenarioFolder, name));
}

/** A runtime's baseline in the working tree, if it has one. */
export function readBaseline(project: Place, runtime?: string): Baseline | undefined {
  const file = baselineFile(project, runtime);
  const path = resolve(project.root, file);
  return existsSync(path) ? parseBaseline(readTextFile(path, MAX_BYTES, file), file) : undefined;
}

/** A runtime's baseline, in a git commit or else the working tree. With none, another's, so that it can be named. */
export async function findBaseline(project: Place, runtime: string, ref?: string): Promise<FoundBaseline> {
  const commit = ref === undefined ? undefined : await commitOf(project.root, ref);
  const sourceOf = (name: string): string => (ref === undefined ? "" : `${ref}:`) + baselineFile(project, name);
  for (const name of new Set([runtime, ...RUNTIMES.map((each) => each.name)])) {
    const baseline = commit
      ? await readCommitted(project.root, commit, baselineFile(project, name), sourceOf(name))
      : readBaseline(project, name);
    if (baseline) return { baseline, source: sourceOf(name) };
  }
  return { source: sourceOf(runtime) };
}

async function readCommitted(root: string, commit: string, file: string, name: string): Promise<Baseline | undefined> {
  if ((await git(root, ["ls-tree", commit, "--", file])) === "") return undefined;
  return parseBaseline(await git(root, ["show", `${commit}:./${file}`]), name);
}

/** Writes it whole or not at all, with no date and one line a scenario, so that a diff shows only what changed. */
export function writeBaseline(project: Place, { scenarios, ...rest }: Baseline): void {
  const lines = scenarios
    .toSorted((a, b) => (a.file < b.file ? -1 : 1))
    .map(({ id, passes, trials, ...more }) =>
      JSON.stringify({ id, passes, trials, ...more }, null, 1).replace(/\n */g, " "),
    );
  const head = JSON.stringify(rest, null, 2).slice(0, -"\n}".length);
  writeFileAtomically(
    resolve(project.root, baselineFile(project, rest.runtime)),
    `${head},\n  "scenarios": [\n    ${lines.join(",\n    ")}\n  ]\n}\n`,
  );
}

function parseBaseline(json: string, name: string): Baseline {
  if (json.length > MAX_BYTES) throw InputError.at(name, 1, `is larger than the limit of ${MAX_BYTES / MEGABYTE} MB`);
  const conflict = json.split("\n").findIndex((line) => line.startsWith("<<<<<<<"));
  if (conflict >= 0)
    throw InputError.at(name, conflict + 1, "holds a merge conflict. Keep one side, or take a new baseline.");
  // JSON is YAML, and that reader knows the line of each value.
  const source = parseYaml(json, name);
  const value = upToDate("baseline", source.value, name, source.lineOf(["version"]));
  const report = new Reporter(source);
  const baseline = checkSchema(value, baselineSchema, report);
  const seen = new Set<string>();
  for (const [index, { file, passes, trials, undecided = 0 }] of baseline.scenarios.entries()) {
    if (passes > trials) report.error(["scenarios", index, "passes"], `${file} has more passes than trials`);
    else if (undecided >= trials || passes + undecided > trials)
      report.error(["scenarios", index, "undecided"], `${file} has more undecided trials than its counts allow`);
    if (seen.has(file)) report.error(["scenarios", index, "file"], `${file} is listed twice`);
    seen.add(file);
  }
  report.throwOnErrors();
  return fromFirstFormat(baseline);
}
