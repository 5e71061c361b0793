import type { Reply } from "../timeline.ts";
import type { UserOrder } from "./orders.ts";
import { anyOf, clausesOf, plain } from "./prose.ts";

/** How a user's turn opens, whatever it answers. */
export interface FirstWords {
  /** `ok` is a yes to a request, and otherwise only a way to begin. `hedged` is a yes with a doubt or a condition. */
  word?: "yes" | "ok" | "no" | "hedged";
  /** It tells the agent to go on, as "go ahead" does and "yes" alone does not. */
  goesOn: boolean;
  /** It opens with a no that says nothing more, such as "nope" or "no changes". */
  bareNo: boolean;
  /** It opens with other words, and ends on a yes. */
  endsOnYes: boolean;
  /** Its clauses, other than those that only say yes, OK or no. */
  rest: string[];
  /** It says that things are fine as they are. */
  content: boolean;
}

/** The opening of a user's turn, as plain text. */
export interface ReplyOpening extends FirstWords {
  text: string;
  orders: UserOrder[];
}

/**
 * What a user's words are to the agent's before them.
 * - `approval` and `refusal`: of what the agent proposed. A no is a refusal even where nothing was proposed.
 * - `assent`: an outright yes where nothing was proposed.
 * - `answer`: any other reply that lets the same work go on.
 * - `other`: a new request, question or remark.
 * - `unsure`: an approval or an answer, and the patterns cannot tell which.
 * - `unclear` and `foreign`: the patterns cannot tell, in English or in another language.
 */
export type Meaning = "approval" | "refusal" | "assent" | "answer" | "other" | "unsure" | "unclear" | "foreign";

const OPENING_LENGTH = 300;
const IT =
  "(?:it|that|this|them|these|those|both|all(?: of (?:it|them|that))?|(?:the |your |this |that |these |those )?(?:plan|changes?|proposal|request|implementation))";
const OF_IT = `(?: with)?(?: ${IT})?`;
const COURTESY = anyOf(
  "please|pls|plz|thanks|thx|thank you|sorry|well|hmm+|ah|oh|actually|i mean|on second thoughts?|recommended|correct",
);
const PRAISE = anyOf("great|good|perfect|fine|cool|nice|right|excellent|awesome|reasonable|ok(?:ay)?");
const MILD = anyOf("ok+|k+|okey|alright|all right", PRAISE);
const YES_WORD = anyOf("yes*|yse|yeh|yep|yup");

/** Each of these is a whole clause, with any courtesies around it. */
function clause(...phrases: string[]): RegExp {
  const before = `(?:${anyOf(COURTESY, MILD, "sure|just|then|yes|yeah")} ){0,3}`;
  return new RegExp(`^${before}${anyOf(...phrases)}(?: ${anyOf(COURTESY, "now|then|for now|anyway|yeah")})?$`, "u");
}

