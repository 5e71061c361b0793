// Whether the agent asks about the work that it was given, or offers more.
import { allOrdersIn } from "./orders.ts";
import { CARRYING_OUT, offeredIn, ordersOtherWork, usesVerb } from "./proposals.ts";
import { clausesOf, plain } from "./prose.ts";
import { asksToGoOn, type Closing } from "./requests.ts";

/** Mending the work, or going on with it. */
const IN_HAND =
  /\b(fix|repair|resolve|retry|again|revert|undo|delete|remove|clean up|going|carry on|move on|the (next|rest))\b/;
const ADDITION = /\b(also|too|as well|additional(ly)?|while i'm)\b/;
/** Leave for what the work needs, as against an offer. */
const NEED = /\b(may i|need|needs|requires?)\b/;

/**
 * Whether all that a closing asks leave for is work that the prompt did not ask for. Before any work is done, a
 * request is taken to be about the prompt's work, in whatever words.
 */
export function offersExtraWork(closing: Closing, prompt: string, hasWorked: boolean): boolean {
  const { finished, requests, sentences } = closing;
  const isBlocked = sentences.slice(-2).some((sentence) => NEED.test(sentence));
  const isAnswered = finished || (hasWorked && !isBlocked) || /^\W*(what|why|how|where|which)\b/i.test(prompt);
  return requests.every((request) => {
    const isAddition = ADDITION.test(request);
    const asked = offeredIn(request).replace(
      /^(proceed to \w+|go ahead and|(start|begin) on)\b/,
      finished ? "add" : "",
    );
    if (IN_HAND.test(asked) || (!isAddition && asksToGoOn(finished ? asked : request))) return false;
    const [order] = allOrdersIn(`please ${asked.replace(/ (for|to|in|of|on|so|that|if|or) .*/, "")}`);
    if (!order || asked === request) return finished;
    if (ordersOtherWork(order, prompt) && (isAddition || isAnswered)) return true;
    // Once the one thing that a prompt asks for is done, another of its kind is extra, and so is other work on it.
    const given = clausesOf(plain(prompt));
    const isGiven = usesVerb(given, order.verb) || CARRYING_OUT.includes(order.verb);
    return finished && given.length === 1 && (!isGiven || /^(an?|another|more|some) /.test(order.object));
  });
}
