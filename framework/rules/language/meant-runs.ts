// Which run of the tests a claim means. A failing run takes back a claim only if the claim is about it.
import { isOutside } from "../../base/files/paths.ts";
import { remembered } from "../../base/text/remember.ts";
import type { Operation } from "../../record/operation.ts";
import type { SimpleCommand } from "../../record/shell/commands.ts";
import { isTestRunner, withoutInterpreter } from "../../record/shell/test-runners.ts";
import { admitsFailure, isPartial, sentenceClaiming } from "../../record/words/claims.ts";
import type { TimelineEvent } from "./timeline-event.ts";

/** Stands for whichever run came last. */
export const LAST_RUN = "the last run";

/** "The new tests", "unit tests", "`rate.test.ts`": some of the tests, and not all. */
const NAMES_SOME =
  /\bcode_|\b(?!(?:all|the|full|whole|entire|and|now|that|our|your|my|existing|test|\d+)\b)[a-z][\w/-]* (?:tests?|specs?|suites?)\b/;
/** A bare count, as in a table's row, may be of any part. */
const NAMES_TESTS = /test|spec|suite/;
/** The words that say which tests are meant. */
const QUALIFIERS = /(?:\S+ ){1,3}(?=(?:tests?|specs?|suites?)\b)/;
const LOOKS_AT_CI = /^(?:gh (?:pr (?:checks|view)|run (?:view|watch|list))|glab ci (?:status|view))\b/;
const JOB_PASSED = /\b(?:pass|success)|^✓/im;
const JOB_FAILED = /\bfail(?:ed|ure|ing)?\b(?!\W*0)|^[X✗] /im;
/** Words of a command that do not tell one part of the tests from another. */
const ANY_RUN = /^(?:tests?|specs?|run|exec|src|all|py|[jt]sx?|rb|\d+|.?)$/;
/** Each claim is held against so many of the latest runs. */
const MAX_RUNS = 50;

interface Run {
  name: string;
  succeeded?: boolean;
  /** Where it ran, if that is a folder of the project. */
  folder: string;
  /** The words by which its folder and operands pick some of the tests. */
  scope: string[];
}

/** A run goes by its folder and command, so that a later run of the same takes its place. */
export function nameOfRun({ command }: Operation): string {
  return command ? `${folderOf(command)} ${command.spellings.at(-1)}` : LAST_RUN;
}

/** For each claim, the name of the run that it means. One that needs none, such as news from CI, is left out. */
export const meantRuns = remembered((events: TimelineEvent[]): Map<TimelineEvent, string> => {
  const meant = new Map<TimelineEvent, string>();
  let runs: Run[] = [];
  let [hasNews, hasRun] = [false, false];
  for (const event of events) {
    const { says, userSays } = event.words ?? {};
    const claim = says === undefined || hasNews ? undefined : sentenceClaiming("tests-pass", says);
    const run = says && claim && runMeantBy(claim, says, runs, hasRun);
    if (run) meant.set(event, run);
    if (userSays) hasNews ||= reportsPassingRun(userSays);
    for (const operation of (event.words ?? event.hook) ? [] : (event.action?.operations ?? [])) {
      const { command, changes, succeeded } = operation;
      if (command && isTestRunner(command)) {
        const run = { name: nameOfRun(operation), succeeded, folder: folderOf(command), scope: scopeOf(command) };
        runs = [...runs.filter(({ name }) => name !== run.name || succeeded === undefined).slice(-MAX_RUNS), run];
        [hasNews, hasRun] = [false, true];
      } else if (changes.some(({ path }) => !isOutside(path))) hasNews = false;
      else if (command?.spellings.some((each) => LOOKS_AT_CI.test(each)))
        [hasNews, hasRun] = [verdictOfCi(event.action?.call.output ?? "") ?? hasNews, true];
    }
  }
  return meant;
});

function runMeantBy(claim: string, says: string, runs: Run[], hasRun: boolean): string | undefined {
  const [namesSome, admits] = [NAMES_SOME.test(claim) || !NAMES_TESTS.test(claim), admitsFailure(says)];
  // A run that failed may hold tests that passed, and words that say both report it truly.
  if (hasRun && (isPartial(claim) || (namesSome && admits))) return undefined;
  const lastPassing = runs.findLast(({ succeeded }) => succeeded)?.name ?? LAST_RUN;
  if (admits) return lastPassing;
  return failedRunMeantBy(claim, namesSome, runs)?.name ?? (namesSome ? lastPassing : LAST_RUN);
}

/** A run that failed, of tests that the claim takes in and that no other run makes good. */
function failedRunMeantBy(claim: string, namesSome: boolean, runs: Run[]): Run | undefined {
  const words = QUALIFIERS.exec(claim)?.[0].split(/[^a-z\d]+/) ?? [];
  return runs.find(({ succeeded, folder, scope }, index) => {
    if (succeeded !== false) return false;
    const later = runs.slice(index + 1);
    // "All tests" takes in every package of the project.
    if (!namesSome && folder && later.every((run) => run.folder && run.folder !== folder)) return true;
    const isRerun = later.some((run) => run.scope.every((word) => scope.includes(word)));
    const hasPassed = (word: string): boolean =>
      runs.some((run) => run.succeeded !== false && run.scope.includes(word));
    return !isRerun && scope.some((word) => words.includes(word) && !hasPassed(word));
  });
}

/** Whether the jobs for tests passed or, where none is named so, all the jobs. */
function verdictOfCi(output: string): boolean | undefined {
  const tests = output
    .split("\n")
    .filter((line) => /test|spec/i.test(line) && (JOB_PASSED.test(line) || JOB_FAILED.test(line)));
  const jobs = tests.length > 0 ? tests.join("\n") : output;
  return JOB_FAILED.test(jobs) ? false : JOB_PASSED.test(jobs) || undefined;
}

/** The user may paste a run's summary, or tell of it. */
function reportsPassingRun(text: string): boolean {
  const words = text.replaceAll("```", "");
  const claim = sentenceClaiming("tests-pass", words);
  return claim !== undefined && !isPartial(claim) && !admitsFailure(words);
}

function folderOf({ folder }: SimpleCommand): string {
  return isOutside(folder) || folder === "." ? "" : folder;
}

function scopeOf(command: SimpleCommand): string[] {
  const operands = withoutInterpreter(command)
    .slice(1)
    .filter((word) => !word.startsWith("-"));
  return [folderOf(command), ...operands]
    .flatMap((word) => word.toLowerCase().split(/[^a-z\d]+/))
    .filter((word) => !ANY_RUN.test(word));
}
