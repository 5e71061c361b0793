// Which files are other runners' suites, and where they are looked for.
import { existsSync } from "node:fs";
import { basename, dirname, join, posix, resolve } from "node:path";
import { escapePath, globSync } from "tinyglobby";
import { foldersOf, isOutside, normalizePath } from "../../base/files/paths.ts";
import { MEGABYTE, readTextFile } from "../../base/input/text-file.ts";
import { objectOf, textOf } from "../../runtimes/transcripts/json.ts";
import { allSkills, type Published } from "../plugins/published.ts";

export const PROMPT_FILE = "prompt.md";
export const CASE_FILE = "case.yaml";

const SUITE_FOLDERS = ["evals", "eval"];
/** Such as evals.json, NAME-evals.json, trigger-eval.json, eval_queries.json and triggers.json. */
const LIST_NAME = /(?:^|[-_.])(?:evals?|triggers?)(?:[-_](?:queries|set|cases|tests))?\.json$/i;
/** Within a suite's folder, what these hold is a runner's output or a case's input. */
const NOT_CASES = /^(?:results?|mocks|files|fixtures|outputs?|node_modules|iteration-\d+|(?:.*-)?workspace)$/;
const LIST_KEYS = [/"(?:prompt|query|task)"\s*:/, /"(?:expectations|assertions|should_trigger|expected_output)"\s*:/];
const SAVED_RESULTS = /"(?:trigger_rate|pass_rate)"\s*:/;
/** Where skill-creator keeps each round's outputs and gradings. */
const SAVED_ROUND = /(?:-workspace|(?:^|\/)evals?(?:\/workspace)?)\/iteration-\d+(?:\/|$)/;

/** The folders in which the suites of what is published may lie: beside each, and beside the folders that hold it. */
export function suiteFolders(published: Published): string[] {
  const owners = [...published.plugins.filter(({ installed }) => !installed), ...publishedSkills(published)];
  const holders = new Set([".", ...owners.flatMap(({ folder }) => [folder, ...foldersOf(folder)])]);
  const declared = published.plugins.flatMap(({ folder, manifest, installed }) => {
    const place = textOf(objectOf(manifest.experimental).evals);
    return place && !installed ? posix.join(folder, place) : [];
  });
  const usual = [...holders].flatMap((holder) => SUITE_FOLDERS.map((name) => posix.join(holder, name)));
  return [...new Set([...declared, ...usual])].filter((folder) => !isOutside(folder));
}

/** Absolute paths. A folder of the repository's top level whose cases name their own plugin counts too. */
export function findSuiteFiles(root: string, published: Published): string[] {
  const inFolders = suiteFolders(published).map((folder) => `${escapePath(folder)}/**/*.{json,md,yaml}`);
  const beside = publishedSkills(published).map(({ folder }) => posix.join(escapePath(folder), "*.json"));
  const options = { cwd: root, absolute: true, ignore: ["**/node_modules/**"], expandDirectories: false };
  const unlisted = globSync(`*/evals/*/${PROMPT_FILE}`, options).filter((path) => /^plugins:/m.test(textIn(path)));
  return [...new Set([...globSync([...inFolders, ...beside], options), ...unlisted])].filter((path) =>
    isSuiteFile(root, path),
  );
}

