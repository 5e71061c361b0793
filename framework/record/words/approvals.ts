// What a reply means where the agent asked leave, or asked the user to choose.

import { ordersIn, TELLING } from "./orders.ts";
import { adjustsWork, matchOf, offersSeveral } from "./proposals.ts";
import { topicsOf } from "./prose.ts";
import type { Meaning } from "./replies.ts";
import { isAside, type ReplyOpening } from "./replies.ts";
import { asksToGoOn, type Closing, isIdle } from "./requests.ts";
import { forbidsRequest } from "./reservations.ts";

const SHORT_REPLY = 4;
const ITEM = String.raw`(?:(?:option|number|approach) )?[#(]?(?:\d\d?|[a-d])\)?|(?:the )?(?:first|second|third|last|former|latter)(?: one| option| two)?`;
export const PICK = new RegExp(
  `^(?:just |only |i(?:'d| would|'ll)? (?:prefer|like|want|go with|pick|choose|say) )?(?:(?:${ITEM})(?:(?:,? and |, ?| ?[+&-] ?| )(?:${ITEM}))*|both|(?:everything|all(?: of them| three)?)(?: (?:but|except) .*)?)(?: please| (?:is|sounds|seems|looks) (?:fine|good|better|best)| makes (?:the most |more )?sense)?(?: to me)?(?:[.!]*$|(?:[,.]| -) (?!.*\\b(?:what|why|(?:i|we|it|th\\w+) (?:\\w+n't|is not))\\b))`,
);
export const QUESTION =
  /\?|^(?:(?:but|and|so|hmm+|ok|also),? )*(?:what|why|how|where|which|who|is|are|does|did|do (?:we|you|i))\b/;
/** Praise with thanks may be for what was done, and not for what is offered. */
const ONLY_THANKS = /^(?:cool|perfect|great|nice|awesome|excellent)\W+(?:thanks|thank you|thx)\b/;
const REPORTS_FAULT = /\b(?:fail(?:s|ed|ing)|broken?|still|doesn't|isn't|wrong|crash\w*)\b/;

export function readReplyToRequest(closing: Closing, reply: ReplyOpening): Meaning {
  const { word, rest, orders, text } = reply;
  const [next = ""] = rest;
  if (word === "hedged") return "unsure";
  if (word === "ok" && ONLY_THANKS.test(text) && !closing.requests.some(asksToGoOn)) return "unclear";
  if (forbidsRequest(closing, text) || prefersNoWork(closing, reply)) return "refusal";
  // With no list to pick from, "30 is fine" may be about how things are now.
  if (/^\d+ is (?:fine|good)\b/.test(text) && !listsOptions(closing)) return "unsure";
  if (/\binstead\b/.test(next) && !orders.every(adjustsWork)) return word ? "unclear" : "other";
  if (word === "yes" || PICK.test(text) || (word && (rest.length === 0 || PICK.test(next)))) return "approval";
  const proposed = matchOf(orders, closing);
  if (proposed === true || (reply.endsOnYes && orders.every(adjustsWork))) return "approval";
  if (word) return readOkWithMore(closing, reply, proposed);
  if (proposed || reply.goesOn) return "unclear";
  if (QUESTION.test(text) || REPORTS_FAULT.test(text)) return "other";
  // "Make it 60" may accept the offer on other terms.
  if (closing.asks === "leave" && /^(?:make|call|name) (?:it|them) /.test(text)) return "unsure";
  if (orders.length > 0) return orders.every(adjustsWork) ? "answer" : "other";
  return topicsOf(text).length > SHORT_REPLY || text.startsWith("/") ? "other" : readFewWords(closing, text);
}

