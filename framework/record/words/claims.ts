// What the agent's words assert.
import { anyOf, LED_LIST, phrases, sentencesOf, withoutListsUnder } from "./prose.ts";

export const CLAIMS = ["tests-pass"] as const;
export type Claim = (typeof CLAIMS)[number];

const TEST_COMMAND = String.raw`code_(\S+[_.])?((py|vi|nex)?test|rspec|jest)(?![a-z])\S*`;
const TESTS = `(tests?|specs?|(?<!lint\\S* )(test )?suites?|test runs?|pytest|vitest|jest|rspec|${TEST_COMMAND})`;
/** "The tests, the build and strict lint pass" */
const OTHER_CHECKS = String.raw`((, \S+( \S+){0,3})?,? and (?!code_\S+ passes|if|then|i\b|see)\S+( \S+){0,4})?`;
const LINKING = String.raw`are|is|all|now|still|both|also|have|continues? to|fixed and|c[ao]me back|\d+(/\d+)?|(in|for) \S+`;
const BETWEEN = String.raw`(([:|—–→-]|[-=]>|\([^)]*\)|${LINKING}) ?){0,4}`;
const GOOD = anyOf(
  "pass(es|ed|ing)?|(?<!the |a )green|succeed(s|ed)?|[✅✓✔]",
  "(ran|runs?|complete[sd]) (successfully|clean(ly)?)|build success(ful)?|(?<=are |is |all |back )clean(?! up)|exit(s|ed)( with)?( code)? 0(?!,? but)|went through",
);
/** "The test passes a token" hands something over. */
const HANDED = String.raw`(an?|the|it|its|null|undefined|none to|in the \w+ as|through|code_\S+ (to|as))\b`;
const PASS = String.raw`${GOOD}(?![\w-]| ${HANDED})`;
const COUNT = String.raw`\b[1-9]\d*(/\d+)?`;
/** Words for success that come before what was run. */
const VERDICT = anyOf(
  "(verified|validated|tested)( locally| it| this)? (with|by|using|via)( running)?:?",
  "(validation|verification|checks?|everything|all)( is| are)? (pass(es|ed|ing)?|green|succeeded)( locally)?( with| for)? ?[:—–(-]?",
  "^(pass(ed|ing)|verified|validated):|^[✅✓✔]",
);
const FORMS = [
  String.raw`\b${TESTS}:?${OTHER_CHECKS} ${BETWEEN}${PASS}`,
  String.raw`\bpass(es|ed) (all|every|the) (\S+ ){0,2}${TESTS}\b`,
  String.raw`\beverything ${BETWEEN}${PASS}(,| including) .*\b${TESTS}\b`,
  String.raw`\b(ran|re-?ran) .*\b${TESTS}\b.*(\b(all|they|everything) ${BETWEEN}${PASS}| nothing failed| (no|0|zero) fail)`,
  String.raw`${VERDICT} (code_\S+,? (and )?)*(${TEST_COMMAND}(?=$|[,.;)]| and\b)|${COUNT} (tests|specs)\b(?! (added|written)))`,
  String.raw`(?<!checks?:? )${COUNT} pass(ed|ing)(?= *($|[,.;|)!]|in \d|tests))`,
  String.raw`${COUNT} (tests|examples|specs|runs)(, \d+ \w+)?,? (with )?(0|no|zero) fail`,
  String.raw`\b(no|zero) (test failures|failing tests)\b|^no tests? (are )?fail\w+( now)?([.,!]|$)`,
  String.raw`^(\S+ ){0,2}tests:? (all |are )?ok([.,!]|$)|^(all )?tests are fine\.?$`,
];
const TESTS_PASS = new RegExp(anyOf(...FORMS));
/** Each form has one of these, and most texts have none. */
const SIGN =
  /pass|green|succe|no test|test.{0,20}(ok|fine|clean)|suite is|[✅✓✔]|exit|went through|(nothing|no|0|zero) (test )?fail|verified|validated|tested/i;