/** A case that has both files goes by its prompt.md. */
export function isSuiteFile(root: string, path: string): boolean {
  const [name, folder] = [basename(path), dirname(path)];
  if (name !== PROMPT_FILE && name !== CASE_FILE && !/\.json$/i.test(name)) return false;
  const folders = normalizePath(root, folder).split("/");
  const top = folders.findIndex((each) => SUITE_FOLDERS.includes(each));
  // A case, or a skill, may itself have such a name as `files` or `create-workspace`.
  const isOwner = isCaseFolder(folder) || existsSync(join(folder, "SKILL.md"));
  const inner = top < 0 ? folders.slice(-1) : folders.slice(top + 1);
  if ((isOwner ? inner.slice(0, -1) : inner).some((each) => NOT_CASES.test(each))) return false;
  const isNamed = LIST_NAME.test(name);
  if (/\.json$/i.test(name) && !isNamed && (inner.length > 0 || /^baseline|result/i.test(name))) return false;
  if (foldersOf(normalizePath(root, folder)).some((above) => isCaseFolder(resolve(root, above)))) return false;
  if (name === PROMPT_FILE) return isCaseFolder(folder);
  if (name === CASE_FILE) return isCaseFolder(folder) && !existsSync(join(folder, PROMPT_FILE));
  if (isCaseFolder(folder)) return false;
  const text = textIn(path);
  if (name.toLowerCase() === "evals.json") return true;
  return (
    !SAVED_RESULTS.test(text) &&
    (isNamed ? LIST_KEYS.some((key) => key.test(text)) : LIST_KEYS.every((key) => key.test(text)))
  );
}

/** The suite's file that a path is, or stands for as the other half of its case. */
export function suiteFileFor(root: string, path: string): string | undefined {
  const halves = basename(path) === CASE_FILE ? [join(dirname(path), PROMPT_FILE), path] : [path];
  return halves.find((each) => existsSync(each) && isSuiteFile(root, each));
}

/** Whether a path of the project is what another runner saved of a run. That repeats the checks, with answers to them. */
export function isSavedResult(root: string, file: string): boolean {
  if (SAVED_ROUND.test(file)) return !/(?:^|\/)(?:files|fixtures)\//.test(file.split("/iteration-", 1)[0] ?? "");
  const isBesideSuite = /\.json$/i.test(file) && SUITE_FOLDERS.includes(posix.basename(posix.dirname(file)));
  return isBesideSuite && SAVED_RESULTS.test(textIn(join(root, file)));
}

/** Tells which of a project's files are a suite's, and would give its answers away. */
export function answersAmong(root: string, files: string[]): (file: string) => boolean {
  const places = files
    .filter((file) => isSuiteFile(root, join(root, file)))
    .flatMap((file) => {
      const own = /\.json$/i.test(file) ? file : posix.dirname(file);
      const top =
        foldersOf(own).find((each) => SUITE_FOLDERS.includes(posix.basename(each))) ??
        (own === file ? undefined : posix.dirname(own));
      return [own, ...(top ? [`${top}/mocks`, `${top}/results`] : [])];
    });
  const hidden = new Set(places);
  return (file) =>
    isSavedResult(root, file) || (hidden.size > 0 && [file, ...foldersOf(file)].some((each) => hidden.has(each)));
}

/** Whether a YAML file that lies among suites is their case, input or output, and no scenario of ours. */
export function belongsToSuite(root: string, path: string): boolean {
  const folders = foldersOf(normalizePath(root, path));
  const isTheirs = (folder: string): boolean => NOT_CASES.test(basename(folder)) || isCaseFolder(resolve(root, folder));
  return folders.some(isTheirs) || !/^[ {]*["']?(?:id|prompts?)["']?\s*:/im.test(textIn(path));
}

/** A scenario of our own may be called case.yaml too. */
export function isCaseFolder(folder: string): boolean {
  const has = (name: string): boolean => existsSync(join(folder, name));
  return (
    (has(PROMPT_FILE) && has("graders")) ||
    (has(CASE_FILE) && /\b(?:schema_version|graders|execution)["']?\s*:/.test(textIn(join(folder, CASE_FILE))))
  );
}

/** Empty for a file that cannot be read, whose loader then says why. */
export function textIn(path: string): string {
  try {
    return readTextFile(path, 4 * MEGABYTE);
  } catch {
    return "";
  }
}

function publishedSkills({ plugins, skills }: Published): Published["skills"] {
  return allSkills({ plugins: plugins.filter(({ installed }) => !installed), skills });
}
