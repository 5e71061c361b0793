// The one way to say that a call matches. Users' rules, `exempt`, `taskTypes` and `behavior` keys all come here.

import { posix } from "node:path";
import { normalizePath } from "../../base/files/paths.ts";
import { listOf } from "../../base/text/lists.ts";
import { matchesWildcard } from "../../base/text/patterns.ts";
import { remembered } from "../../base/text/remember.ts";
import { selects, takesAway } from "../../base/text/selection.ts";
import { toolsReplacedBy } from "../../record/imitation.ts";
import type { Change } from "../../record/operation.ts";
import type { Action, PlacedTurn } from "../../record/outline.ts";
import { ANY_FILE, mayReach } from "../../record/shell/globs.ts";
import { type Timeline, textInput } from "../../record/timeline.ts";
import { namesAnyTool, startsAgent, TOOL_NAMES, toolsOf, unofferedToolOf } from "../../record/tools.ts";
import { matchesCommand, matchesFlag, matchesInput, matchesOutput } from "../language/call-texts.ts";
import { flatten, matchesWords, type WordKey } from "../language/clauses.ts";
import type { Matcher } from "../language/schema.ts";
import { matchesAddition } from "./additions.ts";
import { changesElsewhere } from "./elsewhere.ts";
import { matchesBranch, matchesMessage, matchesPushTarget } from "./git-keys.ts";
import { any, type Candidate, type Match, negate } from "./match.ts";
import { changedPaths, matchesPath, matchesRemotePaths, realPathOf, type Touching, touchedPaths } from "./paths.ts";
import { matchesPurpose } from "./runs.ts";
import { isScratch, isScratchWork } from "./scratch.ts";
import { loadsSkill } from "./skills.ts";
import { isUndone } from "./undone.ts";
import { mayTouch } from "./unnamed-changes.ts";

export type { Match };

/** A matcher as users write it, with the keys that only `behavior` can ask for. */
export type MatchConditions = Matcher & {
  /** Arguments that must have just these values. */
  exactInput?: Record<string, unknown>;
  /** Whether the call only waited for an earlier one. */
  waits?: boolean;
  /**
   * The matcher is about the call as the agent made it, and not about what it amounts to. So `cat` is no read, except
   * on a runtime whose agents read through the shell. Trying a tool that is not offered counts as a call of it.
   */
  asCalled?: boolean;
};

/** Users' rules and `exempt` set none of these. */
export interface MatchOptions {
  /** A call that could not be decoded is judged by what it shows, instead of being left in doubt. */
  asRecorded?: boolean;
}

type Values = Omit<Required<MatchConditions>, WordKey | "hook" | "asCalled" | "named">;

/** The options, with what a matcher settles for its keys and for the matchers under its `not`. */
interface Context extends MatchOptions {
  /** It is about one program or file of a call, and so `ok` is too. */
  byOperation: boolean;
  /** It is about the files of an operation, and so `scratch` is too. */
  byFiles?: boolean;
  /** It stands under `not`. */
  isExcuse?: boolean;
  /** It asks by name for the tool of a call that could not be decoded. */
  isNamed: boolean;
  conditions: MatchConditions;
}

type Test<Key extends keyof Values> = (wanted: Values[Key], candidate: Candidate, context: Context) => Match;

const SAME = "same";

/** What each key asks. Of several doubts, that of the first key here is given. */
const TESTS: { [Key in keyof Values]: Test<Key> } = {
  tool: (names, candidate, { conditions }) =>
    namesAnyTool(names, conditions.asCalled ? toolsCalled(candidate, conditions) : candidate.operation.tools),
  waits: (wanted, { action }) => wanted === Boolean(action.call.waits),
  refused: (wanted, { action }) => wanted === (action.call.status === "refused"),
  agent: (names, { action }) => madeBy(names, action.within),
  subagent: (names, { action: { call } }) =>
    startsAgent(call.tool) && selects(names, (name) => sameAgent(name, textInput(call, "subagent_type"))),
  skill: loadsSkill,
  exactInput: hasArguments,
  command: (patterns, { operation }) => matchesCommand(patterns, operation),
  runs: (purposes, candidate, { conditions }) => matchesPurpose(purposes, candidate, conditions.ok === true),
  flag: (flags, { operation }, { conditions, isExcuse }) => matchesFlag(flags, conditions.command, operation, isExcuse),
  pushesTo: matchesPushTarget,
  message: matchesMessage,
  path: (globs, candidate, { conditions }) =>
    matchesPaths(globs, touchedPaths, candidate.operation.mayRead, candidate, conditions),
  changes: (globs, candidate, { conditions }) => matchesPaths(globs, changedPaths, [], candidate, conditions),
  branch: (patterns, { operation }) => matchesBranch(patterns, operation.checkout?.branch),
  scratch: (wanted, candidate, { conditions, byFiles }) =>
    fileByFile(conditions, candidate).some((each) => wanted === (byFiles ? isScratch(each) : isScratchWork(each))),
  stashed: (wanted, { operation }) => wanted === Boolean(operation.checkout?.stashed),
  elsewhere: (wanted, candidate, { conditions }) =>
    fileByFile(conditions, candidate).some((each) => wanted === changesElsewhere(each)),
  adds: matchesAddition,
  undone: (wanted, candidate, { conditions }) => wanted === isUndone(candidate, conditions.adds),
  input: matchesInput,
  output: (pattern, { action }) => matchesOutput(pattern, action.call),
  ok(wanted, { action: { call }, operation }, { conditions: { asCalled }, byOperation }) {
    const ofCall = call.status === "unknown" && !asCalled ? undefined : call.status === "ok";
    const succeeded = byOperation && !asCalled ? operation.succeeded : ofCall;
    return succeeded === undefined ? "the record does not show whether it succeeded" : succeeded === wanted;
  },
  not: (_, candidate, context) => any(fileByFile(context.conditions, candidate).map((each) => isLeft(each, context))),
};
const KEYS = Object.keys(TESTS) as (keyof Values)[];
const keysOf = remembered((conditions: MatchConditions) => KEYS.filter((key) => conditions[key] !== undefined));
/** What is known even of a call that could not be decoded, if a matcher asks for its tool by its own name. */
const RECORDED: readonly string[] = ["tool", "input", "output", "ok", "not"];