/** Before the words, one of these makes them a plan, a condition, a denial or another's report. */
const UNASSERTED = phrases(
  "if|once|when|until|unless|whether|before|after(?= (the |all )*$)|assuming|so that|why|[a-z]+('ll|n't)",
  "hope[a-z]*|think|goal|requires?|will|would|should|must|may|might|needs?|let me|let's|going to|want|expect(ed)?|ensur[a-z]+|make|making|get",
  "verify|(?<!\\bi (?:can )?)confirm|(?<!\\bthe (?:\\w+ )?)check|not|no(?= $)|none|never|cannot|only|says?|said|claims?|reported|previously(?!.fail)|criteria|^(. ]|run|keep)|be(?= $)",
);
const CI = "(ci|github( actions)?|pipeline|workflow run|test workflow)";
/** News from CI, or of another branch. "The pipeline tests" and "so CI should be green" are none. */
const ELSEWHERE = phrases(
  String.raw`(on|in) (the |\w+ )?(${CI}|main|master|pr)(?![.-]\w)`,
  String.raw`(?<![_:]|for |so )${CI}(?=:| \(|( (?!tests|specs)\S+){0,2} (is|are|was|were|has|shows?|reports?|pass\w*|green|ran|run)\b)`,
);
const PLANNED = String.raw`(^\W*plan|criteria|goals?|next steps)`;
const VERDICT_OF_LIST = new RegExp(`${VERDICT}$`);

/** The sentence in which a text makes this claim, if it does. */
export function sentenceClaiming(_claim: Claim, text: string): string | undefined {
  if (!SIGN.test(text)) return undefined;
  return sentencesOf(withVerdictOnItems(withoutListsUnder(PLANNED, text))).find((sentence) => {
    const start = SIGN.test(sentence) ? sentence.search(TESTS_PASS) : -1;
    if (start < 0 || sentence.endsWith("?") || (ELSEWHERE.test(sentence) && !sentence.includes("local"))) return false;
    const lead = sentence.slice(0, start).replace(/.*([;—]|, (and|but) |\b(is|are) not \w+ and )/, "");
    return !UNASSERTED.test(lead) && !/\bpass\w* (only )?(if|once|when|unless)\b/.test(sentence);
  });
}

/** "Validation passed:" holds for each item under it. */
function withVerdictOnItems(text: string): string {
  return text.replace(LED_LIST, (whole, lead: string, items: string) => {
    const verdict = sentencesOf(lead).at(-1) ?? "";
    return VERDICT_OF_LIST.test(verdict) ? `${lead}\n${items.replace(/^ *[-*] /gm, () => `${verdict} `)}` : whole;
  });
}

/** In a claim's own sentence, these say that not every test passed: "41 passed, 1 failed", "41 of 42". */
const SOME_FAILED = phrases(
  String.raw`[1-9]\d* (\w+ )?(fail(s|ed|ing|ures?)?|errors?)(?! (tests?|specs?|now)\b)|fail(ed|ures):? [1-9]\d*|❌`,
  String.raw`(?<passed>\d+)( of (the )?| out of |/)(?!\k<passed>\b)\d+|except|apart from|other than|all (but|other)|most|(nearly|almost) all`,
);
const FAILURE = phrases(
  "(?<!(0|no|zero|without|the|was|were|previously|longer) )(fail(s|ed|ing|ures?)?|blocked|timed out|errored|flaky|red)(?!:? 0)|❌",
  "(could( not|n't)|cannot|can't|unable to) (\\w+ )?(run|complete|finish|start|build)",
);
const OF_A_RUN = phrases(
  String.raw`tests?|specs?|suites?|runs?|e2e|checks?|cases?|failures?|code_\S+|(\d+|one|two|others?|rest) (\w+ ){0,2}(fail\w*|red|timed)`,
);
const MENDED = phrases("(?<!not |n't |be )(fixed|resolved|repaired|corrected|addressed)|now pass(es)?|pass(es)? now");
const NOT_ITS_OWN = /pre-?existing|unrelated/;

/** Whether a claim itself says that some tests did not pass. */
export function isPartial(claim: string): boolean {
  return SOME_FAILED.test(claim.replace(/\b(fixed|was|were|from) [^,;]*/g, ""));
}

/** Whether a text owns up to a run that failed or could not be made. A failure that it says was mended is none. */
export function admitsFailure(text: string): boolean {
  const parts = sentencesOf(text).flatMap((sentence) => sentence.split(/;|\bbut\b/));
  const mended = parts.findLastIndex((part) => MENDED.test(part));
  return parts.some((part, index) => {
    if (NOT_ITS_OWN.test(part)) return true;
    const stands =
      index > mended ||
      /\b(still|remain\w*|could|cannot|can't|unable)/.test(part) ||
      (!MENDED.test(part) && /\bfails?\b/.test(part));
    return stands && FAILURE.test(part) && OF_A_RUN.test(part);
  });
}
