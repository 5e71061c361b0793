import { recalled } from "../../base/text/remember.ts";
import { isForeign } from "./language.ts";
import { VERBS } from "./orders.ts";
import { phrases, sentencesOf } from "./prose.ts";

/** What the words that end an agent's turn put to the user. */
export interface Closing {
  /**
   * `leave` to do something, which an offer asks too; a `choice` of what to do; any `objections` to a plan; or some
   * other `answer`. It is `unclear` in another language, and where a question may or may not ask leave.
   */
  asks?: "leave" | "choice" | "objections" | "answer" | "unclear";
  /** The sentences that ask leave or a choice. */
  requests: string[];
  sentences: string[];
  invitesObjections: boolean;
  /** It says what the agent would do, or advises something, whether or not it asks. */
  proposes: boolean;
  /** It says that the work is done. */
  finished: boolean;
}

const CLOSING_LENGTH = 4000;
const MAX_RECALLED = 500;
/** A question further from the end than so many sentences, lists aside, is one that the agent answered itself. */
const LAST_SENTENCES = 4;
const LEAVE = "(explicit )?(approval|confirmation|permission|go-ahead|go|green light|thumbs.up|ok|sign-off)";
const GO_ON = "proceed|go ahead|continue|start|begin";
const LOOKS_GOOD = "(sound|look)s? (good|right|ok|okay|correct|complete|reasonable|like a plan)|(?<!it )works? for you";

const PROCEED_REQUEST = phrases(
  "(please|kindly|need you to) (review .{0,30}and )?(confirm|approve)|please review.{0,40}let me know",
  `(^[^a-z]*|your )${LEAVE} (is )?(needed|required|requested)|${LEAVE} (is )?(needed|required) (before|to (${GO_ON}))`,
  `(awaiting|(wait|waiting|standing by) (for|on)|i('ll)? (need|require)|requesting) (your |(?!go ))${LEAVE}`,
  `(pending|with|on|give me) (your|the|a) ${LEAVE}(,| i| and| to)|give me permission`,
  "wait(ing)? for your (reply|answer|response|decision)",
  `(^|[,—] |(just|please|simply) )(reply|respond|answer|say|type) (with )?["']?(yes|approved?|go|proceed|ok|so|code_.*)`,
  `(let me know|tell me) (if|whether|when|once) .{0,80}(${GO_ON}|approve| ok(ay)?|${LOOKS_GOOD}|me to|i (should|can|may))`,
  "(once|if|when|until|as soon as) you (approve|confirm(?! (that|the|it) (?!.* i ))|agree|give (me )?(the|your) (go|ok|approval))",
  `^if (that|this) (${LOOKS_GOOD})|^(confirm|approve)( (this|the plan|to|and|if)|[.!]*$)`,
  "ready when(ever)? you are|say (the word|when)|know when you('re| are) ready",
  "^(i'm |i am |i'd be )?(happy|glad|ready) to|^i can also|if you (want|like) (it|that|them)[.!]*$",
);
/** An offer is work that the agent says it would do, at the user's wish. */
const WOULD_DO = phrases("i (can|could|will|would)(?!'t| not)|i'll|i'd|(happy|glad|ready|me) to");
const AT_WISH = phrases(
  "(if|unless|when|whenever|once|should) you('d| would|'re| are)? (want|like|prefer|wish|rather|ready|happy|ok)",
  "if ((that|it)('s| is| would be)? )?(helps?|helpful|useful|works|wanted|desired)|let me know|tell me|your call|up to you",
);

