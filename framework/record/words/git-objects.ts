// What "commit", "push" and "undo" take when they are about git, and not about the program that is being written.
import { anyOf, phrases } from "./prose.ts";

/** Whether words are about git: `unsure` where they are not known to be, nor known not to be. */
export type Fit = boolean | "unsure";

export const IT = "(it|this|that|them|these|those|everything|all( of \\w+)?)";
/** After "push" or "a commit", these say how or when. Any other word makes it another thing: "a commit helper". */
export const HOW = String.raw`(with|for|on|as|so|when|once|after|if|now|please|pls|plz|again|too|\w+ly)\b`;
/** A noun is the object itself only where its phrase ends, or goes on like this. */
export const ENDS = String.raw`($| (${HOW}|(of|to|in|at|from|per|that|before|first|here|called|you|i|we|\w+ing)\b))`;

const FILE = String.raw`(code_\S+|\S*\w[./]\w\S*)`;
const WORK = anyOf(
  "changes?|edits?|work|fix(es)?|files?|code|diff|patch|stuff|progress|results?|updates?|rest",
  "ones?|two|above|state|version",
  "tests?|specs?|docs?|documents?|readme|changelog|plan|design|config|lock ?file|migrations?|scripts?",
  "refactor(ing)?|feature|rename|cleanup|bump|merge|implementation|step|task|phase|part",
  "prs?|repos?|commits?|branch(es)?|tags?|main|master|origin|upstream|remote|head|wip|staged|quote",
  FILE,
);
const NAMES_WORK = new RegExp(`^((${IT}|both|each)( all| both| one)?|what.*|(\\S+ ){0,4}${WORK})?$`);
/** Where the object ends, and words for where, how or when begin. */
const AFTER_OBJECT = new RegExp(
  `(?:^| )(?=-|${anyOf(
    HOW,
    "(to|into|onto|in|from|at|up|down|out|back|through|using|under|without|w/|before|between|except|not|even|like|related|that(?= \\w+ed))(?= |$)",
    "(first|often|afterwards?|anyway|away|straight|right|force|here|there|together|along|origin|upstream|thanks|you|i|we)\\b",
  )})(?!^only )`,
);
const DESTINATION =
  /^(?:(?:up|out|back|straight|\w+ly) )?(?:to|into|onto) (.*)|^(?:down|back|through|for (?!me|us|now|each|every|review|th)\w+)\b/;
const GIT_PLACE = phrases(
  "git(hub|lab)?|gh|bitbucket|origin|upstream|remote|fork|repo(sitory)?|branch|main|master|trunk|dev(elop)?",
  String.raw`prs?|mr|pull request|commits?|code_\S+|\w+/[\w-]+|trigger|re-?run|save`,
);
const DATA = phrases(
  "(transaction|offset|row|record|batch|database|db|table|session|queue|stack|array|list|buffer|channel|stream)(e?s)?",
  "(notification|event|metric|image|registry|class|helper|model|client|server|bucket|cache)(e?s)?",
);
const HASH = /^(code_)?[\da-f]{7,}\b/;

/** Whether git can commit or push this: nothing, "it" or the work, to nowhere or to one of git's places. */
export function isGitObject(object: string): Fit {
  const thing = firstPhraseOf(object);
  const rest = object.slice(thing.length).trim();
  const [goes, to = ""] = DESTINATION.exec(rest) ?? [];
  const place = firstPhraseOf(to);
  if (HASH.test(thing) || /^(messages?|hash|history|hooks?|nothing|by|or)\b/.test(thing)) return false;
  if (goes && GIT_PLACE.test(to) && !namesData(place)) return true;
  if (goes) return to !== "" && NAMES_WORK.test(thing) && !DATA.test(place) && "unsure";
  if (NAMES_WORK.test(thing) || /^(only|just) /.test(thing) || /\b(message|msg)\b/.test(rest))
    return !DATA.test(rest.replace(/\b(with|as|using|-\w+) .*/, "")) || "unsure";
  // One word with no article is part of a name or a statement: "push notifications", "push failed".
  return thing.includes(" ") && !namesData(thing) && "unsure";
}

function firstPhraseOf(words: string): string {
  return words.slice(0, AFTER_OBJECT.exec(words)?.index);
}

/** The last word of a phrase says what it is: "the main queue", "the queue branch". */
function namesData(phrase: string): boolean {
  return DATA.test(phrase.split(" ").at(-1) ?? "");
}

const ALL_WORK = anyOf(
  "everything|all( of \\w+)?|what(ever)?",
  `((the|my|your|our|all|of|any|this|these|those|local|current|uncommitted|unstaged|staged|working) )*(changes|edits|work|files|tree|repo|branch|stash)`,
  String.raw`\S*(main|master)|head\S*`,
);
const REVISION = String.raw`.*(origin|upstream|remote|main|master|head|commit|branch|clean|code_|[\da-f]{7})`;
const NAMES_ALL_WORK = new RegExp(`^(${ALL_WORK}${ENDS}|(it |this )?(back )?to ${REVISION}|hard|--hard)`);
const NAMES_A_FILE = /(^|\b(to|in|on|of|from|except|the) )(\S*\w\.[a-z]+\b|code_\S+\.[a-z]|file\b)/;

/** Whether undoing this may discard the whole working tree. One change may be all that there is, or a small part. */
export function isAllWork(verb: string, object: string): Fit {
  if (NAMES_A_FILE.test(object)) return false;
  if (NAMES_ALL_WORK.test(object))
    return !/^(\S+ ){1,3}(in|on|to) the (?!repo|branch|work|last|prev)/.test(object) || "unsure";
  const undoes = /^(revert|undo|roll)/.test(verb);
  if (new RegExp(`^${IT}?$`).test(object)) return !undoes || "unsure";
  return (undoes || /^to |code_|\b(clean|changes?|edits?|commits?)$/.test(object)) && "unsure";
}
