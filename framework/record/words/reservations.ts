// What the rest of a reply can do to the yes that it opens with.

import { ordersIn, type UserOrder } from "./orders.ts";
import { matchOf, usesVerb } from "./proposals.ts";
import { clausesOf, topicsOf } from "./prose.ts";
import type { ReplyOpening } from "./replies.ts";
import { withYesApart } from "./replies.ts";
import { asksToGoOn, type Closing } from "./requests.ts";

/** The clauses that stand near enough to a yes to bear on it. */
const NEAR = 4;
const LATER =
  /\b(?:later|tomorrow|tonight|next (?:week|month|sprint|time)|on \w+day|in (?:the morning|an hour|a bit))$|^(?:just |only )?(?:at the (?:very )?end|afterwards?|last(?: of all)?|as (?:the|a) (?:last|final) step)$|(?:^|\b(?:it|them|that) )(?:only )?(?:once|after|when|as soon as) (?!you\b|th(?:at|is)\b|done\b|it(?:'s| is) done)/;
/** A negation with nothing of its own to negate is about the request. */
const BARE_NEGATION =
  /^(?:just )?not (?:in|on|for|here|this)\b|\bnot to(?: though)?$|\bwithout (?:it|that|them)$|\bno (?:code|edits)(?: changes)?(?: yet| for now)?$|\bleave as\b/;
/** "I'll commit it" and "no refactor needed" keep the work of that verb from the agent. */
const WITHHELD = /^(?!you|it|th(?:at|is))\w+(?:'ll| will) (\w+) (?:it|them|that|this)$|^no (\w+) (?:is )?needed$/;
/** After "yes, but", a statement or a question objects, where "only in the app" sets a condition. */
const OBJECTION =
  /^[^.!?\n]*?\b(?:but|though|although|however)\b,? ((?:i|we|it|that|this|they|there|the|what|which|where|who|why|how|is|are|does|do|won|wouldn|isn|doesn)\b(?![^.]*\b(?:should|too|also|only)\b)[^.!\n]*)/;
/** The yes before one of these agrees that something is so. */
const CONFIRMS_FACT =
  /^(?:i(?:'ve| have)? (?:know|see|saw|seen|remember|noticed|understand|did|tried|get)|you(?:'re| are) right|(?:that|this)(?:'s| is| was) (?:true|the (?:error|bug|problem|issue)))\b|\balready\b(?!.*\?)/;
/** An order about the plan as a text, which a user may like and still not want carried out. */
const MORE_PLANNING =
  /^(?:(?:show|write|save|put|update|revise|document) (?:me )?(?:the|this|that|your|an?) (?:\w+ )?plan\b|write (?:it|this|that) (?:up|down)\b)/;
const ONLY_WORDS =
  /^(?:only|just) (?:tell|show|describe|explain)\b|^(?:as an? |only an? )?dry[- ]run\b|^(?:stay )?read-only\b|^don't (?:change|edit|touch|write) (?:any )?(?:code|files)(?: yet| though)?$/;
const WORDS_BEFORE = /^(?:please )?(?:ask|show|tell|check with)\b.* before (?:you )?(\w+)/;
const ANY_WORK = /^(?:do|go|start|begin|proceed|apply|mak|chang|edit|writ|touch|implement)/;
const GOES_ON_WITH = /^(?:ok\w*\W+|please )?(?:go ahead (?:and|with)|proceed (?:with|to)) (?!then\b)/;

/** "Sure, but don't delete them", where deleting them is all that was asked. */
export function forbidsRequest({ requests }: Closing, text: string): boolean {
  if (requests.some((request) => /\b(?:and|or)\b/.test(request))) return false;
  const asked = topicsOf(requests.join(" "));
  return clausesOf(text).some((clause) => {
    const [, forbidden = ""] = /(?:^(?:please )?don't|\bno need to|\bwithout) (.*?)(?: yet)?$/.exec(clause) ?? [];
    const topics = topicsOf(forbidden);
    if (topics.length > 0) return topics.every((topic) => asked.includes(topic));
    return /^\w+ (?:it|them)\b/.test(forbidden) && usesVerb(requests, forbidden.replace(/ .*/, ""));
  });
}

/** Whether a reply that reads as a yes may put the work off, keep it from the agent, or be about something else. */
export function hasReservation(closing: Closing, reply: ReplyOpening): boolean {
  const { requests } = closing;
  const { rest, orders, text, goesOn } = reply;
  const near = clausesOf(withYesApart(text)).slice(0, NEAR);
  const ordered = matchOf(orders, closing);
  if (near.slice(0, ordered === true ? 1 : NEAR).some(isPutOff) || near.some((clause) => BARE_NEGATION.test(clause)))
    return true;
  if (onlyPlansFurther(orders, requests) || near.some((clause) => wantsWordsFirst(clause, requests))) return true;
  if (ordered === true) return false;
  if (rest.slice(0, NEAR).some((clause) => withholds(clause, requests))) return true;
  if (goesOn) {
    const namesWork = orders.some(({ object }) => object !== "" || text.includes(" and "));
    return GOES_ON_WITH.test(text) && namesWork && !ordered && !requests.some(asksToGoOn);
  }
  if (reply.word !== "yes") return false;
  const [remark = "", next = ""] = rest;
  const objection = OBJECTION.exec(text)?.[1];
  const remarksThenAsks = orders.length === 0 && /^(?:what|why|how)\b/.test(next) && !/^\w+,? please/.test(text);
  return (objection !== undefined && ordersIn(objection).length === 0) || CONFIRMS_FACT.test(remark) || remarksThenAsks;
}

/** "Merge it after the review" puts off the work, and "the docs can come later" only some other thing. */
function isPutOff(clause: string): boolean {
  const start = clause.search(LATER);
  const subject = clause.slice(0, start).replace(/^\w+ (?=it |them |that |$)|^in an?\b.*/, "");
  return start >= 0 && topicsOf(subject).length === 0;
}

/** "Show me before applying" holds up the work. "Ask before you push" does so only where pushing is the work. */
function wantsWordsFirst(clause: string, requests: string[]): boolean {
  if (ONLY_WORDS.test(clause)) return !usesVerb(requests, "run") && !usesVerb(requests, "show");
  const [, verb] = WORDS_BEFORE.exec(clause) ?? [];
  return verb !== undefined && (ANY_WORK.test(verb) || usesVerb(requests, verb));
}

function onlyPlansFurther(orders: UserOrder[], requests: string[]): boolean {
  const last = orders.at(-1);
  return last !== undefined && MORE_PLANNING.test(`${last.verb} ${last.object}`) && !usesVerb(requests, last.verb);
}

function withholds(clause: string, requests: string[]): boolean {
  const [, ownWork, needless] = WITHHELD.exec(clause) ?? [];
  const verb = ownWork ?? needless;
  return verb !== undefined && usesVerb(requests, verb);
}