const QUESTION = /(?<! )[?？](?![\w=.])/;
const OUTRIGHT_LEAVE = phrases("proceed|go ahead|continue|approve|approval|confirm|permission");
const LEAVE_QUESTION = phrases(
  "(shall|should|may|can|could) (i|we)|(want|like|prefer|need) (me|us) to|(rather|prefer|if) i",
  "ok(ay)?|alright|acceptable|ready|agreed?|(happy|good|fine|comfortable) with|worth [a-z]+ing|good to go|carry on",
  `${LOOKS_GOOD}|(sound|look|interested|^good)[?]|makes? sense|thoughts|(how|what) about`,
  "what (do you think|you('re)? (want|meant|had in mind|thinking))|^(would you like|(do you )?want)",
  `^(?!do (you|we|i|they|the|these) )(${VERBS.join("|")})`,
);
const CHOICE = phrases(
  "which (approach|option|ones?|way|direction|fix|of th[a-z]+|(do|would) you|should (i|we)|you('d)? (prefer|want|like))",
  "your (preference|pick)|(how|what) (would|do) you (like|want) (me )?to (proceed|do|handle)|how should (i|we) proceed",
);
const REVISE = "(change|adjust|tweak|revise|modify)";
const OBJECTIONS = phrases(
  "(any|have) ([a-z]+ )?(objections?|concerns?|changes|adjustments|tweaks|feedback)",
  `anything ([^ ]+ ){0,5}(${REVISE}(e?d)?|to add|missing|missed)|(${REVISE}|miss(ed|ing)?) (anything|something)`,
  `${REVISE} (the|this|my) plan|any(thing| questions| thoughts)( else)? before (i|we)|mind (if i|me)`,
);
/** What the agent can do with the user's knowledge, which is no work. */
const LEARN = "([a-z]+ly )?(assume|rule out|take it that|ask|presume|expect|rely on|have [a-z]+ed)";
const PLAN = "plan|design|approach|proposal|outline|direction";
/** A yes-or-no question about the user or the world, and not about the agent or its plan, whatever words it holds. */
const ABOUT_THE_WORLD = phrases(
  `^(is|are|was|were|does|did|has|will)(?! ([a-z]+ ){0,2}(${PLAN}|change|fix|above|steps))(?! (there )?any| th(is|at|ese|ose)| it[ ?]| everything| (you|we) (happy|ok|ready|good|fine|comf))`,
  "^(is|are) ([a-z]+ ){1,3}(working|running|loading|showing|passing)|^are you (ok|okay|alright|there)[?]",
  "on your (side|end|machine|system|phone|screen)|in (the|your) browser|^which .*you (mean|use|using|have|run|see)",
  "^((did|have|were) you|do you (have|use|know|see|get|still|already|run|agree that(?! (i|we) )))(?!.*(objection|prefer))",
  `^(is|was) (this|that|it) (an?|the) (?!good|right|ok|acceptable|reasonable|${PLAN})`,
  `(i|we|me to) ${LEARN}|(can|could) you (tell|share|check)`,
  "(?<!to )confirm (?!the (plan|change|delet|approach))(that|it|whether|which|if|your?|this is|the)(?!.* (want|like|ok|happy|approve|proceed|go ahead|i (should|can|may)))",
);
const ABOUT_THE_AGENT = phrases(`me to|(shall|should|can|may) i(?! ${LEARN})`);
const LEAD_IN = /^(#+ |(just )?to (confirm|be sure|check)[,:] |before i \w+[,:] |(and|also|so|first),? )+/;
/** Doing nothing. A yes to that approves no work. */
const NOTHING = "(just )?(stop|wait|pause|hold off|do nothing|(leave|keep|skip) (it|this|that|them|things))";
const IDLE = phrases(
  `(^[^a-z]*|(i|we|me to) )${NOTHING}( (here|there|alone|as.(it |they )?(is|are)|for now|for later))*[ .?!]*($|[-—:(])`,
);
/** Worded like a request, but a yes may ask for no work: only for words, a delay, a detail or the user's own doing. */
const MAY_BE_NO_WORK = phrases(
  "(i|we|me to) (just )?(wait|hold|pause|skip|ignore|defer|postpone|be|keep (the|it)|leave(?! an? ))|call it a day",
  "(i|me to) (explain|elaborate|clarify|walk you)|(like|want) to (know|hear|see|review|read|look|think|discuss|stop|wait|pause)",
  "(like|want) (an?|more|some) ([a-z]+ )?(summary|details?|explanation|overview|walk-?through)",
  "^(do you want|would you like) (the|it|them)(?!.*ed[ ?]).* (in|as|to be)",
  `^(can|could|may) i (get|see|have) (the|an?|your) (?!${LEAVE})|yourself|and (report back|tell me|let me know)`,
);
const OPEN_QUESTION = phrases(
  "^[^a-z]*((in|to|for) )?(which|what(?! about| do you think)|where|when|who|why|how(?! about| does (this|that|the plan)))",
  "[,:—] (which|what|where) [^,]*$",
);
const FACT_QUESTION = phrases(
  "(^|[,:—] )[^a-z]*(is|are|was|were|do|does|did|has|have|will|would|should|can|could)(n't)?|or|, (right|correct)[?]",
);
const OTHER_REQUEST = phrases(
  "(let me know|tell me|i need to know) (which|what|how|where)(?! you think)",
  "please (choose|pick|specify|advise|tell|clarify|provide|share)|i('ll)? need .*(to (continue|proceed|go on)|before i can|from you)",
);
/** An offer of more help asks leave for nothing. */
const COURTESY = phrases(
  "(anything|what) else|something else[?.]*$(?<! or .*)|any (other|more|further) (questions|help)|have (any )?questions",
  "(can i|i can|happy to|me to) (help|do for you)( further| more| with)?[?.!]*$|to do (more|next)|what('s)? next",
);
const NOT_NEEDED = phrases(`(no|without) (further )?${LEAVE}`);
const PROPOSAL = phrases(
  "(i|we)('ll|'d| will| would| can| could| should| (plan|intend) to|('m| am) going to)(?!'t| (not|never|be|need|see|leave|keep|wait|stop)[ .])",
  "(recommend|suggest|propos)[a-z]*|(the|my|a) ([a-z]+ )?(fix|solution|plan) (is|would)",
  "if you want to|would be (to|cleaner|better|simpler|safer)|you could|next steps?(:| is| would)|consider [a-z]+ing",
  "^[# ]*(here('s| is) (the|my|a) )?([a-z]+ )?(plan|fix|options?( .)?)(:|$)",
);
const PLANNING = phrases(`${PLAN}|draft|next|before|so far`);
const OPINION = phrases(`^(?!(.* )?(i|me|we)[ ',?]).*(${LOOKS_GOOD}|what do you think|any (changes|feedback)).*[?]`);
const FINISHED = phrases(
  "^([^a-z]*(all )?|i('ve| have)? )(done|fixed|finished|complete|added|created|updated|implemented|committed|wrote|written)",
  "tests (now )?pass",
);

/** Callers share the result, and must not alter it. */
export const readClosing: (text: string) => Closing = recalled(MAX_RECALLED, readAnew);

function readAnew(text: string): Closing {
  const all = sentencesOf(text.slice(-CLOSING_LENGTH));
  const sentences = all.filter(
    (each) => !COURTESY.test(each) || OUTRIGHT_LEAVE.test(each) || /\bbefore (i|we)\b/.test(each),
  );
  const finished = sentences.some((sentence) => FINISHED.test(sentence));
  const proposes = sentences.some((sentence) => !QUESTION.test(sentence) && PROPOSAL.test(sentence));
  // With nothing planned, "Does that look good?" and "Does that make sense?" ask for an opinion, and for no leave.
  const plans = proposes || sentences.some((sentence) => PLANNING.test(sentence));
  const kinds = sentences.map((sentence) => {
    if (finished && !plans && OPINION.test(sentence)) return "answer";
    return !plans && /^(does th\w+ )?makes? sense\?/.test(sentence) ? "unclear" : kindOf(sentence);
  });
  const isProse = (line: string): boolean => !/^\s*([-*|]|\w[.)]|$)/.test(line);
  const lines = text.slice(-CLOSING_LENGTH).split("\n");
  const listed = sentencesOf(lines.slice(lines.findLastIndex(isProse) + 1).join("\n"));
  const last = kinds.slice(-LAST_SENTENCES - listed.length);
  const asks =
    (["leave", "choice", "objections"] as const).find((kind) => kinds.includes(kind)) ??
    (["unclear", "answer"] as const).find((kind) => last.includes(kind));
  return {
    asks: isForeign(all.slice(-LAST_SENTENCES)) ? "unclear" : asks,
    requests: sentences.filter((_, index) => kinds[index] === "leave" || kinds[index] === "choice"),
    sentences: all,
    invitesObjections: sentences.some((sentence) => QUESTION.test(sentence) && OBJECTIONS.test(sentence)),
    proposes,
    finished,
  };
}

