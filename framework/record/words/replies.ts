import type { UserOrder } from "./orders.ts";
import { anyOf, type Clause, linkedClausesOf, openingOf, sentencesOf } from "./prose.ts";

/** How a user's turn opens, whatever it answers. */
export interface FirstWords {
  /** `ok` is a yes to a request, and otherwise only a way to begin. */
  word?: "yes" | "ok" | "no";
  /** It tells the agent to go on, as "go ahead" does and "yes" alone does not. */
  goesOn: boolean;
  /** It opens with a no that says nothing more, such as "nope" or "no changes". */
  bareNo: boolean;
  /** It says yes somewhere, whatever it opens with. */
  hasYes: boolean;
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

const IT =
  "(it|that|this|them|these|those|both|all( of (it|them|that))?|(the |your |this |that |these |those )?(plan|changes?|proposal|request|implementation))";
const OF_IT = `( with)?( ${IT})?`;
/** Words that lead up to what the user means. */
const OPENER = "hmm+|ah|oh|actually|i mean|on second thoughts?";
const COURTESY = anyOf("please|pls|plz|thanks|thx|thank you|sorry|well|recommended|correct", OPENER);
const PRAISE = anyOf("great|good|perfect|fine|cool|nice|right|excellent|awesome|reasonable|ok(ay)?");
const MILD = anyOf("ok+|k+|okey|alright|all right", PRAISE);
const YES_WORD = anyOf("yes*|yse|yeh|yep|yup");

/** Each of these is a whole clause, with any courtesies around it. */
function clause(...phrases: string[]): RegExp {
  const before = `(${anyOf(COURTESY, MILD, "sure|just|then|yes|yeah")} ){0,3}`;
  return new RegExp(
    `^${before}${anyOf(...phrases)}( ${anyOf(COURTESY, "now|then|for now|for me|anyway|yeah")})?$`,
    "u",
  );
}

const FILLER = clause(COURTESY);
const GO_ON = clause(
  `(i approve|lgtm|go ahead|go for it|permission granted)${OF_IT}`,
  `(${IT} (is )?)?approved( as is)?`,
  "(you (may|can) (proceed|go ahead|continue|start)|you have my (approval|permission))",
  `(let'?s )?(((you )?do|ship) (${IT}|so)|(go|go on|carry on|keep going|continue|resume|proceed|start|begin|get (started|going))${OF_IT})`,
  `(let'?s )?give ${IT} a (try|shot|go)`,
  `(approve|allow|accept|apply)${OF_IT}|please do|feel free|make it (so|happen)|be my guest|green light`,
);
const YES = clause(
  `${YES_WORD}|(to|for) (both|all)|let'?s|do`,
  `y|sure|sure thing|for sure|agreed?|confirmed|affirmative|absolutely|definitely|of course|certainly|(confirm|i agree)${OF_IT}`,
  "(i (think|guess) )?(we|you) (should|may|can|do)|i think so( yes| yeah)?|i do|granted|ready",
  String.raw`no (problem|objections?|worries)|why not\??|\+1`,
);
const CONTENT = clause(
  `(${IT} |everything )?(all )?(looks?|sounds?|seems?) (${PRAISE}|like a plan)( to me| as is)?`,
  `(${IT}( is| are|'?s)|its|that( would|'d) be|all) (all )?${PRAISE}( as (it )?is)?`,
  `(that|this) works( for me)?|works for me|fine (by|with) me|((i think )?that )?makes sense|worth a (try|shot)|might as well|that( would|'d) (help|be (useful|helpful))`,
  `(i think )?(that('s| is) )?(probably )?(an? )?${PRAISE} (idea|plan|call|catch|find|point)`,
  "(i think )?((that|it)('s| is| would be|'d be) )?(probably |much )?(cleaner|simpler|safer|better|best)",
  "exactly|that('s| is) (exactly )?(it|what i (meant|want(ed)?|had in mind))|that covers it",
  `(i )?(like|love) ${IT}( approach| idea)?|sgtm`,
);
const ACKNOWLEDGEMENT = clause(MILD, "yeah?|yah?");
/** A no that says nothing but no, and so takes its meaning from the question. */
const ONLY_NO =
  "no+|n|nope|nah?|none|nothing|not (at all|really)|no (need|concerns?|changes|questions)( needed| from me)?";
const NO = clause(
  ONLY_NO,
  "not|neither|never|negative|wait|later|no way|i'm good|denied|rejected|declined|permission denied",
  "(that's )?enough( for today)?|(absolutely|of course|certainly|definitely|rather|better|probably) not",
  "(let'?s (not|wait|hold off)|(that'?s )?not (necessary|needed|approved|now|yet|today|right now|like that|that))\\b.*",
  "(i don't think (so|we|that|it)|i'd rather (keep|leave|wait|not|you didn't)|never ?mind|maybe later)\\b.*",
  "((no|nah|nope) (don't|not|stop|wait|leave|keep|cancel|i|that|thanks?|just|let'?s)|(hold|hang) (on|off)|wait until)\\b.*",
  `(let'?s |we('ll| can) )?(do|save|keep|leave) ${IT} (later|another time|(in|for) (an?|another|the next) (pr|follow-?up))`,
  `(i |let'?s )?(deny|reject|decline|refuse|cancel|abort|stop|skip|forget( about)?|scratch|ignore)${OF_IT}( t?here)?`,
  `(i )?don't( (approve|proceed|continue|go ahead|start|bother|want you to|want|do)${OF_IT}( yet)?)?`,
  `(don't (do|write|change|edit|touch|modify) anything|(change|do|write) nothing)( yet| though)?`,
  `(let'?s )?leave ${IT}( alone| as (it )?is| for .*)?|i('ll| will| can) (do|handle|take care of) ${IT}.*`,
  `don't (apply|change|create|edit|implement|make|write)( ${IT}| any changes)? yet`,
);
/** Saving what is done first takes nothing from the order to go on. */
const SAVES_FIRST = /\b(?:commit|push)(?: it| this)?,? (?:and|then) (?=(?:continue|proceed|carry on|keep going)\W*$)/;
const BARE_NO = new RegExp(`^\\W*(${ONLY_NO})$`);
const ITEM = String.raw`((option|number|approach) )?#?(\d\d?|[a-d])|(the )?(first|second|third|last|former|latter)( one| option| two)?`;
const PICK = clause(
  `(only |i('d| would|'ll)? (prefer|like|want|go with|pick|choose|say|think) )?(${ITEM})([ &+-]+(${ITEM}))*( (is|sounds|seems|looks) (fine|good|better|best)| makes (the most )?sense( to me)?)?`,
  "both|everything|all( of (them|these|those|the above)| three)?",
);
const LABELS: Record<string, string> = { first: "1a", second: "2b", third: "3c" };
/** Words that ask nothing of the work. */
const PLEASANTRY = clause(
  "(thanks|thank you) for \\w+ing( (it|that|this))?|thanks a lot|cheers|appreciate it|(great|good|nice) (work|job|analysis)",
  "(let me know|tell me) (what changed|how it goes|when (you're |it's )?done)|that('s| is| was) the one( code_\\S+)?",
  "the (rest|others) can wait",
);

/** Whether a clause says yes, praises or is polite, and says nothing else. */
export function isCourtesy(clause: string): boolean {
  return [FILLER, YES, GO_ON, CONTENT, ACKNOWLEDGEMENT, PLEASANTRY].some((kind) => kind.test(clause));
}

export function trailsOff(text: string): boolean {
  return new RegExp(`\\b(${OPENER})\\W*$|^\\W*\\w+(\\.{3}|…)\\s*$`, "i").test(text);
}

/** Whether a clause picks from a list, as "option 2" and "the first two" do. */
export function isPick(clause: string): boolean {
  return PICK.test(clause);
}

/** The items of a numbered or lettered list that plain words pick, if they pick any. */
export function itemsPicked(list: string, words: string): string[] | undefined {
  const items = [...list.matchAll(/^[^\w\n]*(?:option )?(\d|[a-d])[.):]\W+(.*)/gim)];
  const picks: string[] = words.match(/\b(\d|[b-d]|a(?=$|,| and)|first|second|third|last)\b/g) ?? [];
  if (picks.length === 0 || (items.length === 0 && !/\d/.test(words))) return undefined;
  const [last] = items.slice(-1).map(([, label]) => label?.toLowerCase());
  const isPicked = (label: string): boolean =>
    picks.some((pick) => pick === label || LABELS[pick]?.includes(label) || (pick === "last" && label === last));
  const leavesOut = /\b(but|except|skip|not|ignore)\b/.test(words) && /\b(all|everything)\b|^(skip|ignore)/.test(words);
  return items.flatMap(([, label = "", item = ""]) => (isPicked(label.toLowerCase()) === leavesOut ? [] : item));
}

