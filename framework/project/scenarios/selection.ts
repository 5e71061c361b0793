import type { Problem } from "../../base/input/problem.ts";
import { matchesGlob, matchesWildcard } from "../../base/text/patterns.ts";
import { sameName } from "../../rules/matching/matcher.ts";
import { findPublished, type Published } from "../plugins/published.ts";
import type { Project } from "../project.ts";
import { sourceFileOf } from "./cases.ts";
import { type FileSelection, findFiles } from "./find-files.ts";
import type { Scenario } from "./scenario.ts";
import { type Loaded, loadScenarioFile } from "./scenario-file.ts";

/** Which scenarios to take. With nothing set, all of them. */
export interface Selection extends FileSelection {
  /** Any one of these. */
  tags?: string[];
  /** Counted from 1. */
  shard?: { index: number; total: number };
}

export interface Selected {
  scenarios: Scenario[];
  /** The errors of files that could not be loaded, and of patterns that matched nothing. */
  problems: Problem[];
}

export function selectScenarios(project: Project, selection: Selection = {}): Selected {
  const { tags = [], files: only, shard } = selection;
  let found: Published | undefined;
  const published = (): Published => (found ??= findPublished(project.root, project.config));
  const loadAll = (files: string[]): Loaded[] => files.map((file) => loadScenarioFile(project, file, published));
  const sources = only && [...new Set(only.map(sourceFileOf))];
  const { files, problems, unmatched } = findFiles(project, { ...selection, files: sources }, published);
  const loaded = loadAll(files);
  problems.push(...loaded.flatMap((each) => each.problems));
  const chosen = new Map(loaded.flatMap(({ scenarios }) => scenarios).map((scenario) => [scenario.file, scenario]));

  // What names no file may name some of a file's cases.
  for (const pattern of unmatched) {
    const patterns = pattern.includes("#") ? [sourceFileOf(pattern)] : [];
    const candidates = loadAll(findFiles(project, { ...selection, patterns, files: sources }, published).files);
    const named = candidates.flatMap(({ scenarios }) => scenarios).filter((scenario) => isCaseNamed(scenario, pattern));
    for (const scenario of named) chosen.set(scenario.file, scenario);
    if (named.length === 0)
      problems.push({ file: pattern, line: 0, severity: "error", message: "no scenario matches this pattern" });
  }
  const tagged = [...chosen.values()]
    .filter(({ file }) => !only || only.includes(file) || only.includes(sourceFileOf(file)))
    .filter((scenario) => tags.length === 0 || tags.some((tag) => scenario.tags.some((own) => sameName(own, tag))));
  return { scenarios: tagged.filter((_, position) => !shard || position % shard.total === shard.index - 1), problems };
}

/** By ID/CASE or its start, or as FILE#CASE for a scenario whose file has been found by that. */
function isCaseNamed({ id, file }: Scenario, pattern: string): boolean {
  const partOf = (name: string): string => name.slice(sourceFileOf(name).length);
  if (partOf(pattern)) return matchesWildcard(partOf(file), partOf(pattern));
  return id.includes("/") && [`**/${pattern}`, `${pattern}/**`].some((glob) => matchesGlob(id, glob));
}