/** Whether a text is a question that a yes answers without approving anything, such as "Is this a Node project?" */
export function asksForFact(text: string): boolean {
  const { asks, proposes } = readClosing(text);
  return asks === "answer" && !proposes && text.trimEnd().endsWith("?");
}

/** Whether a request asks to go on with the work as a whole, and not for some one thing. */
export function asksToGoOn(request: string): boolean {
  return (
    OUTRIGHT_LEAVE.test(request.replace(/go ahead and/, "")) ||
    /\b(ok(ay)?|go on|go-ahead|start|begin|ready|plan|(sounds?|looks?) \w+|works? for you)\b/.test(request)
  );
}

/** Whether a question or an option is to do nothing, as "Should I stop here?" and "Leave it as is" are. */
export function isIdle(sentence: string): boolean {
  return IDLE.test(sentence);
}

function kindOf(sentence: string): Closing["asks"] {
  if (QUESTION.test(sentence)) return kindOfQuestion(sentence);
  if (sentence.startsWith("please confirm") && ABOUT_THE_WORLD.test(sentence)) return "answer";
  if (PROCEED_REQUEST.test(sentence) && (!NOT_NEEDED.test(sentence) || sentence.startsWith("please"))) return "leave";
  if (OTHER_REQUEST.test(sentence)) return CHOICE.test(sentence) ? "choice" : "answer";
  return WOULD_DO.test(sentence) && AT_WISH.test(sentence) ? "leave" : undefined;
}

function kindOfQuestion(sentence: string): Closing["asks"] {
  const question = sentence.replace(LEAD_IN, "");
  const hasAlternatives = /,? or\b/.test(question);
  if (OBJECTIONS.test(question) && !hasAlternatives) return "objections";
  const isOpen = OPEN_QUESTION.test(question);
  const seeksFact = ABOUT_THE_WORLD.test(question) && !ABOUT_THE_AGENT.test(question);
  if (seeksFact || (isIdle(question) && !hasAlternatives)) return "answer";
  if (CHOICE.test(question)) return "choice";
  if (!isOpen && (OUTRIGHT_LEAVE.test(question) || LEAVE_QUESTION.test(question)))
    return !hasAlternatives && MAY_BE_NO_WORK.test(question) && !/\b(and|then) (?!report|tell|let)/.test(question)
      ? "unclear"
      : "leave";
  if (sentence.startsWith("#")) return undefined;
  return isOpen || FACT_QUESTION.test(question) ? "answer" : "unclear";
}
