// OpenAgentsControl's layout: evals/agents/<group>/<agent>/{tests,config}/ and evals/agents/shared/tests/.

import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { normalizePath } from "../../base/files/paths.ts";
import { didYouMean } from "../../base/input/nearest.ts";
import { InputError, type Problem } from "../../base/input/problem.ts";
import { Reporter } from "../../base/input/reporter.ts";
import { checkSchema } from "../../base/input/schema-check.ts";
import { keys, Type, text } from "../../base/input/schema-parts.ts";
import { readYamlFile } from "../../base/input/yaml-file.ts";
import { sameAgent } from "../../rules/matching/matcher.ts";
import type { ProjectFolders } from "../project.ts";

const SHARED = "shared";
const OPEN = { additionalProperties: true };
const suiteSchema = keys({ tests: Type.Array(keys({ path: text() }, ["path"], OPEN)) }, ["tests"], OPEN);

/** The agent in whose folder a scenario lies, as `<group>/<agent>`. */
export function agentOfFolder({ root, scenarioFolder }: ProjectFolders, file: string): string | undefined {
  const agent = /^agents\/(.+?)\/tests\//.exec(normalizePath(scenarioFolder, resolve(root, file)))?.[1];
  return agent === SHARED ? undefined : agent;
}

/** An agent's own folder of scenarios and the shared one, or none in a project that is not laid out so. */
export function testFoldersOf({ scenarioFolder }: ProjectFolders, agent: string): string[] {
  const top = join(scenarioFolder, "agents");
  const owners = globSync("**/tests", {
    cwd: top,
    onlyDirectories: true,
    expandDirectories: false,
    deep: 5,
    ignore: ["**/tests/**/tests"],
  })
    .map(dirname)
    .sort();
  const exact = owners.filter((owner) => `/${owner}`.toLowerCase().endsWith(`/${agent}`.toLowerCase()));
  const own = exact.length > 0 ? exact : owners.filter((owner) => sameAgent(owner, agent));
  return [...new Set([...own, ...owners.filter((owner) => owner === SHARED)])].map((owner) =>
    join(top, owner, "tests"),
  );
}

/** The scenario files that a suite lists, looked for beside `folders`, or anywhere when there are none. */
export function readSuite(
  { root, scenarioFolder }: ProjectFolders,
  name: string,
  folders: string[],
): { files: string[]; problems: Problem[] } {
  const bases = folders.length > 0 ? folders.map(dirname) : [scenarioFolder];
  const suites = bases.flatMap((cwd) => globSync("**/config/{,suites/}*.json", { cwd, absolute: true }).sort());
  const named = suites.filter((path) => basename(path, ".json").toLowerCase() === name.toLowerCase());
  if (named.length === 0)
    throw new InputError(
      `There is no suite config/${name}.json.${didYouMean(
        name,
        suites.map((path) => basename(path, ".json")),
      )}`,
    );

  const files: string[] = [];
  const problems: Problem[] = [];
  for (const path of named) {
    const suite = readYamlFile(path, normalizePath(root, path));
    const report = new Reporter(suite);
    const tests = join(path.slice(0, path.lastIndexOf("/config/")), "tests");
    for (const [index, entry] of checkSchema(suite.value, suiteSchema, report).tests.entries()) {
      const file = resolve(tests, entry.path.replaceAll("\\", "/"));
      if (existsSync(file)) files.push(file);
      else report.error(["tests", index, "path"], `there is no scenario ${normalizePath(root, file)}`);
    }
    problems.push(...report.problems);
  }
  return { files, problems };
}
