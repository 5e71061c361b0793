import type { Reply } from "../timeline.ts";
import { QUESTION, REPORTS_FAULT, readReplyToRequest } from "./approvals.ts";
import { opensInAnotherLanguage } from "./language.ts";
import { ordersIn, TELLING, type UserOrder, VERBS } from "./orders.ts";
import { matchOf, ordersOtherWork } from "./proposals.ts";
import { openingOf, plain, topicsOf } from "./prose.ts";
import { forbids, isPick, itemsPicked, type Meaning, type ReplyOpening, readFirstWords } from "./replies.ts";
import { type Closing, readClosing } from "./requests.ts";
import { isUnderstood } from "./understanding.ts";
import { handsOverPlan } from "./waivers.ts";

/** Words that set the agent's question aside. */
const CHANGES_SUBJECT =
  /^(actually\W+)?(now|next|new task|before that|never ?mind|forget|skip|scratch)\b|\bfirst\W*$(?<!the first\W*)/;
const ASKS_HOW = /\b((what|how) (\w+ )?should|what happens|expected behaviou?r)\b/;
const ASKS_PLACE = /\b(files?|where|path)\b.*\?/;
const WISH = /\b(i|we)( need| want|'d like| would like) an? /;
const POINTED_AT = /(all( of th\w+( \w+s)?)?|th\w+ all|both|it|that|them|those|the (two|three|four|\d+) \w+s)/;
const ORDERS_WHAT_WAS_SAID = new RegExp(
  String.raw`^((\w+,?|you can|can you) )?((do|fix|address|apply|implement) ${POINTED_AT.source}|(do )?all of the above)(,| in | as well|( pl\w+)?\W*$)`,
);
/** Said of a fix that the agent has recommended, this orders the fix. */
const ORDERS_PULL_REQUEST =
  /^(ok,? |just )*(make|open|create) (a|the) (pr|pull request)( to fix( it)?)?((,| and) reply to (the )?\w+)?\W*$/;
const FILE_NAME = /\w\.[a-z]\w*\b|\w\/\w/;

const ANY_REQUEST = "Shall I proceed?";
const RESUMES =
  /(^|[,.] |\b(and|then|please|now) )(continue|resume|carry on|keep going|go on|try again)( where .*)?\W*$/;

export interface Situation {
  /** The text with which the user began the work in hand. */
  task: string;
  /** The agent's last call was refused. */
  refusedCall?: boolean;
  /** The user spoke while the agent was at work, or stopped it to speak. */
  cutsIn?: boolean;
}

export function readExchange(closing: Closing, said: string, situation: Situation): Meaning {
  const opening = openingOf(said);
  if (opensInAnotherLanguage(opening)) return "foreign";
  const reply = { ...readFirstWords(said), text: plain(opening).trim(), orders: ordersIn(opening) };
  const isRequest = closing.asks === "leave" || closing.asks === "choice" || picksFromMenu(closing, reply);
  const read = isRequest ? readReplyToRequest : readReplyToNoRequest;
  const meaning = (reply.word === "no" ? readNo : read)(closing, reply, situation);
  if (meaning === "other") return situation.cutsIn ? readInterjection(closing, reply, situation) : meaning;
  if (meaning !== "approval" && meaning !== "assent") return meaning;
  // Where a no approves, it says that nothing is to change.
  const words = reply.bareNo ? said.replace(/^[^,.!\n]*?(?=[,.!\n]| go\b| just\b|$)/, "") : said;
  const handsOver = (!reply.word && handsOverPlan(said)) || (!closing.asks && ORDERS_PULL_REQUEST.test(plain(said)));
  if (handsOver || isUnderstood(words, closing)) return meaning;
  return meaning === "assent" ? "answer" : "unclear";
}

/** "1", to a numbered list of things to do, with whatever question or none. */
function picksFromMenu({ sentences }: Closing, { rest: [pick = "", more] }: ReplyOpening): boolean {
  const items = !more && isPick(pick) ? itemsPicked(sentences.join("\n"), pick) : undefined;
  return items?.length === 1 && items.every((item) => VERBS.includes(item.split(" ")[0] ?? ""));
}

/** Whether a user's turn, or a chosen option, is a yes or a no, whatever it answers. */
export function readReply(text: string): Reply | undefined {
  const { word } = readFirstWords(text);
  if (word === "no") return "deny";
  return word && readExchange(readClosing(ANY_REQUEST), text, { task: "" }) === "approval" ? "approve" : undefined;
}

/** While work is under way, only new work starts a task: a remark does not, and nor does "continue". */
function readInterjection({ sentences }: Closing, { orders, text }: ReplyOpening, { task }: Situation): Meaning {
  if (text.startsWith("/")) return "other";
  if (RESUMES.test(text)) return "answer";
  const work = orders.filter(({ verb }) => !TELLING.includes(verb));
  if (work.some((order) => ordersOtherWork(order, task, ...sentences))) return "other";
  // A fault, or how things should be, may be in the work in hand or call for more.
  return REPORTS_FAULT.test(text) || /\b(should|needs?|bug|error|also|too)\b/.test(text) ? "unclear" : "answer";
}

/** "No" is a yes where the agent asked whether anything should change, and an answer where it asked for a fact. */
function readNo(closing: Closing, reply: ReplyOpening, { task, refusedCall }: Situation): Meaning {
  const { goesOn, rest, orders, text } = reply;
  const { asks, sentences } = closing;
  const isPlainNo = reply.bareNo && !rest.some(forbids);
  const work = orders.filter(({ verb }) => !TELLING.includes(verb) && !/^(leave|keep|skip)$/.test(verb));
  if (isPlainNo && closing.invitesObjections) {
    if (rest.length === 0) return readNoObjection(closing, reply);
    if (matchOf(orders, closing) === true) return "approval";
  }
  if ((isPlainNo || CHANGES_SUBJECT.test(text)) && work.some((order) => ordersOtherWork(order, task, ...sentences)))
    return "other";
  if (isPlainNo && asks === "answer") return goesOn ? "unclear" : "answer";
  // After a refused call, the no is about that call, and what follows it says how to go on.
  if (refusedCall && (work.length > 0 || rest.some(redirects))) return "answer";
  return isPlainNo && goesOn && asks !== undefined && rest.length === 0 && !/ (with|and) /.test(text)
    ? "unclear"
    : "refusal";
}

/** Having nothing to change approves a plan. It only closes work that is done. */
function readNoObjection({ asks, finished, sentences }: Closing, { goesOn, content }: ReplyOpening): Meaning {
  if (goesOn) return "approval";
  if (asks !== "objections") return "unclear";
  const isLastCheck = /\b(objections?|concerns?|mind|before (i|we))\b.*\?/.test(sentences.join(" "));
  if (finished && !isLastCheck) return "other";
  return content || isLastCheck ? "approval" : "unclear";
}

function readReplyToNoRequest(closing: Closing, reply: ReplyOpening, { task, refusedCall }: Situation): Meaning {
  const { asks, proposes, finished, sentences } = closing;
  const { word, goesOn, rest, orders, text } = reply;
  const agrees = word === "yes" || (word === "ok" && rest.length === 0);
  if (asks === "unclear" && (word || isPick(rest[0] ?? "") || matchOf(orders, closing))) return "unclear";
  // A yes says that there are objections. "No problem" is a yes that says there are none.
  if (asks === "objections" && word === "yes" && !goesOn) return text.startsWith("no") ? "approval" : "answer";
  // "Do it" and "fix all of them" take the agent's findings for a proposal.
  if (ORDERS_WHAT_WAS_SAID.test(text) && sentences.length > 2) return "approval";
  if (proposes || asks === "objections") {
    const proposed = matchOf(orders, closing);
    // A bare yes answers the question, if there was one, and not the plan beside it.
    if ((agrees && (goesOn || (!asks && word === "yes"))) || (asks === "objections" && agrees && reply.content))
      return "approval";
    if ((proposed === true || (!asks && ORDERS_PULL_REQUEST.test(text))) && !finished) return "approval";
    if (asks !== "answer" && !finished && (agrees || (proposed && word) || isPick(rest[0] ?? ""))) return "unclear";
  }
  const isUnfinished = !finished || sentences.some((sentence) => /\bshould\b.*\?/.test(sentence));
  const isWaiting =
    (asks !== undefined && isUnfinished) || (refusedCall === true && (orders.length > 0 || redirects(text)));
  const isOther = (order: UserOrder): boolean =>
    !/^(proceed|begin)$/.test(order.verb) &&
    ordersOtherWork(order, task, ...sentences) &&
    !(isWaiting && answersQuestion(order, closing));
  const isOtherWork = orders.some(isOther);
  // "I want a table" may answer "What format?", but cannot answer "Which file?"
  const mayAnswer = orders.length === 1 && WISH.test(text) && !sentences.some((each) => ASKS_PLACE.test(each));
  if (isOtherWork && isWaiting && !word && mayAnswer) return "unclear";
  if (word === "yes" && isOtherWork && (finished || (!asks && !goesOn))) return "other";
  if (word === "yes") return asks ? "answer" : "assent";
  if (agrees) return "answer";
  // "How about src/util.ts?" asks nothing.
  const asksBack = QUESTION.test(text) && !/^((how|what) about |maybe )?(?!wh|how)\S+\?$/.test(text);
  return isWaiting && !isOtherWork && !asksBack && !CHANGES_SUBJECT.test(text) ? "answer" : "other";
}

/** "Create src/util.ts", to "Which file should I change?" Almost any order may answer "How should it work?" */
function answersQuestion({ verb, object }: UserOrder, { sentences }: Closing): boolean {
  const asked = sentences.filter((sentence) => sentence.includes("?")).join(" ");
  const isPlace =
    topicsOf(object).every((topic) => /\.|^(new|fil)$/.test(topic)) && !/^(delete|remove|rename)/.test(verb);
  return asked.includes(` ${verb}`) || ASKS_HOW.test(asked) || (isPlace && /\b(files?|where|path)\b/.test(asked));
}

/** "It should go in lib", said of a call that was refused. */
function redirects(clause: string): boolean {
  return !forbids(clause) && (/\b(should|belongs|goes|instead)\b(?!n't| not)/.test(clause) || FILE_NAME.test(clause));
}

/** Whether what the user said on refusing a call is only a no, and gives no other instruction. */
export function onlyForbids(said: string): boolean {
  const { word, rest } = readFirstWords(said);
  return ordersIn(said).every(({ verb }) => verb === "leave") && (word === "no" || rest.some(forbids));
}
