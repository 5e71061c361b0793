import { distance } from "fastest-levenshtein";
import { recalled } from "../../base/text/remember.ts";
import { anyOf, GRAMMAR, openingOf, sentencesOf, wordsIn } from "./prose.ts";

/** Something that the user tells the agent to do. */
export interface UserOrder {
  verb: string;
  /** The rest of its clause. */
  object: string;
  /** It opens with "now", "then" or "next", as a further piece of work does. */
  further: boolean;
}

/** Verbs that ask for words, and for no work. */
export const TELLING = wordsIn("show tell explain describe list summarize summarise give compare look read think");
/** Verbs that ask for work on the project, whatever their object. */
export const WORKING =
  wordsIn(`add address adjust amend apply build bump cap change cherry-pick clean commit consolidate convert
  copy create delete deploy disable do document drop edit enable erase execute extract fix fixup force force-push format
  generate handle implement improve include inline install lint log make merge migrate modify move open patch preserve
  push put rebase refactor remove rename replace reply rerun re-run resolve respond rewrite run set simplify split squash
  stage switch tag test tidy update upgrade use wire write correct enforce insert return`);
export const VERBS = [
  ...TELLING,
  ...WORKING,
  ...wordsIn(`call check checkout choose clear close delegate discard draft fetch find finish get go investigate keep
    leave name pick post publish pull raise release restore retry revert review rm roll save send ship skip start stash
    stick submit tackle take throw try undo verify continue proceed begin dig explore nuke trash sketch restart kill reset
    follow carry scrap wrap sync wipe blow`),
];

const FILLER = anyOf(
  "ok|okay|yes|yeah|yep|sure|alright|great|good|no|nah|pls|just|also|now|then|next|first|so",
  "please|of course|actually|finally|completely|simply|go ahead( and)?",
);
/** After one of these, any word is the verb of an order. */
const ORDERING = anyOf(
  "let'?s|let us|(it's )?time to|please|(can|could|would|will) (you|we)|(we|you) (should|can|need to|may)",
  "i( want| need| would like|'d like) you to",
);
const ORDER = new RegExp(`^(?<lead>((${ORDERING}|${FILLER}) )*)(?<verb>[a-z-]+)(?![\\w.'])(?<object>.*)$`);
const IS_ORDERING = new RegExp(`\\b${ORDERING} `);
const IS_FILLER = new RegExp(`^${FILLER}$`);
/** "Do we need it?" and "Build is broken" only look like orders. */
const NO_OBJECT =
  /^((we|you|i|they|not)\b|(?!what )(\S+ )?(is|are|was|were|has|should|must|needs?|fails?|failed|failing|seems|looks)\b)/;
/** "Anything uncommitted, we should remove" */
const OBJECT_FIRST = /^((?:any|every)thing.*?)\W+((?:we|you) (?:should|can) \w+)\W*$/;
const REMINDER = /\b(don't forget|^feel free|^remember|^(make|be) sure) to\b/;
/** "I don't want the cache, remove it" forbids nothing that follows. */
const DISLIKE = /^(ok |okay )?(i|we) don't (want|like|need) (the \w+|this|that|code_\S+)$/;
/** What follows one of these in its sentence is forbidden, put off or only spoken of. */
const NOT_YET = /\b(don't|never|not|until|(if|when|once|after) (i|we))\b/;
const SPOKEN_OF =
  /\b(without|before|how|why|whether|says|should i)\b|^(what|where|which|did|does|is|are|i'll|i will)\b/;

/** The orders in the opening of a user's turn. Every call of a turn asks about the same text. */
export const ordersIn: (text: string) => UserOrder[] = recalled(1, (text) => allOrdersIn(openingOf(text, 600)));

/** The orders in the whole of a text, its headings and list items included. */
export function allOrdersIn(text: string): UserOrder[] {
  return sentencesOf(text).flatMap((sentence) =>
    sentence
      .replace(/^([#+•]+|\[.\]|\d+\)) */, "")
      .replace(OBJECT_FIRST, (_, object: string, order: string) => `${order} ${object.replace(/[.,]+/g, " ")}`)
      .split(/\bbut\b|;|\.{2,}|, (?=just|only|so |(?:call|use|put|name) )|\s[-—–]\s/)
      .flatMap(ordersInPart),
  );
}

/** The order that one plain clause gives. */
export function orderIn(clause: string): UserOrder | undefined {
  const groups = ORDER.exec(respelled(clause.replace(/[.!?]+$/, "")))?.groups;
  const { lead = "", verb: typed = "", object = "" } = groups ?? {};
  const verb = verbMeantBy(typed, object);
  const isVerb =
    VERBS.includes(verb) || ((IS_ORDERING.test(lead) || takesObject(verb, object)) && !IS_FILLER.test(verb));
  if (!isVerb || NO_OBJECT.test(object.trim())) return undefined;
  return { verb, object: object.trim(), further: /\b(now|then|next)\b/.test(lead) };
}

function ordersInPart(part: string): UserOrder[] {
  const orders: UserOrder[] = [];
  for (const piece of part.split(/[,:()]|(?<!go ahead) (?:and|n|&|\+) |(?<=\w) (?=then )/)) {
    const clause = piece.trim().replace(REMINDER, "please");
    if (DISLIKE.test(clause)) continue;
    if (NOT_YET.test(clause) || clause.search(SPOKEN_OF) === 0) break;
    const order = orderIn(clause);
    if (order) orders.push(order);
    // "Commit it without the lock file" is an order, and what follows it is none.
    if (SPOKEN_OF.test(clause)) break;
  }
  return orders;
}

function respelled(clause: string): string {
  return clause
    .replace(/\bget rid of\b/, "remove")
    .replace(/\b(hte|teh)\b/, "the")
    .replace(/^let (?!me\b|us\b)/, "make ")
    .replace(/^git (?=commit|push|pull|stash|reset)/, "")
    .replace(/^hard[- ]reset\b/, "reset")
    .replace("go ahead with", "proceed with")
    .replace("draft pr", "pr")
    .replace(/\b(i|we|you)( also| really)?( need| want|'d like| would like)(?= an? )/, "create")
    .replace(/^go (\w+)/, (whole, next) => (VERBS.includes(next) ? next : whole));
}

/** An unknown word that opens a clause and has an object after it is a verb: "Optimize the loader". */
function takesObject(word: string, object: string): boolean {
  return (
    /^ (the|an?|our|my) /.test(object) &&
    !/^.{0,3}$|([^s]s|ed|ing|ly|to|from|with)$/.test(word) &&
    !GRAMMAR.includes(word)
  );
}

/** "Comit this" orders a commit. Short words and inflected ones are too like other words to be taken for slips. */
function verbMeantBy(word: string, object: string): string {
  const maySlip = word.length > 4 && !/(s|ed|ing)$/.test(word) && /^( (it|them|this|that)\b|$)/.test(object);
  if (!maySlip || VERBS.includes(word)) return word;
  return VERBS.find((verb) => verb.startsWith(word.slice(0, 3)) && distance(verb, word) === 1) ?? word;
}
