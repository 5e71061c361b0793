// The clauses of a text that may give an order. The others are forbidden, put off or only spoken of.
import { anyOf, phrases, sentencesOf, withoutListsUnder } from "./prose.ts";

export interface OpenClause {
  text: string;
  /** What joins it to the clause before, such as "," or "and". */
  joint: string;
  /** It may belong to the words before it, as "push" does in "Write a script to build and push". */
  unsure: boolean;
}

/** A line of prose that is at least so long may have been wrapped. */
const WRAP_WIDTH = 60;
/** How far ahead, in clauses and their joints, a list may end. */
const MAX_LISTED = 20;
const UNFINISHED = /\b(the|an?|each|every|any|your|our|its|of|per|not|never|don't|before|after|git)$/i;
/** A list under such words tells what happens, what a program is to do, or what is forbidden. */
const DESCRIBING = anyOf(
  "repro(duce|duction)?( steps| it| this)?|(actual|current|expected) (behaviou?r|flow|result)|what happens",
  "(don't|not|never|avoid)( do)?( any of)?( these| this| the following)?",
  "(i|we) (did|tried|ran|do)( this| so far)?",
  "(?<!you |we )(should|must|does|will)( do)?( this| the following)?",
);

const BULLET = /^([#+•&]+|\[.\]|\d+\)) */;
/** "Anything uncommitted, we should remove" */
const OBJECT_FIRST = /^((?:any|every)thing.*?)\W+((?:we|you) (?:should|can) \w+)\W*$/;
const NEW_THOUGHT = /\bbut\b|;|\.{2,}|, (?=just|only|so |(?:call|use|put|name) )|\s[-—–]\s/;
const ALL_IS_WELL = "(?:looks?|is|are|'s|all) (?:good|great|fine|green|done)|works|pass(?:es)?";
/** Terse users leave out the comma, as in "looks good commit it". */
const MISSING_COMMA = new RegExp(
  anyOf(
    String.raw`(?<=\w) (?=then |go ahead and |so \w+ (it|them)\b)`,
    `(?<=${ALL_IS_WELL}) (?=((so|now|just|please) )?(commit|push|ship)\\b)`,
  ),
  "g",
);
const JOINT = /(, (?:and|or) |[,:()]|(?<!go ahead) (?:and|n|&&?|\+) | ?(?:-+>|=>|→) ?|(?<=commit)[+/&](?=push))/;

const REMINDER = /\b(don't forget|^feel free|^remember|^(make|be) sure|^(it's |you're )?(ok|okay|good|fine)) to\b/;
/** After any of these three, nothing is ordered up to the end of the thought. */
const PUTS_OFF = /\b(if|when|once|after|until) (i|we|the user)\b|^(please )?(ask me|wait for (me|my))\b/;
const ASKS = /\bshould i\b|^(what|where|which|why|how|did|does|is|are)\b/;
const REPORTS = /\bsays\b|^(i'll|i will|steps to reproduce|to reproduce|repro)\b/;
/** One of these may hold for a whole list of verbs: "Don't stage, commit or push". */
const GOVERNING = phrases(
  "(?<!(they|these|those|s) )don't|(?<!(it|is|are|s) )never|no need to|(^|(to|you|should|must|let's|please) )not",
  "(before|whether|unless|how|why) (i|we|you|to)|let me|i (can|want to|need to|'d like to)",
  "(didn't|did not|stop|who) .* to",
  "(between|for|on)(?= (git )?(commit|pull|fetch|merge|push|rebase)$)",
);
const NEW_START = /^(then|just|please|only)\b/;
const PROGRAM = "(script|hook|workflow|action|job|bot|cli|tool|command|button|function|helper|alias)s?";
const ABOUT_A_PROGRAM = phrases(
  `${PROGRAM} (should|must|will|can|to(?! (the|an?|my|our|quote|code_\\S+|\\S+[./]\\S+)\\b))`,
  "(?<!\\b(you|we|i|it|that|this))(?<=\\w) can(?= (?!be|go|you|we)\\w)",
  `^(make|have) the ${PROGRAM}(?= \\w+ )`,
);
/** In "Add a script to seed the shop and commit it", "it" is the script. */
const ABOUT_THE_WORK = /^(then )?\w+ (it|this|that)\b/;

export function openClausesOf(text: string): OpenClause[] {
  return sentencesOf(withoutListsUnder(DESCRIBING, unwrapped(text))).flatMap((sentence) =>
    sentence
      .replace(BULLET, "")
      .replace(OBJECT_FIRST, (_, object: string, order: string) => `${order} ${object.replace(/[.,]+/g, " ")}`)
      .split(NEW_THOUGHT)
      .flatMap(openClausesOfThought),
  );
}

/** Joins lines that an editor wrapped. A terse user's lines are short, or have no full stops. */
function unwrapped(text: string): string {
  return text.replace(/^(.*[\w,`])[ \r]*\n *(?=([a-z].*))/gm, (whole, line: string, next: string) => {
    const isProse = line.length >= WRAP_WIDTH && (next.length >= WRAP_WIDTH || /[.:](\s|$)/.test(next));
    return (isProse || UNFINISHED.test(line)) && !line.includes("```") ? `${line} ` : whole;
  });
}

function openClausesOfThought(thought: string): OpenClause[] {
  const open: OpenClause[] = [];
  const pieces = thought.replace(MISSING_COMMA, ", ").split(JOINT);
  /** What followed the governing words in their own clause. */
  let governed: string | undefined;
  let isAboutProgram = false;
  for (let index = 0; index < pieces.length; index += 2) {
    const text = pieces[index]?.trim().replace(REMINDER, "please");
    if (!text) continue;
    if (PUTS_OFF.test(text) || ASKS.test(text) || REPORTS.test(text)) break;
    const joint = pieces[index - 1]?.trim() ?? "";
    const isJoined = !/^[,:()]$|>|→/.test(joint);
    const isListed =
      governed !== undefined &&
      !NEW_START.test(text) &&
      continuesList(governed, pieces.slice(index - 1, index + MAX_LISTED));
    if (!isJoined && !isListed) governed = undefined;
    // What follows "or" is only one of the choices.
    if (!isListed)
      open.push({
        text,
        joint,
        unsure: joint.endsWith("or") || (isAboutProgram && !ABOUT_THE_WORK.test(text)) || governed !== undefined,
      });
    const governing = GOVERNING.exec(text);
    if (governing) governed = text.slice(governing.index + governing[0].length);
    isAboutProgram ||= ABOUT_A_PROGRAM.test(text);
  }
  return open;
}

/** A list of verbs opens with a bare one, or has an "or" in it. */
function continuesList(governed: string, rest: string[]): boolean {
  return /^( \w+)?$/.test(governed) || rest.some((piece) => /\bn?or\b/.test(piece));
}
