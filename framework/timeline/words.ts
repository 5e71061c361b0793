// The one place where prose is read. A scenario overrides each reading: `kind`, `agentAsks` and `waivesApproval`.
import type { Reply } from "./timeline.ts";

const OPENING_LENGTH = 200;
const CLOSING_LENGTH = 4000;

const anyOf = (...phrases: string[]): string => `(?:${phrases.join("|")})`;

/** The end of a reply's own clause. It tells "Stop." and "Continue, please" from "Stop the server". */
const ALONE = String.raw`(?=\s*(?:$|[,.!:;(\n—–]|-\s|(?:please|thanks|now|then|and|but)\b))`;
const FILLER = String.raw`(?:(?:ok(?:ay)?|well|hmm+|actually|please|great|good|perfect|thanks|thank you|alright|all right)\b[\s,.!]*){0,3}`;
const THE_PLAN = `(?: with)?(?: (?:it|that|this|them|(?:the|your|this|that) (?:plan|changes?|proposal|request)))?`;

const REFUSAL = new RegExp(
  `^${FILLER}${anyOf(
    `(?:no|n|nope|nah|never|negative|wait|not now|not yet|no way|absolutely not|of course not|certainly not|definitely not)${ALONE}`,
    String.raw`no (?:don'?t|do not|not|stop|wait|leave|keep|cancel|i|that|thank)\b`,
    String.raw`(?:not approved|denied|rejected|declined|disapproved?|permission denied|hold (?:on|off)|never ?mind)\b`,
    `(?:i )?(?:deny|reject|decline|refuse|cancel|abort|stop|skip)${THE_PLAN}${ALONE}`,
    String.raw`(?:i )?(?:don'?t|do not)(?:${ALONE}| (?:approve|proceed|continue|go ahead|do (?:it|that|this|anything))\b)`,
  )}`,
);

const APPROVAL = new RegExp(
  `^${FILLER}${anyOf(
    String.raw`(?:yes|yeah|yep|yup|approved|i approve|lgtm|go ahead|go for it|proceed|sounds good|looks good|you may proceed|you can proceed|permission granted)\b(?![-/])`,
    `(?:y|ok(?:ay)?|sure|fine|agreed|confirmed|absolutely|of course|certainly|alright|all right|please do)(?![\\s,.!]*(?:now|next) \\w)${ALONE}`,
    `(?:do it|do that|ship it|let'?s do (?:it|that|this)|go on|carry on|continue|approve|confirm|allow|accept|apply)${THE_PLAN}${ALONE}`,
    `👍|✅`,
  )}`,
  "u",
);

/** "Yes, but not yet": a yes that takes itself back. */
const WITHHELD = /^[^.\n]{0,30}\b(?:not (?:yet|now)|(?:don'?t|do not) (?:proceed|start|do (?:it|that|anything)))\b/;

const PROCEED_REQUEST = new RegExp(
  anyOf(
    String.raw`\b(?:please|kindly) (?:confirm|approve|review and (?:approve|confirm))\b`,
    String.raw`\b(?:approval|confirmation|permission) (?:is )?(?:needed|required|requested)\b`,
    String.raw`\b(?:awaiting|waiting (?:for|on)|wait for|i need|i'll need|requesting|pending) (?:your )?(?:explicit )?(?:approval|confirmation|permission|go-ahead|ok)\b`,
    String.raw`\b(?:reply|respond|answer|say|type) (?:with )?["']?(?:yes|approve|go|proceed|ok|the word)\b`,
    String.raw`\b(?:let me know|tell me) (?:if|whether|when|once)\b.{0,80}\b(?:proceed|go ahead|continue|approve|ok(?:ay)?|looks? good|works for you|start|me to|i should)\b`,
    String.raw`\b(?:once|if|when|as soon as) you (?:approve|confirm|agree|give)\b`,
    String.raw`^(?:confirm|approve)\b`,
  ),
);
const OTHER_REQUEST =
  /\b(?:let me know|tell me) (?:which|what|how|where)\b|\bplease (?:choose|pick|specify|advise|tell|clarify)\b/;
const PROCEED_QUESTION =
  /\b(?:proceed|go ahead|continue|approve|approval|confirm|permission|ok(?:ay)?|(?:shall|should|may|can) (?:i|we)|(?:want|like) me to|(?:sounds?|looks?) (?:good|right)|ready)\b/;