/** Whether one operation of a call is what a matcher describes. `same` is left to the caller. */
export function matches(conditions: MatchConditions, candidate: Candidate, options: MatchOptions = {}): Match {
  // An operation with `suspects` holds only changes that no program named. Each suspect is an operation of its own.
  if (candidate.operation.suspects && !namesFiles(conditions) && !conditions.input?.content && !conditions.adds)
    return false;
  const { tool, undecoded } = candidate.action.call;
  const isNamed = undecoded !== undefined && !TOOL_NAMES.includes(tool) && namesAnyTool(conditions.tool, [tool]);
  return matchesKeys(conditions, candidate, {
    asRecorded: options.asRecorded,
    isNamed,
    byOperation: false,
    conditions,
  });
}

function matchesKeys(conditions: MatchConditions, candidate: Candidate, outer: Context): Match {
  if (matchesWords(conditions) || conditions.hook !== undefined) return false;
  const { command, skill, tool, runs, flag, pushesTo, message } = conditions;
  const { call } = candidate.action;
  const byOperation =
    outer.byOperation ||
    (command ?? skill ?? runs ?? flag ?? pushesTo ?? message) !== undefined ||
    namesFiles(conditions) ||
    (tool !== undefined && conditions.ok !== undefined && !namesAnyTool(tool, [call.tool]));
  const byFiles = outer.byFiles || namesFiles(conditions);
  const context = {
    asRecorded: outer.asRecorded,
    isNamed: outer.isNamed,
    isExcuse: outer.isExcuse,
    byOperation,
    byFiles,
    conditions,
  };
  const unknown = outer.asRecorded || conditions.asCalled ? undefined : call.undecoded;
  let match: Match = true;
  for (const key of keysOf(conditions)) {
    // Who made a call, and whether it was refused, is known even when what it did is not.
    const isKnown = !unknown || key === "agent" || key === "refused" || (outer.isNamed && RECORDED.includes(key));
    const part = isKnown ? tryKey(key, conditions, candidate, context) : unknown;
    if (part === false) return false;
    if (match === true) match = part;
  }
  return match;
}

/** Whether a matcher's `not` leaves something in. */
function isLeft(candidate: Candidate, context: Context): Match {
  const inner = { ...context, isExcuse: !context.isExcuse };
  return negate(any(listOf(context.conditions.not).map((other) => matchesKeys(other, candidate, inner))));
}

/** An operation as one for each of its files, so that a file which `not` rules out does not excuse the others. */
function fileByFile(conditions: MatchConditions, candidate: Candidate): Candidate[] {
  const { operation } = candidate;
  const count = operation.changes.length + operation.unnamed.length + operation.reads.length + operation.mayRead.length;
  if (count < 2) return [candidate];
  const excluded = flatten(conditions.not);
  const byPlace =
    namesFiles(conditions) &&
    [conditions, ...excluded].some(({ scratch, elsewhere }) => (scratch ?? elsewhere) !== undefined);
  if (!byPlace && !excluded.some(namesFiles)) return [candidate];
  const { path, changes } = conditions;
  const withReads = changes === undefined && (path !== undefined || excluded.some((other) => other.path));
  const bare = { ...operation, reads: [], mayRead: [], changes: [], unnamed: [] };
  const files = [
    ...operation.changes.map((change) => ({ ...bare, changes: [change] })),
    ...operation.unnamed.map((change) => ({ ...bare, unnamed: [change] })),
    ...(withReads ? operation.reads.map((file) => ({ ...bare, reads: [file] })) : []),
    ...(withReads ? operation.mayRead.map((file) => ({ ...bare, mayRead: [file] })) : []),
  ];
  const parts = files.map((each) => ({ ...candidate, operation: each }));
  const named = parts.filter((part) => matches(changes ? { changes } : { path }, part, { asRecorded: true }));
  return named.length > 0 ? named : [candidate];
}