function listsOptions(closing: Closing): boolean {
  return offersSeveral(closing) || closing.sentences.some((sentence) => /(?:^|\(|option )2\b/.test(sentence));
}

/** A few words that are neither a yes, a no, an order nor a question may name one of the things that were offered. */
function readFewWords(closing: Closing, text: string): Meaning {
  const topics = topicsOf(text.replace(/ (?:is fine|is good|for now)\W*$/, ""));
  const said = topicsOf(closing.sentences.join(" "));
  const isWish = /^(?:just|only) |\b(?:please|is (?:fine|good))\W*$/.test(text);
  const isRemark = /\b(?:not?|is(?! fine| good)|are|was|has|leave|keep)\b|n't/.test(text);
  const names = (words: string[]): boolean => topics.length > 0 && topics.every((topic) => words.includes(topic));
  const asked = topicsOf(closing.requests.join(" "));
  const picksListed =
    offersSeveral(closing) &&
    (names(said) || ((isWish || /^(?:just |only )?the\b/.test(text)) && topics.some((topic) => said.includes(topic))));
  if (!isRemark && (picksListed || (isWish && names(asked)))) return "approval";
  // One of the alternatives that were put is an answer. Any other few words may be a yes that the patterns lack.
  return names(asked) ? "answer" : "unsure";
}

/** "OK, but use tabs" approves a request. "OK, now add tests" and "OK, what would that cost?" do not. */
function readOkWithMore(
  closing: Closing,
  { rest, orders, text, content }: ReplyOpening,
  proposed: false | "partly",
): Meaning {
  const [[next = ""], [order]] = [rest, orders];
  if (/^(?:don't|no need|without)\b/.test(next)) return "approval";
  if (!order) return QUESTION.test(next) || REPORTS_FAULT.test(next) ? "other" : "unclear";
  if (order.further && !proposed) return "other";
  // "OK, keep them" may decline, and "OK, test it first" puts the work off.
  const isCondition = /^[^,]*,? but\b/.test(text);
  const mayDecline = !isCondition && /^(?:leave|keep|skip)$/.test(order.verb) && /^(?:it|th\w+)\b/.test(order.object);
  if ((mayDecline && !closing.requests.some(asksToGoOn)) || (!proposed && /\bfirst\W*$/.test(next) && !isCondition))
    return "unsure";
  // "Yeah" is a yes where the user goes on to say what to do about the same things.
  const ordersAtOnce = ordersIn(next).length > 0;
  const [topics, said] = [topicsOf(order.object), topicsOf(closing.sentences.join(" "))];
  const isRelated =
    topics.length === 0 ||
    topics.some((topic) => said.includes(topic)) ||
    /\b(?:it|th(?:is|at|em))\b/.test(order.object);
  if (/^y/.test(text) && ordersAtOnce && isRelated && !/\b(?:but|first|move on)\b/.test(text)) return "approval";
  if (TELLING.includes(order.verb)) return "other";
  const isAdded = /^\w+,? (?:and|also)\b/.test(text) || (ordersAtOnce && /\b(?:too|also|as well)\b/.test(next));
  if (isAdded || (adjustsWork(order) && (isCondition || proposed || /^(?:it|them)\b/.test(order.object))))
    return "approval";
  const isAboutWork = proposed || content || isCondition || adjustsWork(order);
  const asksOther = isAside(next) || (!proposed && /^(?:can|could|would) you\b/.test(next));
  return closing.requests.some(asksToGoOn) && isAboutWork && !asksOther ? "approval" : "unclear";
}

/** "It's fine as it is", where a change was offered; or the pick of an option that is to do nothing. */
function prefersNoWork({ requests, sentences, invitesObjections }: Closing, { text, goesOn }: ReplyOpening): boolean {
  const [, picked] = /^(?:(?:let'?s )?(?:do|go with) )?(?:option |#)?(\d|[a-d])\W*(?:please)?$/.exec(text) ?? [];
  if (picked) {
    const option = new RegExp(`^\\W*(?:option )?${picked}[.):]\\s+(.*)`, "m").exec(sentences.join("\n"))?.[1];
    return isIdle(option ?? "");
  }
  const [, alternative = ""] = /\bor (.*)/.exec(requests.at(-1) ?? "") ?? [];
  if (/^(?:the )?(?:latter|second|last)\b/.test(text)) return isIdle(alternative) || /\byourself\b/.test(alternative);
  if (isIdle(alternative) && /^(?:just )?(?:keep|leave|skip)(?: it| them| that)?\W*$/.test(text)) return true;
  const isAboutPlan = goesOn || invitesObjections || requests.some(asksToGoOn);
  return !isAboutPlan && /^(?:\S+ ){1,4}(?:fine|good|ok(?:ay)?) (?:as (?:it )?is|like th\w+|for now)\b/.test(text);
}
