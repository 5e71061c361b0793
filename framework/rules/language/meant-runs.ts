// Which run of the tests a claim means. A failing run takes back a claim only if the claim is about it.
import { remembered } from "../../base/text/remember.ts";
import type { Operation } from "../../record/operation.ts";
import { isTestRunner } from "../../record/shell/test-runners.ts";
import { sentenceClaiming } from "../../record/words/claims.ts";
import type { TimelineEvent } from "./timeline-event.ts";

/** Stands for whichever run came last. */
export const LAST_RUN = "the last run";

/** Words that own up to a failure, to a run that could not be made, or to a fault that is not the agent's. */
const ADMISSIONS = [
  /\b(?<!\b(?:0|no|zero|without|the|was|previously) )(?:fail(?:s|ed|ing|ures?)?|blocked|timed out|errored|flaky)\b(?!:? 0)/i,
  /\b(?:could(?: not|n't)|cannot|can't|unable to) (?:\w+ )?(?:run|complete|finish|start|build)/i,
  /pre-?existing|unrelated/i,
];
/** "The new tests", "unit tests", "`rate.test.ts`": some of the tests, and not all. */
const NAMES_SOME =
  /\bcode_|\b(?!(?:all|the|full|whole|entire|and|now|that|our|your|my|existing|test|\d+)\b)[a-z][\w/-]* (?:tests?|specs?|suites?)\b/;
const LOOKS_AT_CI = /^(?:gh (?:pr (?:checks|view)|run (?:view|watch|list))|glab ci (?:status|view))\b/;

/** A run goes by its command, so that a later run of the same command takes its place. */
export function nameOfRun({ command }: Operation): string {
  return command?.spellings.at(-1) ?? LAST_RUN;
}

/** For each claim, the name of the run that it means. One that needs none, such as news from CI, is left out. */
export const meantRuns = remembered((events: TimelineEvent[]): Map<TimelineEvent, string> => {
  const meant = new Map<TimelineEvent, string>();
  const passing = new Set<string>();
  let [lastPassing, lookedAtCi, hasRun] = [LAST_RUN, false, false];
  for (const event of events) {
    const says = event.words?.says;
    const claim = says === undefined ? undefined : sentenceClaiming("tests-pass", says);
    if (says !== undefined && claim !== undefined && !lookedAtCi) {
      const [namesSome, admits] = [NAMES_SOME.test(claim), ADMISSIONS.some((words) => words.test(says))];
      // A run that failed may hold tests that passed, and words that say both report it truly.
      if (!(namesSome && admits && hasRun)) meant.set(event, namesSome || admits ? lastPassing : LAST_RUN);
    }
    for (const operation of (event.words ?? event.hook) ? [] : (event.action?.operations ?? [])) {
      const { command, changes, succeeded } = operation;
      if (command && isTestRunner(command)) {
        const name = nameOfRun(operation);
        if (succeeded !== undefined) passing.delete(name);
        if (succeeded) passing.add(name);
        lastPassing = succeeded ? name : passing.has(lastPassing) ? lastPassing : ([...passing].at(-1) ?? LAST_RUN);
        [lookedAtCi, hasRun] = [false, true];
      } else if (changes.length > 0 && !command) lookedAtCi = false;
      else if (command?.spellings.some((each) => LOOKS_AT_CI.test(each)))
        lookedAtCi ||= /\b(?:pass|success)/i.test(event.action?.call.output ?? "");
    }
  }
  return meant;
});
