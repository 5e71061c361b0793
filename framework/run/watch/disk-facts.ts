import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { literalGroups } from "../../base/files/globs.ts";
import type { Layout } from "../../base/files/layout.ts";
import { isOutside } from "../../base/files/paths.ts";
import { realPathIn } from "../../base/files/real-path.ts";
import { MEGABYTE, readTextFile } from "../../base/input/text-file.ts";
import type { Plan } from "../../project/plan.ts";
import { contextTextsIn } from "../../project/prompt/context-files.ts";
import { type Disk, lookUp } from "../../record/timeline.ts";
import { requirableFiles, type UserRule } from "../../rules/expectations.ts";
import { TrialFault } from "../../runtimes/faults.ts";

const MAX_CHECKED_BYTES = 4 * MEGABYTE;
const MAX_CHECKED_FILES = 2000;

/** What the rules need from a workspace once its trial has ended. */
export function readDiskFacts(
  root: string,
  { expectations }: Plan,
  layout: Layout,
  realPaths: Disk["realPaths"],
): Disk {
  const named = (expectations.behavior.contentExpectations ?? []).map(({ filePath }) => filePath);
  const globs = named.filter((path) => isDynamicPattern(path) && !existsSync(join(root, path)));
  const ofRules = filesOfRules(expectations.userRules);
  globs.push(...ofRules.globs);
  const matched = Object.fromEntries(globs.map((glob) => [glob, filesMatching(root, glob)]));
  const checked = named.flatMap((path) => lookUp(matched, path) ?? path);
  return {
    realPaths,
    contextTexts: contextTextsIn(layout, requirableFiles(expectations)),
    finalTexts: Object.fromEntries([
      ...checked.map((path) => [path, finalText(root, path)]),
      ...ofRules.paths.flatMap((path) => textIfReadable(root, path)),
    ]),
    ...(globs.length > 0 && { matched }),
  };
}

function filesOfRules(rules: UserRule[]): { paths: string[]; globs: string[] } {
  const abouts = rules.map(({ about, exact }) => (exact?.kind === "text" ? exact.about : about));
  return {
    paths: abouts.flatMap((about) => (typeof about === "object" && "file" in about ? about.file : [])),
    globs: rules.flatMap(({ exact }) => (exact?.kind === "left files" ? exact.glob : [])),
  };
}

/** A file that is too large or not text leaves only the rules about it undecided. */
function textIfReadable(root: string, path: string): [string, string | null][] {
  try {
    return [[path, finalText(root, path)]];
  } catch {
    return [];
  }
}

function filesMatching(root: string, glob: string): string[] {
  const ignore = ["**/.git", ...(glob.includes("node_modules") ? [] : ["**/node_modules"])];
  const files = globSync(literalGroups(glob), { cwd: root, dot: true, ignore, followSymbolicLinks: false });
  if (files.length > MAX_CHECKED_FILES)
    throw new TrialFault(`${glob} matches ${files.length} files, more than the limit of ${MAX_CHECKED_FILES}.`);
  return files.sort();
}

function finalText(root: string, path: string): string | null {
  const file = join(root, path);
  if (!existsSync(file) || !statSync(file).isFile() || isOutside(realPathIn(root, path))) return null;
  return readTextFile(file, MAX_CHECKED_BYTES, path);
}
