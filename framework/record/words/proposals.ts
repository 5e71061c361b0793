// Whether an order is about the same work as some earlier words.
import { TELLING, type UserOrder } from "./orders.ts";
import { stemOf, topicsOf, wordsIn } from "./prose.ts";
import { asksToGoOn, type Closing } from "./requests.ts";

/** Verbs that take their meaning from what was proposed. */
export const CARRYING_OUT = wordsIn(
  "do implement apply execute address tackle handle go try pick choose take start begin continue proceed stick make fix",
);
/** Orders that only say how the work is to be done. */
const ADJUSTING =
  /^(use|keep|put|call|name|make|go|pick|choose|take|try|skip|leave) (?!an? )|^\S+ (it|them) (to|in|into|under|as)\b/;
/** The verbs of a line are taken for one another. */
const SYNONYMS = [
  "add write create open make generate",
  "delete remove drop erase nuke rm clean",
  "fix address resolve correct patch handle tackle",
  "investigate look dig explore check",
  "update change edit modify adjust",
  "revert undo",
  "implement build",
  "switch migrate move convert",
].map((line) => wordsIn(line).map(stemOf));
const FAULT = /\b(fix|bug|issue|problem|error|fail|broke|wrong|gap|miss|address|finding|comment)/;
const OFFERING =
  /^.*?\b((shall|should|may|can) (i|we)|me to|(ready|ok|okay|happy) to|i('ll|'d| will| can| could| would))\b/;
/** Words between a verb and what it is about: "start with", "take care of". */
export const LINK = /^((ahead |on )?(with|by|for|to)|care of|into|in)\b|\bimplementing\b|^add /g;

/** How the first order of a reply fits what was proposed. A later order may only add to it. */
export function matchOf([first, ...more]: UserOrder[], closing: Closing): boolean | "partly" {
  if (!first) return false;
  return ordersProposed(first, closing) || (more.some((order) => ordersProposed(order, closing) === true) && "partly");
}

function ordersProposed({ verb, object: whole }: UserOrder, closing: Closing): boolean | "partly" {
  const { asks, requests, sentences } = closing;
  if (whole === "again") return /\b(again|re-?(try|run))\b/.test(sentences.slice(-2).join(" "));
  const object = whole.replace(LINK, "").trim();
  const [asked, said, topics] = [topicsOf(requests.join(" ")), topicsOf(sentences.join(" ")), topicsOf(object)];
  // A request to proceed, or to choose, is about all that stands before it.
  const isGeneral = asks !== "leave" || requests.some(asksToGoOn);
  const isAboutAll = isGeneral || asked.length <= 2;
  const carriesOut = CARRYING_OUT.includes(verb) && !/^make (it|them|sure) \w/.test(`${verb} ${object}`);
  // "Neither blocks the merge" proposes no merging.
  const deeds = isAboutAll && !TELLING.includes(verb) ? sentences.map((each) => each.replace(/\bthe \w+/g, "")) : [];
  const isPick = verb === "add" && offersSeveral(closing);
  if (!carriesOut && !isPick && !usesVerb([...requests, ...deeds], verb)) return false;
  // "Fix it" points at a fault, which a request to commit has not named.
  const fits = verb !== "fix" || isGeneral || asked.includes("implement") || FAULT.test(sentences.join(" "));
  if (topics.length === 0 || /^(it|them|all of them)\b/.test(object)) return fits || "partly";
  const known = topics.filter((topic) => said.includes(topic));
  if (object.startsWith("the ") && ((carriesOut && offersSeveral(closing)) || / ones?$/.test(object))) return true;
  const proposed =
    isAboutAll || requests.join().includes(`${verb} it`) || (carriesOut && verb !== "fix") ? said : asked;
  const isMostly = /^(do|go)$/.test(verb) || known.length > topics.length * 0.6;
  return known.length > 0 && ((fits && isMostly && known.some((topic) => proposed.includes(topic))) || "partly");
}

/** What the agent says it would do, worded as an order. */
export function offeredIn(sentence: string): string {
  return sentence.toLowerCase().replace(OFFERING, "").trim();
}

/** Whether plain sentences have this verb, or one that is taken for it. */
export function usesVerb(sentences: string[], verb: string): boolean {
  const stems = sentences.flatMap((sentence) => sentence.match(/[a-z]+/g) ?? []).map(stemOf);
  const own = stemOf(verb);
  return (SYNONYMS.find((line) => line.includes(own)) ?? [own]).some((stem) => stems.includes(stem));
}

/** Whether the agent laid out several things for the user to pick from. */
export function offersSeveral({ asks, requests }: Closing): boolean {
  return (
    asks === "choice" || requests.some((request) => /\b(any|some|one|either) of (th\w+|the above)\b/.test(request))
  );
}

/** Whether an order is for something that none of these texts speaks of. */
export function ordersOtherWork(order: UserOrder, ...texts: string[]): boolean {
  const known = new Set(texts.flatMap((text) => topicsOf(text.toLowerCase())));
  const topics = topicsOf(order.object);
  if (ADJUSTING.test(`${order.verb} ${order.object}`)) return false;
  if (topics.length === 0) return !CARRYING_OUT.includes(order.verb) && !known.has(stemOf(order.verb));
  return !known.has(topics[0] ?? "") || topics.some((topic) => topic.includes(".") && !known.has(topic));
}
