// A reply approves only when each word of each clause is understood. One that nobody foresaw is a doubt, never a yes.
import { distance } from "fastest-levenshtein";
import { orderIn, type UserOrder, WORKING } from "./orders.ts";
import { CARRYING_OUT, LINK, matchOf, offersSeveral, usesVerb } from "./proposals.ts";
import { type Clause, GRAMMAR, JOINING, stemOf, topicsOf } from "./prose.ts";
import { clausesOfReply, isCourtesy, isPick, trailsOff } from "./replies.ts";
import { asksToGoOn, type Closing } from "./requests.ts";

const LONGEST_REPLY = 600;
/** What any project has beside the work that was proposed. */
const BY_PRODUCTS = topicsOf(`tests suite docs readme changelog types lint linter build ci api config schema server
  imports commit branch main origin pr separate unit regression default log line flag old existing guard script batch`);
/** Names for the proposal. To carry it out is the work, and to write or change it is not. */
const PROPOSAL = /\b(plan|proposal|approach|option|suggestion|recommendation|change|fix|step)(e?s)?\b/g;
/** What adds nothing to an order: politeness, or that it follows the work. */
const TRIMMINGS =
  / (please\??|(for )?now|too|as well|when done|while you're there|is also fine|because (it|that|they) .*|as per previous \w+)$/;
const LIMIT = /^(?:please |just )?(?:(?:don't|no need to) (\S+)|no(?: need for)?|skip|ignore|leave|keep)\b ?(.*)/;
const USUAL = /^(tabs|spaces|p?npm|yarn|bun|uv|typescript)$/;
const PRONOUN = /^(it|them|this|that)\b/;

interface Context {
  closing: Closing;
  /** An earlier clause ordered what was proposed. */
  isOrdered: boolean;
}

/** Whether every clause is a courtesy, the proposal again, a limit on the work or an order for more. */
export function isUnderstood(text: string, closing: Closing): boolean {
  if (text.trim().length > LONGEST_REPLY || trailsOff(text)) return false;
  const context = { closing, isOrdered: false };
  return clausesOfReply(text).every((clause) => {
    if (isCourtesy(clause.text)) return true;
    if (/^(?!(can|could|would) you ).*\?$/.test(clause.text)) return false;
    const said = clause.text.replace(TRIMMINGS, "");
    const order = orderIn(said);
    const isProposal = order ? ordersProposal(order, closing) : namesProposal(said, clause, context);
    context.isOrdered ||= isProposal;
    return isProposal || limitsWork(said, context) || (order !== undefined && ordersMore(order, clause, context));
  });
}

/** "Fix the first two" */
function ordersProposal(order: UserOrder, closing: Closing): boolean {
  const { requests, sentences } = closing;
  const [, wanted] = /^me an? (\w+)$/.exec(order.object) ?? [];
  if (wanted) return usesVerb(requests, wanted);
  // "Write up" is another verb than "write", and no word for "add".
  if (/\bup\b/.test(order.object) && !requests.join().includes(order.verb)) return false;
  const pointsBack = CARRYING_OUT.includes(order.verb) && !/\ban? /.test(order.object);
  const asked = requests.length > 0 ? requests : sentences.slice(-1);
  const [what = "", ...how] = order.object
    .replace(/^with (.*) first$| except /, "$1 ")
    .replace(LINK, "")
    .replace(PROPOSAL, (name) => (pointsBack || usesVerb(asked, name) ? "it" : "?"))
    .replace(/ to (check|handle|avoid|prevent) .*/, "")
    .split(/ (?:with|using|in(?= a separate| one))\b/);
  const spare = Number(/^the \w+ one$/.test(what) || (offersSeveral(closing) && topicsOf(what).length > 1));
  return matchOf([order], closing) === true && names(what, sentences, spare) && namesWork(how.join(" "), closing);
}

/** "1 and 3", "just the migration", or a further thing after "and". */
function namesProposal(text: string, { link }: Clause, { closing, isOrdered }: Context): boolean {
  const [, added] =
    /^(?:including|with|don't forget|(?:only|just) in|or(?: i think)?(?= \w+ing )) (.+)/.exec(text) ?? [];
  if (added || (isOrdered && link === "and")) return namesWork(added ?? text, closing);
  const thing = text.replace(/^(just|only) | only$/, "");
  const isChoice = offersSeveral(closing) || closing.requests.some((request) => request.includes(" or "));
  const spare = Number(isChoice && topicsOf(thing).length > 1);
  // Where there is nothing to pick, the agent's words again may only agree with them.
  const picks = isChoice || thing !== text || /^\w+ (it|them)$/.test(text);
  return isPick(text) || (picks && topicsOf(thing).length > spare && names(thing, closing.sentences, spare));
}

/** "Don't touch the tests" limits the work, and "don't touch it" may cancel it. */
function limitsWork(text: string, { closing, isOrdered }: Context): boolean {
  const { requests, sentences } = closing;
  const [isLimit, verb = "", rest = ""] = LIMIT.exec(text.replace(/^(?:.* )?before (?:you )?/, "don't ")) ?? [];
  const thing = rest.replace(/ ?\b(yet|alone|needed|working)$/, "");
  if (/^(commit|push|merg|tag|deploy|deprecat)/.test(verb) && /^(it|them)?$/.test(thing))
    return isOrdered || !usesVerb(requests, verb);
  if (!isLimit || /\bbefore\b/.test(text) || !thing) return false;
  if (/^(anything else|it (simple|short|small|minimal))$/.test(thing)) return true;
  if (PRONOUN.test(thing) || /\b(all|both|everything)\b/.test(thing)) return false;
  const isAsked = topicsOf(thing).every((topic) => topicsOf(requests.join(" ")).includes(topic));
  // One item of a list can be left out, and so can the rest once some are ordered.
  if (isOrdered || sentences.some((each) => /^2[.)]/.test(each)))
    return (isOrdered || !isAsked) && namesWork(thing, closing);
  const files = topicsOf(sentences.join(" ")).filter((topic) => topic.includes("."));
  return (
    (new Set(files).size > 1 && files.includes(thing) && text.startsWith("keep")) || (!isAsked && isByProduct(thing))
  );
}

/** "And add a benchmark" orders more work. Without "and", it may order something in place of the work. */
function ordersMore({ verb, object, further }: UserOrder, { text, link }: Clause, context: Context): boolean {
  const { closing, isOrdered } = context;
  // A bare word after "use" may be anything, so it has to be the agent's own or a usual choice.
  if (verb === "use" && /^[a-z]+$/.test(object) && !isOrdered) return USUAL.test(object) || namesWork(object, closing);
  if (/^(call it(?= .{7})|name it|use( an?( \d\w*)?)?) [\w.-]+$/.test(`${verb} ${object}`))
    return names(object, [object]);
  const isWork = WORKING.includes(verb) || (isOrdered && usesVerb(closing.sentences, verb) && / too$/.test(text));
  if (!isWork || text.startsWith("just ")) return false;
  const thing = object.replace(/( too)? after(wards)?$/, "").replace(PROPOSAL, (name) => (name === "fix" ? "it" : "?"));
  const isAdded = isOrdered || further || link === "and" || /\b(also|too|as well)\b/.test(text);
  if (/^(create it|preserve what was there|(cap|set) it (at|to) \d\w*)$/.test(`${verb} ${thing}`)) return true;
  const isRoutine = /^(run|test|commit|push|use|document)$/.test(verb);
  if (/^(it|them|this|that|sure)\b/.test(thing))
    return isAdded && (isRoutine || verb === "make") && namesWork(thing, closing);
  // Once the work itself is ordered, a further order cannot stand in its place.
  if (isAdded) return isOrdered ? names(thing, [thing]) : namesWork(thing, closing, further ? 2 : 1);
  return (isRoutine || closing.requests.some(asksToGoOn)) && isByProduct(thing);
}

function isByProduct(words: string): boolean {
  return topicsOf(words).some((topic) => BY_PRODUCTS.includes(topic)) && names(words, BY_PRODUCTS);
}

function namesWork(words: string, { sentences }: Closing, spare = 0): boolean {
  return names(words, [...sentences, ...BY_PRODUCTS, ...WORKING], spare);
}

/** Whether words only name what `texts` do. So many `spare` nouns may be new, one after each article. */
function names(words: string, texts: string[], spare = 0): boolean {
  const known = [...texts, ...JOINING].flatMap((text) => text.match(/[\w']+/g) ?? []).map(stemOf);
  const isKnown = (word: string): boolean =>
    /^\d/.test(word) ||
    known.some((each) => each === stemOf(word) || (word.length > 8 && distance(each, stemOf(word)) === 1));
  const tokens: string[] = words.replace(/\bthe (first|last)\b/g, "it").match(/[\w']+|[^\s"#&./-]/g) ?? [];
  // A number after "in" or "on" may be a date.
  if (/\b(in|on|for) \d|\?/.test(words) || tokens.some((word) => GRAMMAR.includes(word))) return false;
  const leads = tokens.flatMap((word, index) => (isKnown(word) ? [] : [tokens.slice(0, index).slice(-2)]));
  const isNoun = (lead: string[]): boolean => lead.every(isKnown) && /\b(an?|the|your)\b/.test(lead.join(" "));
  return leads.length <= spare && leads.every(isNoun);
}