const FILLER = clause(COURTESY);
const GO_ON = clause(
  "(?:i approve|lgtm|go ahead|go for it|proceed|permission granted)(?: [^?]*)?",
  `(?:${IT} (?:is )?)?approved(?: (?:as|with|for|by|to|go) [^?]*)?`,
  "(?:you (?:may|can) (?:proceed|go ahead|continue|start)|you have my (?:approval|permission))(?: [^?]*)?",
  `(?:let'?s )?(?:(?:(?:you )?do|ship) (?:${IT}|so)|(?:go|go on|carry on|keep going|continue|resume|proceed|start|begin|get (?:started|going))${OF_IT})`,
  `(?:let'?s )?give ${IT} a (?:try|shot|go)`,
  `(?:approve|allow|accept|apply)${OF_IT}|please do|feel free|make it (?:so|happen)|be my guest|green light`,
);
const YES = clause(
  `${YES_WORD}(?! (?:or no|would|is|was|means)\\b)(?: [^?]*)?`,
  `y|sure|sure thing|for sure|agreed?|confirmed|affirmative|absolutely|definitely|of course|certainly|(?:confirm|i agree)${OF_IT}`,
  "(?:i (?:think|guess) )?(?:we|you) (?:should|may|can|do)|i think so(?: yes| yeah)?|i do|granted|ready",
  String.raw`no (?:problem|objections?|worries)|why not\??|\+1`,
);
const CONTENT = clause(
  `(?:${IT} |everything )?(?:all )?(?:looks?|sounds?|seems?) (?:${PRAISE}|like a plan)(?: to me| as is)?`,
  `(?:${IT}(?: is| are|'?s)|that(?: would|'d) be|all) (?:all )?${PRAISE}(?: as (?:it )?is)?`,
  `(?:that|this) works(?: for me)?|works for me|fine (?:by|with) me|(?:(?:i think )?that )?makes sense|worth a (?:try|shot)|might as well|that(?: would|'d) (?:help|be (?:useful|helpful))`,
  `(?:i think )?(?:that(?:'s| is) )?(?:probably )?(?:an? )?${PRAISE} (?:idea|plan|call|catch|find|point)`,
  "(?:i think )?(?:(?:that|it)(?:'s| is| would be|'d be) )?(?:probably |much )?(?:cleaner|simpler|safer|better|best)",
  "exactly|that(?:'s| is) (?:exactly )?(?:it|what i (?:meant|want(?:ed)?|had in mind))|that covers it",
  `(?:i )?(?:like|love) ${IT}|sgtm`,
);
const ACKNOWLEDGEMENT = clause(MILD, "(?:yeah?|yah?)(?: [^?]*)?");
const NO = clause(
  "no+|n|na|not|nope|nah|none|neither|nothing|never|negative|wait|later|no way|no need|not (?:at all|really)|i'm good|(?:that's )?enough(?: for today)?|(?:absolutely|of course|certainly|definitely|rather|better|probably|let'?s) not",
  "no (?:concerns?|changes|questions)(?: needed| from me)?",
  "(?:let'?s (?:not|wait|hold off)|(?:that'?s )?not (?:necessary|needed)|i don't think (?:so|we|that|it)|i'd rather (?:keep|leave|wait))\\b.*",
  `(?:let'?s |we(?:'ll| can) )?(?:do|save|keep|leave) ${IT} (?:later|another time|(?:in|for) (?:an?|another|the next) (?:\\w+ )?(?:pr|follow-?up|time|day))`,
  "(?:no|nah|nope) (?:don't|not|stop|wait|leave|keep|cancel|i|that|thank|thanks|just|let'?s)\\b.*",
  "(?:not (?:approved|now|yet|today|right now|like that|that)|denied|rejected|declined|disapproved?|permission denied|(?:hold|hang) (?:on|off)|never ?mind|maybe later|i'd rather (?:not|you didn't))\\b.*",
  `(?:i |let'?s )?(?:deny|reject|decline|refuse|cancel|abort|stop|skip|forget(?: about)?|scratch|ignore)${OF_IT}(?: t?here)?`,
  `(?:i )?don't(?: (?:approve|proceed|continue|go ahead|start|bother|think so|want (?:you to|${IT})|do ${IT})${OF_IT}(?: yet)?)?`,
  `(?:don't (?:do|write|change|edit|touch|modify) anything|(?:change|do|write) nothing)(?: yet| though)?`,
  `(?:let'?s )?leave ${IT}(?: alone| as (?:it )?is| for .*)?|i(?:'ll| will| can) (?:do|handle|take care of) ${IT}.*`,
  `don't (?:apply|change|create|edit|implement|make|write)(?: ${IT}| any changes)? yet`,
);
/** A no that says nothing but no, and so takes its meaning from the question. */
const BARE_NO =
  /^\W*(?:no+|n|nope|nah?|none|nothing|not (?:at all|really))(?: (?:need|concerns?|changes|questions)(?: needed| from me)?)?$/;
