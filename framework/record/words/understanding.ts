// A reply approves only when each of its clauses is understood. One that nobody foresaw is a doubt, never a yes.
import { orderIn, type UserOrder, WORKING } from "./orders.ts";
import { matchOf, offersSeveral, usesVerb } from "./proposals.ts";
import { type Clause, topicsOf, wordsIn } from "./prose.ts";
import { clausesOfReply, isCourtesy, isPick } from "./replies.ts";
import { asksToGoOn, type Closing } from "./requests.ts";

const LONGEST_REPLY = 600;
/** The parts of speech that can name no thing in a project: persons, times, and the words that build a further clause. */
const NO_THING = new Set(
  wordsIn(`i me my myself mine we us you yourself he him she her they someone somebody anyone nobody team lead boss
    manager yet first later last next soon then today tonight tomorrow morning day week weekend month quarter sprint time
    monday tuesday wednesday thursday friday eventually someday until till before after afterwards once when whenever
    while if unless provided assuming pending by past without instead though maybe perhaps not no never nothing
    anything is are was were be has have will would can could should might must`),
);
/** What may follow "it": where or how, and never when or by whom. */
const AFTER_PRONOUN = /^(?:$|(?:up|out|all|both|there|to|into|in|under|with|using|from|at|\w+ly)\b)/;
const PRONOUN = /^(?:all of )?(?:it|them|(?:this|that|these|those)(?= (?:to|in|for|on|up|with|as)\b|$))\b ?/;
/** Words that add nothing to an order: politeness, a reason, or that it follows the work. */
const TRIMMINGS =
  / (?:please|now|for now|too|as well|(?:when|once) (?:you're |it's )?done|while you're (?:there|at it))$| (?:because|so that|as (?:it|that)\b).*/g;
const LIMIT =
  /^(?:please |just )?(?:don't (?!forget)|no need (?:to|for) |skip |ignore |leave |keep |no (?=\w+ needed$))(.+)/;
const SCOPE = /^(?:only|just) (?:in|for|on) (the .+)|^(?:including|don't forget) (.+)/;
/** Leave for the work stands where only its delivery is held back. */
const BEFORE_DELIVERY = /^(?:.* )?before (?:you )?(commit|push)\w*$/;

interface Context {
  closing: Closing;
  /** An earlier clause ordered what was proposed. */
  isOrdered: boolean;
  /** An earlier clause was an outright yes. */
  isOutright: boolean;
}

/** Whether every clause is a courtesy, the proposal again, a limit on the work or an order for work. */
export function isUnderstood(text: string, closing: Closing, isOutright: boolean): boolean {
  if (text.trim().length > LONGEST_REPLY) return false;
  const context = { closing, isOrdered: false, isOutright };
  return clausesOfReply(text).every((clause) => {
    if (isCourtesy(clause.text)) return true;
    const said = clause.text.replace(TRIMMINGS, "");
    const order = orderIn(said);
    const isProposal = order ? ordersProposal(order, context) : namesProposal({ ...clause, text: said }, context);
    context.isOrdered ||= isProposal;
    return isProposal || (limitsWork(said, context) ?? (order !== undefined && ordersWork(order, clause, context)));
  });
}

/** "Fix the first two" */
function ordersProposal(order: UserOrder, { closing }: Context): boolean {
  const object = order.object.replace(/^with (.*) first$/, "$1");
  const [, wanted] = /^me (?:an?|the) (\w+)$/.exec(object) ?? [];
  if (wanted) return usesVerb(closing.requests, wanted);
  const isPlaced = order.verb === "do" ? isWhereOrHow(object) : !leadsElsewhere(object, closing);
  return matchOf([order], closing) === true && isThing(object) && isPlaced;
}

function isWhereOrHow(object: string): boolean {
  return !PRONOUN.test(object) || AFTER_PRONOUN.test(object.replace(PRONOUN, ""));
}

/** "Add it to the roadmap" has the proposal's verb, and a place that the agent never spoke of. */
function leadsElsewhere(object: string, closing: Closing): boolean {
  const [, place = ""] = /^(?:it|them|this|that) (?:to|on|onto|as) ([^./\d]*)$/.exec(object) ?? [];
  return topicsOf(place).length > 0 && !sharesTopic(place, closing);
}

/** "1 and 3", "just the migration", or a further thing after "and". */
function namesProposal({ text, link }: Clause, { closing, isOrdered }: Context): boolean {
  if (isPick(text)) return true;
  const [topics, said] = [topicsOf(text), topicsOf(closing.sentences.join(" "))];
  if (!isThing(text) || text.endsWith("?")) return false;
  if (isOrdered && link === "and" && /^(?:the|its|their) /.test(text)) return true;
  // A clause may add one word to the agent's, as "the race condition" does to "a race".
  const known = topics.filter((topic) => said.includes(topic)).length;
  return known > 0 && topics.length - known <= Number(offersSeveral(closing) && text.startsWith("the "));
}

/** "Don't touch the tests" limits the work, and "don't touch it" may cancel it. Nothing, for a clause of another kind. */
function limitsWork(text: string, { closing: { requests }, isOrdered }: Context): boolean | undefined {
  const [, delivery] = BEFORE_DELIVERY.exec(text) ?? [];
  if (delivery) return !usesVerb(requests, delivery);
  const scope = SCOPE.exec(text)?.slice(1).find(Boolean);
  if (scope) return isThing(scope);
  const limit = LIMIT.exec(text)?.[1]?.replace(/ (?:yet|alone)$/, "");
  if (limit === undefined) return undefined;
  if (/^(?:\w+ anything else|(?:it|things) (?:simple|short|small|minimal))$/.test(limit)) return true;
  const [verb = "", ...rest] = limit.split(" ");
  const hasVerb = /^(?:please |just )?(?:don't|no need to)/.test(text);
  const thing = hasVerb ? rest.join(" ") : limit;
  if (hasVerb && (thing === "" || PRONOUN.test(thing)))
    return /^(?:commit|push|merge|tag|deploy|deprecated?)$/.test(verb) && (isOrdered || !usesVerb(requests, verb));
  if (PRONOUN.test(thing) || /^(?:any|your)\b/.test(thing) || !isThing(thing)) return false;
  if (hasVerb && /^(?:do|implement|apply|make|fix)$/.test(verb)) return false;
  const asked = [...topicsOf(requests.join(" ")), "fil"];
  return (
    topicsOf(thing).some((topic) => !asked.includes(topic)) || (isOrdered && /\d|\b(?:rest|others?)\b/.test(thing))
  );
}

/** "And add a test" orders more work. "Open a ticket" may order something in place of the work. */
function ordersWork({ verb, object, further }: UserOrder, { text, link }: Clause, context: Context): boolean {
  const { closing, isOrdered, isOutright } = context;
  if (/^(?:call|name|make)$/.test(verb) && /^(?:it|them) (?!an? )\S+$/.test(object))
    return isThing(object.replace(PRONOUN, ""));
  const fit = matchOf([{ verb, object, further }], closing);
  const isAdded = isOrdered || further || link === "and" || /\b(?:also|too|as well)\b/.test(text);
  if (!WORKING.includes(verb) && !fit && !usesVerb(closing.requests, verb)) return false;
  const thing = isAdded && !PRONOUN.test(object) ? object.replace(/ after(?:wards)?$/, "") : object;
  if (!isThing(thing) || !isWhereOrHow(thing) || leadsElsewhere(thing, closing)) return false;
  if (isAdded || /^(?:use|preserve)$/.test(verb)) return true;
  if (PRONOUN.test(object) || object === "")
    return usesVerb(closing.requests, verb) || fit !== false || /^(?:do|create)$/.test(verb);
  if (topicsOf(object).length === 0) return false;
  if (/^an? /.test(object)) return fit !== false;
  const isRelated = sharesTopic(object, closing) || /^(?:run|test|commit|push)$/.test(verb);
  return (isRelated && (isOutright || link === "but")) || closing.requests.some(asksToGoOn);
}

function sharesTopic(words: string, { sentences }: Closing): boolean {
  const said = topicsOf(sentences.join(" "));
  return topicsOf(words).some((topic) => said.includes(topic));
}

/** Whether words only name a thing, with where it goes or how it is to be. */
function isThing(words: string): boolean {
  const named = words.replace(/\bthe (?:first|last)\b|\bwhat(?:'s| is| was)\b/g, "");
  return (named.match(/[\w'./-]+/g) ?? []).every((word) => !NO_THING.has(word.replace(/'\w+$/, "")));
}
