import { realpathSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { foldersAbove, readTracked, submodulesIn, trackedIn, untrackedIn } from "../base/files/checkout.ts";
import { repositoryOf } from "../base/files/git.ts";
import { GitIgnored } from "../base/files/git-ignored.ts";
import { type Layout, readTree, type TreeOptions, textAt } from "../base/files/layout.ts";
import { foldersOf, foldersOfAll, isOutside, isWithin, normalizePath } from "../base/files/paths.ts";
import { isFolder, realPathIn } from "../base/files/real-path.ts";
import { InputError, messageOf } from "../base/input/problem.ts";
import type { Reporter } from "../base/input/reporter.ts";
import { matchesGlob } from "../base/text/patterns.ts";
import { CONFIG_NAMES } from "./config-names.ts";
import { isInstalled } from "./installed.ts";
import { isEvalName } from "./plugins/shipped-files.ts";
import { answersAmong } from "./suites/suite-files.ts";

/** Where a project keeps what would give a scenario's answer away. */
interface Places {
  root: string;
  scenarioFolder: string;
}

const STORED_RUNS = /(?:^|\/)\.conduct\//;
/** A scenario that was put aside as a.yaml.bak or a.yaml.disabled still holds its answer. */
const DATA_FILE = /\.(ya?ml|json)(?:\.\w+|~)?$/;
const FAKES_KEY = /\bfakes["']?\s*:/;
const PROMPT_KEY = /\bprompts?["']?\s*:/i;

/** The folder that `fixture` names, relative to the project. It is looked for from each base, the project first. */
export function fixtureFolder(written: string, bases: [string, ...string[]], report: Reporter): string | undefined {
  const [root] = bases;
  const found = bases.map((base) => resolve(base, written)).find((path) => isFolder(path));
  const folder = found && normalizePath(root, realpathSync(found));
  if (folder === undefined) report.error(["fixture"], `there is no folder "${written}"`);
  else if (isOutside(folder)) report.error(["fixture"], `"${written}" lies outside the project`);
  return folder;
}

/** Whether a fixture is the project's own folder, which stands for the files that git tracks in it. */
export function isCheckout(root: string, fixture: string | undefined): boolean {
  return fixture !== undefined && normalizePath(root, fixture) === ".";
}

/** A fixture's files, less scenarios, notes on them, fakes, baselines and stored runs. `played` are scenario files, wherever they lie. */
export async function readFixture(project: Places, folder: string, played: string[]): Promise<Layout> {
  const { root } = project;
  const layout = await (isCheckout(root, folder) ? readCheckout(root) : readFolder(root, resolve(root, folder)));
  const [scenarios, scenarioFiles] = [realPathIn(root, project.scenarioFolder), new Set(played)];
  const isOfSuite = answersAmong(
    root,
    Array.from(layout, ([path, { origin = path }]) => origin),
  );
  const givesAnswers = (path: string, origin: string): boolean => {
    if (scenarioFiles.has(origin) || STORED_RUNS.test(origin) || isOfSuite(origin)) return true;
    const [, format] = DATA_FILE.exec(origin.toLowerCase()) ?? [];
    if (!format) return false;
    if (CONFIG_NAMES.includes(origin)) return FAKES_KEY.test(textAt(layout, path) ?? "");
    const inside = normalizePath(resolve(root, scenarios), resolve(root, origin));
    if (isOutside(inside) || matchesGlob(inside, "**/fixtures/**")) return false;
    // A file that `exclude` names may be a scenario or not, so its text decides.
    return format === "json" ? matchesGlob(inside, "baseline*") : PROMPT_KEY.test(textAt(layout, path) ?? "");
  };
  const answers = [...layout].filter(([path, { origin = path }]) => givesAnswers(path, origin)).map(([path]) => path);
  const hidden = new Set([...answers, ...(isCheckout(root, folder) ? notesAmong(layout, answers, scenarios) : [])]);
  return new Map([...layout].filter(([path]) => !hidden.has(path)));
}

/** A page such as evals/README.md may explain the scenarios below it. One that a scenario names is its input, and stays. */
function notesAmong(layout: Layout, answers: string[], scenarios: string): string[] {
  const isForEvals = (folder: string): boolean =>
    (scenarios !== "." && isWithin(folder, scenarios)) || folder.split("/").some(isEvalName);
  const folders = new Set([...foldersOfAll(answers)].filter(isForEvals));
  const pages = [...layout.keys()].filter((path) => /\.mdx?$/i.test(path) && folders.has(posix.dirname(path)));
  const said = pages.length > 0 ? answers.map((path) => textAt(layout, path)).join("\n") : "";
  return pages.filter((path) => !said.includes(path));
}

/** A package of a monorepo also needs the ignore files and shared settings that lie directly in each folder above it. */
async function readCheckout(root: string): Promise<Layout> {
  const paths = await trackedIn(root).catch((error: unknown) => {
    throw new InputError(`fixture "." needs a git repository: ${messageOf(error)}`);
  });
  const top = repositoryOf(root) ?? root;
  for (const above of foldersAbove(top, root))
    for (const name of await trackedIn(join(root, above), ":(glob)*")) paths.push(`${above}/${name}`);
  return readTracked(top, root, paths);
}

/** A folder's files that git does not ignore, but of a submodule only those that it tracks. Dependencies stay. */
async function readFolder(root: string, folder: string): Promise<Layout> {
  const top = repositoryOf(root);
  const untracked = new Set<string>();
  const place = realPathIn(root, folder);
  // A checkout that git refuses to read, such as another user's, is taken as plain folders.
  const submodules = top ? await submodulesIn(root).catch(() => []) : [];
  for (const submodule of submodules.filter((each) => isWithin(each, place) || isWithin(place, each)))
    for (const path of await untrackedIn(join(root, submodule)))
      if (!isInstalled(join(root, submodule, path))) untracked.add(posix.join(submodule, path));
  const isIgnored = ignoredInFixture(folder);
  const leavesOut = (file: string, path: string): boolean =>
    untracked.has(normalizePath(root, file)) || isIgnored(file, path);
  return readTree(folder, ".", { root, skip: [".git"], leavesOut, confinedTo: top ?? root });
}

/** Tells a walk down a fixture what git ignores, apart from installed dependencies. */
export function ignoredInFixture(folder: string): NonNullable<TreeOptions["leavesOut"]> {
  const ignored = new GitIgnored(folder);
  const installed = new Set<string>();
  return (file, path) => {
    if (installed.has(posix.dirname(path)) || isInstalled(join(folder, path))) installed.add(path);
    return !installed.has(path) && ignored.has(file);
  };
}

/** Some files of a fixture, less those that are not laid because git ignores them. */
export function withoutIgnored(folder: string, files: Layout): Layout {
  if (files.size === 0) return files;
  const [top, ignores] = [realpathSync(folder), ignoredInFixture(folder)];
  const isIgnored = (path: string): boolean => ignores(join(top, path), path);
  return new Map([...files].filter(([path]) => ![...foldersOf(path).reverse(), path].some(isIgnored)));
}