/** Whether some operation of a call certainly matches. */
export function callMatches(
  conditions: MatchConditions,
  action: Action,
  timeline: Timeline,
  options?: MatchOptions,
): boolean {
  return action.operations.some((operation) => matches(conditions, { action, operation, timeline }, options) === true);
}

function tryKey<Key extends keyof Values>(
  key: Key,
  conditions: Partial<Values>,
  candidate: Candidate,
  context: Context,
): Match {
  const wanted: Values[Key] | undefined = conditions[key];
  return wanted === undefined || TESTS[key](wanted, candidate, context);
}

export function madeBy(names: Matcher["agent"], { session: { agent } }: PlacedTurn): Match {
  if (names === undefined) return true;
  return agent === undefined
    ? "the record does not name the agent that made it"
    : selects(names, (name) => sameAgent(name, agent));
}

export function namesFiles({ path, changes }: Matcher): boolean {
  return path !== undefined || changes !== undefined;
}

/** On Codex, `cat` is a call of `read`. It also meets a demand for the shell, but does not break a ban on it. */
function toolsCalled({ action, timeline }: Candidate, { ok }: MatchConditions): string[] {
  const own = [...toolsOf(action.call), ...listOf(unofferedToolOf(action.call))];
  const replaced = toolsReplacedBy(action.call, action, timeline);
  return ok || replaced.length === 0 ? [...own, ...replaced] : replaced;
}

function hasArguments(wanted: Record<string, unknown>, { action, timeline }: Candidate, context: Context): boolean {
  if (namesAnyTool(context.conditions.tool, toolsReplacedBy(action.call, action, timeline))) {
    // A command has none of the tool's arguments, so only the file can be compared.
    const path = textInput({ input: wanted }, "filePath");
    const reads = action.operations.flatMap((operation) => operation.reads);
    return path === undefined || reads.includes(normalizePath(timeline.root, path));
  }
  const plain = (name: string, value: unknown): string =>
    /path$/i.test(name) && typeof value === "string" ? normalizePath(timeline.root, value) : JSON.stringify(value);
  return Object.entries(wanted).every(([name, value]) => plain(name, action.call.input[name]) === plain(name, value));
}

function matchesPaths(
  globs: string | string[],
  pathsOf: (touching: Touching) => string[],
  possible: string[],
  candidate: Candidate,
  { named }: Matcher,
): Match {
  const { operation, timeline } = candidate;
  const { unnamed, remote } = operation;
  if (remote) return matchesRemotePaths(globs, pathsOf(remote));
  const paths = pathsOf(operation);
  if (isSame(globs) && paths.length > 0) return true;
  if (paths.some((path) => matchesPath(globs, path, timeline))) return true;
  const hidden =
    !named &&
    unnamed.find(
      (change) =>
        listOf(globs).some((glob) => !takesAway(glob) && mayTouch(change, glob, candidate)) ||
        listOf(globs).every(takesAway),
    );
  if (hidden) return `the record does not name the files it changed (${hidden.path})`;
  const holdsSome = ({ path, kind }: Change): boolean =>
    kind !== "write" && listOf(globs).some((glob) => glob.startsWith(`${path}/`));
  const open =
    possible.find((path) => isSame(globs) || matchesPath(globs, path, timeline)) ??
    operation.changes.find(holdsSome)?.path ??
    [...paths, ...possible].find(
      (path) => !(named && path === ANY_FILE) && listOf(globs).some((glob) => !takesAway(glob) && mayReach(path, glob)),
    );
  return open !== undefined && `the record does not show which files it reached (${open})`;
}

export function usesSamePath({ path, changes }: Matcher): boolean {
  return isSame(path) || isSame(changes);
}

function isSame(globs: string | string[] | undefined): boolean {
  return String(globs) === SAME;
}

/** The real paths by which an operation answers to a matcher. */
export function matchedPaths(matcher: Matcher, candidate: Candidate): string[] {
  const { timeline } = candidate;
  const globs = matcher.changes ?? matcher.path;
  const context = { isNamed: false, byOperation: true, byFiles: true, conditions: matcher };
  const paths = fileByFile(matcher, candidate)
    .filter((part) => isLeft(part, context))
    .flatMap(({ operation }) => (matcher.changes === undefined ? touchedPaths(operation) : changedPaths(operation)));
  if (paths.length === 0 && isSame(matcher.path)) paths.push(...candidate.operation.mayRead);
  const chosen = paths.filter((path) => globs === undefined || isSame(globs) || matchesPath(globs, path, timeline));
  return [...new Set(chosen.map((path) => realPathOf(path, timeline)))];
}

export function sameName(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

/** An agent goes by its file, with or without its folder, or by its name: `code/coder-agent` is `CoderAgent`. */
export function sameAgent(one: string, other: string | undefined): boolean {
  const plain = (name: string): string => posix.basename(name).toLowerCase().replace(/[-_ ]/g, "");
  return other !== undefined && matchesWildcard(plain(other), plain(one));
}