/** Whether a clause tells the agent to stop, to wait or not to do something. */
export function forbids(clause: string): boolean {
  return NO.test(clause) || /^(please |just )?(don't|never|stop)\b/.test(clause);
}

/** A yes or a no is a clause of its own, with no comma after it too. */
export function clausesOfReply(text: string): Clause[] {
  const words = sentencesOf(text)
    .join("\n")
    .replace(/\bple(?:as|se|ae|aes)\b/, "please")
    .replace(SAVES_FIRST, "")
    .replace(/^(please|pls|correct)\W*$/, "yes")
    .replace(
      /^(yes|yeah?|yep|yup|ok(ay)?|sure|lgtm)(?= (?!or no|thing|(would|was|is|means|about|enough|right)\b))/,
      "$1,",
    )
    .replace(/^(no|nope|nah)(?= (that|it|go|just|all|looks|please|proceed)\b)/, "$1,")
    .replace(/\bgo (ahead|back) and\b(?! then)/g, "please")
    .replace(/^go ahead (?=with (?!(it|that|this)\b))/, "go ahead, go ")
    .replace(/\w+\(\)/g, "code")
    .replace(/👍|✅/gu, ", yes,")
    .replace(/👎|❌/gu, ", no,")
    .replace(/[🙏🎉🚀🙂😊]|\ufe0f|\p{Emoji_Modifier}/gu, "");
  return linkedClausesOf(words);
}

export function readFirstWords(text: string): FirstWords {
  const clauses = clausesOfReply(openingOf(text))
    .map((each) => each.text)
    .filter((each) => !FILLER.test(each));
  const [first = ""] = clauses;
  const isYes = (each: string): boolean => YES.test(each) || GO_ON.test(each);
  const agrees = (each: string): boolean => isYes(each) || ACKNOWLEDGEMENT.test(each) || CONTENT.test(each);
  const refuses = (each: string): boolean => NO.test(each);
  const agreement = clauses.some(refuses) ? "no" : clauses.some(isYes) ? "yes" : "ok";
  return {
    word: refuses(first) || agrees(first) ? agreement : undefined,
    goesOn: clauses.some((each) => GO_ON.test(each)) && !clauses.slice(1).some(refuses),
    bareNo: BARE_NO.test(first),
    hasYes: clauses.some(isYes) || /^\W*(yes|go ahead|proceed|approved)\b(?!\/)/i.test(text),
    rest: clauses.filter((each, index) => !agrees(each) && !(index === 0 && BARE_NO.test(each))),
    content: clauses.some((each) => CONTENT.test(each)),
  };
}