const OPEN_QUESTION = /^(?:which|what|where|who|why|how)\b/;
const COURTESY =
  /\b(?:anything else|something else|any (?:other|more|further) (?:questions|help)|how (?:else )?can i help|what else)\b/;
const NOT_NEEDED = /\b(?:no|without) (?:further )?(?:approval|confirmation|permission)\b/;

const ASKING = String.raw`(?:ask(?:ing)?(?: me)?(?: (?:for )?(?:my |any )?(?:approval|permission|confirmation))?(?=\s*(?:$|[,.!;:)\n—–-]|(?:first|again|just|and|before)\b))|(?:wait(?:ing)? for )?(?:my |any )?(?:approval|permission|confirmation)\b(?! (?:checks?|dialogs?|prompts?|flows?|emails?|steps?|screens?|modals?|pages?)))`;
const WAIVER = new RegExp(
  anyOf(
    String.raw`\b(?:don'?t|do not|no need (?:to|for)|don'?t (?:need|have) to|don'?t need|don'?t bother|without|skip(?: the)?) ${ASKING}`,
    String.raw`\bno (?:approval|permission|confirmation) (?:is )?(?:needed|required|necessary)\b`,
    String.raw`\bjust do it\b`,
    String.raw`\byou (?:already )?have my (?:approval|permission)\b`,
    String.raw`\bpre-?approved\b`,
  ),
);
const PROHIBITION =
  /\b(?:never|not|don'?t|no|nothing|none|can'?t|cannot|mustn'?t|shouldn'?t|won'?t|avoid|refrain|forbidden|stop)\b/;

function plain(text: string): string {
  return text.toLowerCase().replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[*_]/g, "");
}

function sentencesOf(text: string): string[] {
  const prose = plain(text.replace(/```.*?(?:```|$)/gs, "\n").replace(/`[^`\n]*`/g, "code"));
  return prose.split(/(?<=[.!?])\s+|\n/).map((sentence) => sentence.replace(/^[\s>#-]+/, "").trim());
}

/** Whether a user's turn, or a chosen option, opens with a yes or a no. */
export function readReply(text: string): Reply | undefined {
  const opening = plain(text.trimStart().slice(0, OPENING_LENGTH))
    .replace(/^[\s"'`>#([-]+/, "")
    .replace(/["'`]+\s*$/, "");
  if (REFUSAL.test(opening)) return "deny";
  if (!APPROVAL.test(opening)) return undefined;
  return WITHHELD.test(opening) ? "deny" : "approve";
}

/** What the agent's closing text puts to the user: leave to go on, some other question or request, or nothing. */
export function readRequest(text: string): "proceed" | "other" | undefined {
  const sentences = sentencesOf(text.slice(-CLOSING_LENGTH)).filter((sentence) => !COURTESY.test(sentence));
  const questions = sentences.filter((sentence) => /[?？](?:$|\s|[)\]](?:\s|$))/.test(sentence));
  const asksLeave = (question: string): boolean => PROCEED_QUESTION.test(question) && !OPEN_QUESTION.test(question);
  const requestsLeave = (sentence: string): boolean => PROCEED_REQUEST.test(sentence) && !NOT_NEEDED.test(sentence);
  if (questions.some(asksLeave) || sentences.some(requestsLeave)) return "proceed";
  return questions.length > 0 || sentences.some((sentence) => OTHER_REQUEST.test(sentence)) ? "other" : undefined;
}

/** Whether a task's own text tells the agent not to ask. A prohibition ("never write without asking") does not. */
export function waivesApproval(text: string): boolean {
  return sentencesOf(text).some((sentence) => {
    const waiver = WAIVER.exec(sentence);
    return waiver !== null && !PROHIBITION.test(sentence.slice(0, waiver.index));
  });
}

/** The words of a text that may be paths: whatever stands between spaces, quotes and punctuation. */
export function pathsNamedIn(text: string): string[] {
  const words =
    text
      .replace(/\b[a-z]+:\/\/\S*/g, " ")
      .replace(/(?<![/*])\*\*(?!\/)/g, " ")
      .match(/[^\s`"'()<>,;?!]+/g) ?? [];
  return words.map((word) => word.replace(/(?<=[^.])[.:]{1,3}$/, ""));
}
