// Which files a selection's patterns, agent and suite name.
import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { escapePath, globSync } from "tinyglobby";
import { isOutside, normalizePath } from "../../base/files/paths.ts";
import type { Problem } from "../../base/input/problem.ts";
import { matchesGlob } from "../../base/text/patterns.ts";
import { DEFAULT_EXCLUDE } from "../config-schema.ts";
import type { Published } from "../plugins/published.ts";
import type { Project } from "../project.ts";
import { belongsToSuite, findSuiteFiles, suiteFileFor } from "../suites/suite-files.ts";
import { readSuite, testFoldersOf } from "./agent-folders.ts";

const YAML_FILE = /\.ya?ml$/i;
const NEVER_SCENARIOS = ["**/{fixtures,config,node_modules}/**", "**/conduct.{yaml,yml}"];

export interface FileSelection {
  /** Globs, files or folders, relative to the scenario folder or to `from`, or the ids of cases. */
  patterns?: string[];
  /** The folder that the command was given in, relative to the project. */
  from?: string;
  /** Takes this agent's folder and the shared one, in a project that has such folders. */
  agent?: string;
  suite?: string;
  /** Only these files, relative to the project. */
  files?: string[];
}

export function findFiles(
  project: Project,
  { patterns = [], from = ".", agent, suite, files }: FileSelection,
  published: () => Published,
): { files: string[]; problems: Problem[]; unmatched: string[] } {
  const narrowed = patterns.length > 0 || agent !== undefined || suite !== undefined;
  if (files && !narrowed) return { files, problems: [], unmatched: [] };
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
    const kept = found.filter((path) => !isFixture(path) && !isExcluded(path));
    const suites = kept.flatMap((path) => suiteFileFor(root, path) ?? []);
    const isOurs = (path: string): boolean =>
      YAML_FILE.test(path) && !(suites.length > 0 && belongsToSuite(root, path));
    return [...suites, ...kept.filter(isOurs)];
  };
  const ofPublished = (agentFolders.length > 0 ? [] : findSuiteFiles(root, published())).filter(
    (path) => !excludes.some((glob) => matchesGlob(normalizePath(root, path), glob)),
  );
  const inFolders = (pattern: string): string[] => [
    ...folders.flatMap((folder) => search(pattern, folder)),
    ...ofPublished.filter((path) =>
      [`**/evals/${pattern}`, `**/evals/${pattern}/**`].some(
        (glob) => pattern === "**" || matchesGlob(normalizePath(root, path), glob),
      ),
    ),
  ];

  const unmatched: string[] = [];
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
    if (patterns.length > 0) unmatched.push(typed);
    return [];
  });

  const listed = suite === undefined ? undefined : readSuite(project, suite, agentFolders);
  const chosen = listed
    ? listed.files.filter((path) => patterns.length === 0 || matched.includes(path))
    : matched.sort();
  const relative = [...new Set(chosen.map((path) => normalizePath(root, path)))];
  return {
    files: relative.filter((file) => !files || files.includes(file)),
    problems: listed?.problems ?? [],
    unmatched,
  };
}
