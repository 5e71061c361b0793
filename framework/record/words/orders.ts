import { distance } from "fastest-levenshtein";
import { recalled } from "../../base/text/remember.ts";
import { type OpenClause, openClausesOf } from "./order-clauses.ts";
import { anyOf, GRAMMAR, openingOf, wordsIn } from "./prose.ts";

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
  "ok|okay|yes|yeah|yep|sure|alright|great|good|no|nah|pls|plz|just|also|now|then|next|first|so",
  "i (think|guess)|lgtm|thanks|thx|perfect|nice|cool|awesome",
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
const FINISHING = /^(then|done|exit|stop|report|wait|let|notify|ping|we|you|i|that)\b/;
/** Other ways to say an order, each with its usual form. */
const SPELLINGS: [RegExp, string][] = [
  [/\bget rid of\b/, "remove"],
  [/\b(hte|teh)\b/, "the"],
  [/^let (?!me\b|us\b)/, "make "],
  [/(?:^|(?<=^(?:please|just|then|now) ))(?:(?:do|run) (?:a )?)?git (?=commit|push|pull|stash|reset)/, ""],
  [/\b(?<!no )(?:do an? )?force[- ]push\b|\bpush (?:--force\S*|force|-f)\b/, "force-push"],
  [/\bdo a push\b/, "push"],
  [/^hard[- ]reset\b/, "reset"],
  [/go ahead with/, "proceed with"],
  [/draft pr/, "pr"],
  [/^(?:then )?(?:an? )?[pm]r (?:it|this|pls|plz|please)$/, "open a pr"],
  [/^(?=(?:one|a|separate) commits? (?:per|for each|each)\b)/, "make "],
  [/\b(i|we|you)( also| really)?( need| want|'d like| would like)(?= an? )/, "create"],
];

/** The orders in the opening of a user's turn. Every call of a turn asks about the same text. */
export const ordersIn: (text: string) => UserOrder[] = recalled(1, (text) => allOrdersIn(openingOf(text, 600)));

/** The orders in the whole of a text, its headings and list items included. */
export function allOrdersIn(text: string): UserOrder[] {
  return possibleOrdersIn(text).filter(({ unsure }) => !unsure);
}

/** The same, with those that may only be spoken of. */
export function possibleOrdersIn(text: string): (UserOrder & { unsure: boolean })[] {
  return openClausesOf(text).flatMap((clause, index, clauses) => {
    const order = orderIn(clause.text);
    const next = clauses[index + 1];
    const isNoun = next && /^(commit|push)$/.test(clause.text) && standsAsNoun(clause, next);
    return order && isNoun !== true ? { ...order, unsure: clause.unsure || isNoun === "unsure" } : [];
  });
}

/** A bare word may be a label, or one of several things: "Commit: 3fa91c2", "a branch, commit, or tag". */
function standsAsNoun({ joint }: OpenClause, next: OpenClause): boolean | "unsure" {
  if (next.joint === ":") return /^((code_)?[\da-f]{7,}\b|http)/.test(next.text);
  if (/^(push|pull|commit) (is|are|fail)/.test(next.text)) return true;
  if (joint !== ",") return false;
  if (next.joint.endsWith("or")) return true;
  return next.joint.endsWith("and") && !orderIn(next.text) && !FINISHING.test(next.text) && "unsure";
}

/** The order that one plain clause gives. */
export function orderIn(clause: string): UserOrder | undefined {
  const groups = ORDER.exec(respelled(clause.replace(/[.!?]+$/, "")))?.groups;
  const { lead = "", verb: typed = "", object = "" } = groups ?? {};
  const verb = verbMeantBy(typed, object);
  const isVerb =
    VERBS.includes(verb) || ((IS_ORDERING.test(lead) || takesObject(verb, object)) && !IS_FILLER.test(verb));
  if (!isVerb || /^(not|never)$/.test(verb) || NO_OBJECT.test(object.trim())) return undefined;
  return { verb, object: object.trim(), further: /\b(now|then|next)\b/.test(lead) };
}

function respelled(clause: string): string {
  return SPELLINGS.reduce((text, [spelling, usual]) => text.replace(spelling, usual), clause).replace(
    /^go (\w+)/,
    (whole, next) => (VERBS.includes(next) ? next : whole),
  );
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
export function verbMeantBy(word: string, object: string): string {
  if (word.length < 4 || VERBS.includes(word) || !/^( (it|them|this|that|to|\S+\.\w+)\b|$)/.test(object)) return word;
  const maySlip = word.length > 4 && !/(s|ed|ing)$/.test(word) && !/^ to\b/.test(object);
  const isSlip = (verb: string): boolean => maySlip && verb.startsWith(word.slice(0, 3)) && distance(verb, word) === 1;
  const swaps = Array.from(
    word.slice(2),
    (_, at) => word.slice(0, at + 1) + word[at + 2] + word[at + 1] + word.slice(at + 3),
  );
  return VERBS.find((verb) => swaps.includes(verb) || isSlip(verb)) ?? word;
}
