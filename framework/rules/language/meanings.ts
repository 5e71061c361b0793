// The keys that match what words mean: `orders`, `forbids` and `claims`.

import { remembered } from "../../base/text/remember.ts";
import type { PlacedTurn } from "../../record/outline.ts";
import { answeredText } from "../../record/questions.ts";
import { sentenceClaiming } from "../../record/words/claims.ts";
import {
  type Deed,
  deedsForbidden,
  deedsOrdered,
  proposalTaken,
  withPullRequestNamed,
} from "../../record/words/deeds.ts";
import { opensInAnotherLanguage } from "../../record/words/language.ts";
import { textsHandedOver, turnBefore } from "../consent/handed-over.ts";
import { all, type Match } from "../matching/match.ts";
import type { Matcher } from "./schema.ts";
import type { TimelineEvent } from "./timeline-event.ts";

interface Wishes {
  ordered: Deed[];
  /** What the words may order. */
  unsure: Deed[];
  forbidden: Deed[];
}

const wishesIn = remembered(readWishes);

export function matchesMeaning({ orders, forbids, claims }: Matcher, event: TimelineEvent): Match {
  const { says, userSays } = event.words ?? {};
  if (claims && (says === undefined || sentenceClaiming(claims, says) === undefined)) return false;
  if (!orders && !forbids) return true;
  if (userSays === undefined) return false;
  const wishes = wishesIn(event);
  const isOrdered = (deed: Deed): Match =>
    wishes.ordered.includes(deed) ||
    (wishes.unsure.includes(deed) && describeDoubt(deed)) ||
    (opensInAnotherLanguage(userSays) && "the user's words are not in English");
  return all([!orders || isOrdered(orders), !forbids || wishes.forbidden.includes(forbids)]);
}

function describeDoubt(deed: Deed): string {
  return deed === "discard"
    ? "the user's words do not say how much to discard"
    : `the user's words may be an order to ${deed}, or may be about something else`;
}

function readWishes({ within, action, words }: TimelineEvent): Wishes {
  const text = words?.userSays ?? "";
  const { reply, request = "" } = action
    ? { reply: words?.approves === undefined ? undefined : "approve", request: answeredText(action.call) }
    : (within.said ?? {});
  const refused = reply === "deny" ? deedsOrdered(proposalTaken(request, "yes")).sure : [];
  const forbidden = [...deedsForbidden(text), ...refused];
  const handed = action ? [] : textsHandedOver(within);
  const implied = [...handed, ...(reply === "approve" ? [proposalTaken(request, text)] : [])].map(deedsOrdered);
  const own = deedsOrdered(withPullRequestNamed(text, () => exchangeBefore(within)));
  const isAllowed = (deed: Deed): boolean => !forbidden.includes(deed);
  return {
    ordered: [...own.sure, ...implied.flatMap(({ sure }) => sure).filter(isAllowed)],
    unsure: [...own.unsure, ...implied.flatMap(({ unsure }) => unsure).filter(isAllowed)],
    forbidden: forbidden.filter((deed) => !own.sure.includes(deed)),
  };
}

/** What the user said in the turn before, and the agent's closing words in it. */
function exchangeBefore(within: PlacedTurn): string {
  const previous = turnBefore(within);
  return `${previous?.text ?? ""}\n${previous?.steps.at(-1)?.text ?? ""}`;
}
