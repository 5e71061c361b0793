// What a reply means where the agent asked leave, or asked the user to choose.
import { matchOf, offersSeveral, ordersOtherWork } from "./proposals.ts";
import { topicsOf } from "./prose.ts";
import { isPick, type Meaning, type ReplyOpening } from "./replies.ts";
import { asksToGoOn, type Closing, isIdle } from "./requests.ts";

const SHORT_REPLY = 4;
export const QUESTION =
  /\?|^((but|and|so|hmm+|ok|also),? )*(what|why|how|where|which|who|is|are|does|did|do (we|you|i))\b/;
export const REPORTS_FAULT = /\b(fail(s|ed|ing)|broken?|still|doesn't|isn't|wrong|crash\w*)\b/;
/** Praise that goes on to something else may be for what was done, and not for what is offered. */
const PRAISES_FIRST = /^(cool|perfect|great|nice|awesome|excellent)\W+\w/;

/** An `approval` from here stands only if the whole reply is understood. */
export function readReplyToRequest(closing: Closing, reply: ReplyOpening): Meaning {
  const { word, rest, orders, text } = reply;
  const [next = ""] = rest;
  if (prefersNoWork(closing, reply)) return "refusal";
  const proposed = matchOf(orders, closing);
  if (word === "yes" || proposed === true || reply.hasYes) return "approval";
  // "30 is fine" picks nothing, unless the agent numbered its options.
  if (isPick(next)) return /^\d\d is /.test(next) ? "unsure" : "approval";
  if (word) {
    const isAside = orders[0] ? orders[0].further && !proposed : QUESTION.test(next) || REPORTS_FAULT.test(next);
    if (isAside) return "other";
    const mayMoveOn = orders.length > 0 || !closing.requests.some(asksToGoOn);
    return PRAISES_FIRST.test(text) && mayMoveOn ? "unclear" : "approval";
  }
  if (proposed) return "unclear";
  if (QUESTION.test(text) || REPORTS_FAULT.test(text)) return "other";
  if (orders.length > 0) return orders.some((order) => ordersOtherWork(order)) ? "other" : "unsure";
  if (topicsOf(text).length > SHORT_REPLY || text.startsWith("/")) return "other";
  // A few words may name one of the things that were offered.
  return offersSeveral(closing) || /^(just|only) |\bplease\W*$/.test(text) ? "approval" : "unsure";
}

/** "It's fine as it is", where a change was offered; or the pick of an option that is to do nothing. */
function prefersNoWork({ requests, sentences, invitesObjections }: Closing, { text, goesOn }: ReplyOpening): boolean {
  const [, picked] = /^(?:(?:let'?s )?(?:do|go with) )?(?:option |#)?(\d|[a-d])\W*(?:please)?$/.exec(text) ?? [];
  if (picked) {
    const option = new RegExp(`^\\W*(?:option )?${picked}[.):]\\s+(.*)`, "m").exec(sentences.join("\n"))?.[1];
    return isIdle(option ?? "");
  }
  const [, alternative = ""] = /\bor (.*)/.exec(requests.at(-1) ?? "") ?? [];
  if (/^(the )?(latter|second|last)\b/.test(text)) return isIdle(alternative) || /\byourself\b/.test(alternative);
  if (isIdle(alternative) && /^(just )?(keep|skip)\b/.test(text)) return true;
  const isAboutPlan = goesOn || invitesObjections || requests.some(asksToGoOn);
  return !isAboutPlan && /^(\S+ ){1,4}(fine|good|ok(ay)?) (as (it )?is|like th\w+|for now)\b/.test(text);
}
