// Which of the files that are loaded on demand a scenario's trials reached.

import { posix } from "node:path";
import { foldersOf, foldersOfAll, isOutside, isWithin } from "../../base/files/paths.ts";
import { groupBy } from "../../base/text/lists.ts";
import { matchesGlob } from "../../base/text/patterns.ts";
import type { Plan } from "../../project/plan.ts";
import { namedIn } from "../../project/prompt/named-in.ts";
import { actingKeys, type OnDemandFile } from "../../project/prompt/on-demand.ts";
import type { Operation } from "../../record/operation.ts";
import type { Action } from "../../record/outline.ts";
import { ANY_FILE, isGlob } from "../../record/shell/globs.ts";
import { lookUp } from "../../record/timeline.ts";
import { isKnownTool, subjectOf, toolOf } from "../../record/tools.ts";
import { requirementsOf } from "../../rules/built-in/context-loading/requirements.ts";
import type { Evidence } from "../../rules/evaluator.ts";
import { evidenceOf } from "../../rules/judge.ts";
import { namesSkill } from "../../rules/matching/skills.ts";
import { commandIn } from "../../runtimes/setup-contents.ts";
import type { BaselineEntry } from "../../store/baseline.ts";
import { showsAgent } from "../../store/rates.ts";
import type { Run, Trial } from "../../store/run.ts";
import { readTimeline } from "../../store/run-folder.ts";

const SEARCH = /^(?:[ef]?grep|rg|ag|git grep)\b/;
/** A user's turn runs a command or a skill as `/name`, or on some runtimes as `$name`. */
const INVOCATION = /(?<=^|\s)[/$][\w:/-]+/g;

export type Reach = Pick<BaselineEntry, "reached" | "mayReachAny">;

/** What some trials gave a sign of reading. */
interface Signs {
  /** Files, folders and globs that were required, read, searched or changed. */
  paths: Set<string>;
  /** Files that were run, or given to a program of which nothing is known. */
  ran: Set<string>;
  /** Skills and commands. */
  names: Set<string>;
  /** Text that may name a file or quote it: users' turns, and what such a program was given and printed. */
  texts: Set<string>;
  doubt: boolean;
}

/** A file that is loaded on demand, by its path in the project. */
export type Loadable = { file: string } & Pick<OnDemandFile, "path" | "namedBy">;

/** Whether a scenario is known to have reached a file, or a command or a skill that takes it in. */
export function reached({ reached: places = [] }: Reach, { file, namedBy = [] }: Omit<Loadable, "path">): boolean {
  return places.some((place) => [file, ...namedBy].some((each) => isWithin(each, place)));
}

/** Whether it did, or may have without a sign. */
export function mayLoad(plan: Plan, reach: Reach, loadable: Loadable): boolean {
  return (
    reach.mayReachAny ||
    reached(reach, loadable) ||
    runsNamer(plan, loadable) ||
    namedIn([JSON.stringify(actingKeys(plan.scenario.written))])(loadable.path)
  );
}

/** A command that the settings define has no file for a baseline to list, so the prompts tell who uses it. */
export function runsNamer({ scenario }: Plan, { namedBy = [] }: Loadable): boolean {
  return scenario.prompts.some(({ text }) => namedBy.includes(`/${commandIn(text)?.name ?? ""}`));
}

/** What a scenario reached in a baseline that had the files `before`, and since then, among today's `files`. */
export function widened(old: Reach, before: string[], since: Reach, files: string[]): Reach {
  const known = new Set(before);
  const groups = groupBy(files, (file) => reached(since, { file }) || (known.has(file) && reached(old, { file })));
  return {
    reached: files.length > 0 ? asFolders(groups.get(true) ?? [], groups.get(false) ?? []) : undefined,
    mayReachAny: old.mayReachAny || since.mayReachAny,
  };
}