/** A yes that is put off until something else has happened. */
const POSTPONEMENT =
  /^(?:(?:can you |please )?first (?:show|explain|tell|let me)|(?:can you |please )?(?:show|explain|tell)\b.* first\??$|before (?:that|(?:you|we) (?:do|go|start|begin|proceed|continue|implement|apply|make|change|write))\b|(?:wait|hold(?: it)?) (?:until|till|for m[ey]\b)|let me (?:think|check|see|review|look|read|ask)|(?:let me|i (?:need|have|want) to) .* first$|(?:give me an?|just an?|one) (?:sec|second|min|minute|moment)$|(?:after|once) i\b|i changed my mind)|\bonly (?:after|when|once) i\b|\bi(?:'ll| will) (?:think|get back)|\bmyself$/;
const HEDGE =
  /\b(?:(?:maybe|perhaps)(?! .*\b(?:also|too|as well)\b)|not (?:so )?sure|not convinced|in theory|in principle|eventually|at some point|i doubt|(?<!the )wrong)\b|^(?:\w+ )?(?:only )?(?:if|unless|assuming|provided|pending)\b|^yeah right$|^yes (?:and )?no\b/;

/** Whether a user's turn, or a chosen option, opens with a yes or a no. A yes that takes itself back is a no. */
export function readReply(text: string): Reply | undefined {
  const { word, rest } = readFirstWords(text);
  if (word === "no") return "deny";
  return word === "yes" || (word === "ok" && !isAside(rest[0] ?? "")) ? "approve" : undefined;
}

/** Whether what follows an "OK" is a question, a remark or the next piece of work. */
export function isAside(clause: string): boolean {
  return /\?$|^(?:i|i'll|i'd|i'm|(?:that|this|it)(?: is|'s)|now|then|next|what|why|how|where)\b/.test(clause);
}

/** Whether a clause tells the agent to stop, to wait or not to do something. */
export function forbids(clause: string): boolean {
  return NO.test(clause) || POSTPONEMENT.test(clause) || /^(?:please |just )?(?:don't|never|stop)\b/.test(clause);
}

/** A yes with no comma after it is a clause of its own all the same. */
export function withYesApart(text: string): string {
  return text.replace(
    /^(yes|yeah?|yep|yup|ok(?:ay)?|sure)(?= (?!or no|thing|(?:would|was|is|means|about|enough)\b|right\b|and no\b))/,
    "$1,",
  );
}

export function readFirstWords(text: string): FirstWords {
  const opening = withYesApart(plain(text.trimStart().slice(0, OPENING_LENGTH)))
    .replace(/👍|✅/gu, ", yes,")
    .replace(/👎|❌/gu, ", no,")
    .replace(/\p{Extended_Pictographic}|[\ufe0f\u{1f3fb}-\u{1f3ff}]/gu, "")
    // What to do if something happens later takes nothing back.
    .replace(/(?<=[.!]|\b(?:but|and)) if [^,.]*, [^.]*/g, "")
    .replace(/^(no|nope|nah)(?= (?:that|it|go|just|all|looks|please|proceed)\b)/, "$1,");
  const all = /^(?:please|pls|correct)\W*$/.test(opening) ? ["yes"] : clausesOf(opening);
  const clauses = all.filter((each) => !FILLER.test(each));
  const [first = ""] = clauses;
  const isYes = (each: string): boolean => YES.test(each) || GO_ON.test(each);
  const isMild = (each: string): boolean => ACKNOWLEDGEMENT.test(each) || CONTENT.test(each);
  const refuses = (each: string): boolean => NO.test(each) || POSTPONEMENT.test(each);
  const wordOf = (): FirstWords["word"] => {
    if (NO.test(first)) return "no";
    if (!isYes(first) && !isMild(first)) return undefined;
    if (clauses.some(refuses)) return "no";
    if (clauses.slice(0, 3).some((each) => HEDGE.test(each))) return "hedged";
    return clauses.some(isYes) ? "yes" : "ok";
  };
  return {
    word: wordOf(),
    goesOn: clauses.some((each) => GO_ON.test(each)) && !clauses.slice(1).some(refuses),
    bareNo: BARE_NO.test(first),
    endsOnYes:
      text.length < OPENING_LENGTH &&
      isYes(clauses.at(-1) ?? "") &&
      !clauses.some(
        (each) => refuses(each) || HEDGE.test(each) || /\?$|^(?:when|once|after|say)\b|\bnot?\b|n't\b/.test(each),
      ),
    rest: clauses.filter((each, index) => !isYes(each) && !isMild(each) && !(index === 0 && BARE_NO.test(each))),
    content: clauses.some((each) => CONTENT.test(each)),
  };
}
