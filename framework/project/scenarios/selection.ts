import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { escapePath, globSync } from "tinyglobby";
import { isOutside, normalizePath } from "../../base/files/paths.ts";
import { type Problem, problemsOf } from "../../base/input/problem.ts";
import { matchesGlob } from "../../base/text/patterns.ts";
import { sameName } from "../../rules/matching/matcher.ts";
import { DEFAULT_EXCLUDE } from "../config-schema.ts";
import type { Project } from "../project.ts";
import { readSuite, testFoldersOf } from "./agent-folders.ts";
import { loadScenario, type Scenario } from "./scenario.ts";

const YAML_FILE = /\.ya?ml$/i;
const NEVER_SCENARIOS = ["**/{fixtures,config,node_modules}/**", "**/conduct.{yaml,yml}"];

/** Which scenarios to take. With nothing set, all of them. */
export interface Selection {
  /** Globs, files or folders, relative to the scenario folder or to `from`. */
  patterns?: string[];
  /** The folder that the command was given in, relative to the project. */
  from?: string;
  /** Any one of these. */
  tags?: string[];
  /** Takes this agent's folder and the shared one, in a project that has such folders. */
  agent?: string;
  suite?: string;
  /** Only these files, relative to the project. */
  files?: string[];
  /** Counted from 1. */
  shard?: { index: number; total: number };
}

export interface Selected {
  scenarios: Scenario[];
  /** The errors of files that could not be loaded, and of patterns that matched nothing. */
  problems: Problem[];
}

export function selectScenarios(project: Project, selection: Selection = {}): Selected {
  const { files, problems } = findFiles(project, selection);
  const { tags = [], shard } = selection;
  const loaded = files.flatMap((file) => {
    try {
      return loadScenario(project, file);
    } catch (error) {
      problems.push(...problemsOf(error, file));
      return [];
    }
  });
  const tagged = loaded.filter(
    (scenario) => tags.length === 0 || tags.some((tag) => scenario.tags.some((own) => sameName(own, tag))),
  );
  return { scenarios: tagged.filter((_, position) => !shard || position % shard.total === shard.index - 1), problems };
}

function findFiles(
  project: Project,
  { patterns = [], from = ".", agent, suite, files }: Selection,
): { files: string[]; problems: Problem[] } {
  const { root, scenarioFolder, config } = project;
  const agentFolders = agent ? testFoldersOf(project, agent) : [];
  const folders = agentFolders.length > 0 ? agentFolders : [scenarioFolder];
  const excludes = config.exclude ?? DEFAULT_EXCLUDE;
  const search = (pattern: string, cwd: string): string[] => {
    // A pattern names an excluded file when it spells out the excluded part, such as `_archive`.
    const isExcluded = (path: string): boolean =>
      excludes.some((glob) => {
        const hit = [root, scenarioFolder].some((base) => matchesGlob(normalizePath(base, path), glob));
        return (
          hit && ![root, scenarioFolder].some((base) => matchesGlob(normalizePath(base, resolve(cwd, pattern)), glob))
        );
      });
    const literal = existsSync(resolve(cwd, pattern));
    const isFixture = (path: string): boolean => {
      const inside = normalizePath(scenarioFolder, path);
      return (
        path !== resolve(cwd, pattern) &&
        NEVER_SCENARIOS.some((glob) => matchesGlob(isOutside(inside) ? normalizePath(root, path) : inside, glob))
      );
    };
    const found = globSync(literal ? escapePath(pattern) : pattern, {
      cwd,
      absolute: true,
      ignore: ["**/node_modules/**"],
    });
    return found.filter((path) => YAML_FILE.test(path) && !isFixture(path) && !isExcluded(path));
  };
  const inFolders = (pattern: string): string[] => folders.flatMap((folder) => search(pattern, folder));

  const problems: Problem[] = [];
  const here = resolve(root, from);
  const matched = (patterns.length > 0 ? patterns : ["**"]).flatMap((typed) => {
    const pattern = typed.replaceAll("\\", "/");
    const nearby = (): string[] => search(pattern, here);
    // From inside the scenario folder, what lies at hand is what is meant. A bare name is looked for at any depth.
    const atHand = patterns.length > 0 && !isOutside(normalizePath(scenarioFolder, here));
    const attempts = [
      ...(atHand ? [nearby] : []),
      () => inFolders(pattern),
      ...(patterns.length > 0 ? [nearby] : []),
      () => (basename(pattern) === pattern ? inFolders(`**/${pattern}`) : []),
    ];
    for (const attempt of attempts) {
      const found = attempt();
      if (found.length > 0) return found;
    }
    if (patterns.length > 0)
      problems.push({ file: typed, line: 0, severity: "error", message: "no scenario matches this pattern" });
    return [];
  });

  const listed = suite === undefined ? undefined : readSuite(project, suite, agentFolders);
  const chosen = listed
    ? listed.files.filter((path) => patterns.length === 0 || matched.includes(path))
    : matched.sort();
  const relative = [...new Set(chosen.map((path) => normalizePath(root, path)))];
  const narrowed = patterns.length > 0 || agent !== undefined || suite !== undefined;
  return {
    files: files && !narrowed ? files : relative.filter((file) => !files || files.includes(file)),
    problems: [...problems, ...(listed?.problems ?? [])],
  };
}