export function filesReachedBy(run: Run, trials: readonly Trial[]): Reach {
  const files = Object.entries(run.onDemand ?? {});
  if (files.length === 0) return {};
  const signs: Signs = { paths: new Set(), ran: new Set(), names: new Set(), texts: new Set(), doubt: false };
  for (const trial of trials) {
    const timeline = readTimeline(run, trial);
    if (timeline) gather(evidenceOf(timeline, trial.expectations), signs);
    else signs.doubt ||= showsAgent(trial);
  }
  // A skill's script may use any of its other files.
  const ranSkills = new Set(files.flatMap(([, { path, skill }]) => (skill && signs.ran.has(path) ? skill : [])));
  const found = files.filter(([file, about]) => ranSkills.has(about.skill ?? "") || isShown(file, about, signs));
  const shown = new Set([...found.map(([file]) => file), ...[...signs.names].map((name) => `/${name}`)]);
  const hit = new Set(
    files.flatMap(([file, { namedBy = [] }]) => ([file, ...namedBy].some((each) => shown.has(each)) ? file : [])),
  );
  const missed = files.flatMap(([file]) => (hit.has(file) ? [] : file));
  return { reached: asFolders([...hit], missed), mayReachAny: signs.doubt || undefined };
}

function gather(evidence: Evidence, signs: Signs): void {
  const { timeline, actions } = evidence;
  const turns = timeline.sessions.flatMap((session) => session.turns);
  const paths = [
    ...requirementsOf(evidence).flatMap(({ files, doubt }) => (doubt ? [] : files)),
    ...timeline.sessions.flatMap(({ instructions = [] }) => instructions),
    ...turns.flatMap(({ attachments = [] }) => attachments.map(({ path }) => path)),
    ...actions.flatMap((action) => [
      ...(action.call.loaded ?? []),
      ...action.operations.flatMap((operation) => pathsOf(operation, action)),
    ]),
  ];
  for (const path of paths) {
    if (path === ANY_FILE) signs.doubt = true;
    else signs.paths.add(path).add(lookUp(timeline.disk.realPaths, path) ?? path);
  }
  for (const { text, expanded = "" } of turns) {
    signs.texts.add(text).add(expanded);
    for (const word of text.match(INVOCATION) ?? []) signs.names.add(word.slice(1));
  }
  for (const { call, operations, undecoded } of actions) {
    if (toolOf(call.tool).starts === "skill") signs.names.add(subjectOf(call) ?? "");
    const opaque = operations.filter((operation) => operation.opaque);
    const unknown = undecoded !== undefined || !isKnownTool(call.tool);
    if (unknown || opaque.length > 0) signs.texts.add(JSON.stringify(call.input)).add(call.output);
    for (const path of opaque.flatMap(programAndFiles)) signs.ran.add(path);
    signs.doubt ||= unknown;
  }
}

function pathsOf({ reads, mayRead, changes, command }: Operation, { call }: Action): string[] {
  const reading = toolOf(call.tool).reads;
  // A list of names holds nothing of a file's text.
  if (reading === "folder" || reading === "names" || call.shown === "folder") return [];
  const searches = command ? command.spellings.some((typed) => SEARCH.test(typed)) : reading === "texts";
  if (!searches) return [...reads, ...mayRead, ...changes.map(({ path }) => path)];
  // A search's filter, in `mayRead`, narrows the folders that it names. One that names none searches where it stands.
  if (mayRead.length > 0) return mayRead;
  return reads.length > 0 || command?.pipedFrom || command?.standardInput ? reads : [command?.folder ?? "."];
}

function programAndFiles({ reads, command }: Operation): string[] {
  return [...reads, ...(command ? [posix.join(command.folder, command.launcher)] : [])];
}

function isShown(file: string, { path, invokedAs, sample }: OnDemandFile, { paths, names, texts }: Signs): boolean {
  // Under `fixture: .`, a context file also lies at its place in the project.
  const places = [path, file];
  return (
    (invokedAs !== undefined && [...names].some((name) => namesSkill(name, invokedAs))) ||
    [...paths].some((read) =>
      places.some((place) => isWithin(place, read) || (isGlob(read) && matchesGlob(place, read))),
    ) ||
    [...texts].some((text) => text.includes(path) || (sample !== undefined && text.includes(sample)))
  );
}

/** A folder stands for its files where none was missed, so that a search of hundreds leaves the baseline small. */
function asFolders(hit: string[], missed: string[]): string[] {
  const incomplete = foldersOfAll(missed);
  const groups = groupBy(hit, (file) => foldersOf(file).findLast((folder) => !incomplete.has(folder)) ?? file);
  return [...groups].flatMap(([folder, files]) => (files.length > 1 && !isOutside(folder) ? folder : files)).sort();
}
