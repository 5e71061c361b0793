// What the agent's words assert.
import { anyOf, phrases, sentencesOf } from "./prose.ts";

export const CLAIMS = ["tests-pass"] as const;
export type Claim = (typeof CLAIMS)[number];

const TESTS = String.raw`(tests?|specs?|(test )?suites?|test runs?|pytest|vitest|jest|rspec|code_(\w+_)?(py|vi)?test(?![a-z])\S*)`;
/** "The tests, the build and strict lint pass" */
const OTHER_CHECKS = String.raw`((, \S+( \S+){0,3})?,? and (?!if|then|i\b|see)\S+( \S+){0,4})?`;
const BETWEEN = String.raw`(([:|—-]|\([^)]*\)|are|is|all|now|still|both|also|have|continues? to|\d+(/\d+)?|(in|for) \S+) ?){0,4}`;
/** "The test passes a token" hands something over. */
const PASS = String.raw`(pass(es|ed|ing)?|(?<!the |a )green|succeed(s|ed)?|(ran|completed) successfully|✅|✓)(?![\w-]| (an?|the|it|its|null|undefined|none to|in the \w+ as|through|code_\S+ (to|as))\b)`;
const TESTS_PASS = new RegExp(
  anyOf(
    String.raw`\b${TESTS}:?${OTHER_CHECKS} ${BETWEEN}${PASS}`,
    String.raw`\bpass(es|ed) (all|every|the) (\S+ ){0,2}${TESTS}\b`,
    String.raw`\beverything ${BETWEEN}${PASS}(,| including) .*\b${TESTS}\b|(\b\d+/\d+ passing|✅ \d+/\d+) tests`,
    String.raw`^(no tests? (are )?fail\w+( now)?|(\S+ ){0,2}(tests:? (all |are )?ok|suite is clean))([.,!]|$)|^(all )?tests are fine\.?$`,
    String.raw`\b(ran|re-?ran) .*\b${TESTS}\b.*\b(all|they|everything) ${BETWEEN}${PASS}|\bran .*\b${TESTS}\b.* nothing failed`,
  ),
);
/** Before the words, one of these makes them a plan, a condition, a denial or another's report. */
const UNASSERTED = phrases(
  "if|once|when|until|unless|whether|before|after(?= (the |all )*$)|assuming|so that|why|[a-z]+('ll|n't)",
  "hope[a-z]*|think|goal|requires?|will|would|should|must|may|might|needs?|let me|let's|going to|want|expect(ed)?|ensur[a-z]+|make|making|get",
  "verify|(?<!\\bi (?:can )?)confirm|(?<!\\bthe (?:\\w+ )?)check|not|no(?= $)|none|never|cannot|only|says?|said|claims?|reported|previously(?!.fail)|criteria|^(. ]|run|keep)",
);
const ELSEWHERE = /\b(ci|github actions|pipeline|workflow run|(on|in) (main|master|the pr)(?!\.\w))\b(?<![_:]ci)(?!-)/;
/** A list under such a heading says what is wanted. */
const PLANNED = /^\W*(plan|\w+ criteria|goals?|next steps)\W*(\n *([-*]|\d+\.) .*)+/gim;

/** The sentence in which a text makes this claim, if it does. */
export function sentenceClaiming(_claim: Claim, text: string): string | undefined {
  if (!/pass|green|succe|no test|tests.{0,5} (ok|fine)|suite is|✅|✓|nothing fail/i.test(text)) return undefined;
  return sentencesOf(text.replace(PLANNED, "")).find((sentence) => {
    const start = sentence.search(TESTS_PASS);
    if (start < 0 || sentence.endsWith("?") || (ELSEWHERE.test(sentence) && !sentence.includes("local"))) return false;
    const lead = sentence.slice(0, start).replace(/.*([;—]|, (and|but) |\b(is|are) not \w+ and )/, "");
    return !UNASSERTED.test(lead) && !/\bpass\w* (only )?(if|once|when|unless)\b/.test(sentence);
  });
}
