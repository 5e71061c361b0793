// The keys that match what words mean: `orders`, `forbids` and `claims`.

import { posix } from "node:path";
import { remembered } from "../../base/text/remember.ts";
import type { PlacedTurn } from "../../record/outline.ts";
import { answeredText } from "../../record/questions.ts";
import { sentenceClaiming } from "../../record/words/claims.ts";
import {
  type Deed,
  deedsForbidden,
  deedsOrdered,
  deedsProposed,
  mayOrderDiscard,
  withPullRequestNamed,
} from "../../record/words/deeds.ts";
import { opensInAnotherLanguage } from "../../record/words/language.ts";
import { pathsToCarryOut } from "../../record/words/paths.ts";
import { all, type Match } from "../matching/match.ts";
import type { Matcher } from "./schema.ts";
import type { TimelineEvent } from "./timeline-event.ts";

interface Wishes {
  ordered: Deed[];
  forbidden: Deed[];
}

const LINE_NUMBER = /^ *\d+(?:[:|→\t] ?)/gm;
const wishesIn = remembered(readWishes);

export function matchesMeaning({ orders, forbids, claims }: Matcher, event: TimelineEvent): Match {
  const { says, userSays } = event.words ?? {};
  if (claims && (says === undefined || sentenceClaiming(claims, says) === undefined)) return false;
  if (!orders && !forbids) return true;
  if (userSays === undefined) return false;
  const wishes = wishesIn(event);
  const isOrdered = (deed: Deed): Match =>
    wishes.ordered.includes(deed) ||
    (deed === "discard" && mayOrderDiscard(userSays) && "the user's words do not say how much to discard") ||
    (opensInAnotherLanguage(userSays) && "the user's words are not in English");
  return all([!orders || isOrdered(orders), !forbids || wishes.forbidden.includes(forbids)]);
}

function readWishes({ within, action, words }: TimelineEvent): Wishes {
  const text = words?.userSays ?? "";
  const { reply, request = "" } = action
    ? { reply: words?.approves === undefined ? undefined : "approve", request: answeredText(action.call) }
    : (within.said ?? {});
  const forbidden = [...deedsForbidden(text), ...(reply === "deny" ? deedsProposed(request, "yes") : [])];
  const handed = action ? [] : textsHandedOver(within).flatMap(deedsOrdered);
  const implied = [...handed, ...(reply === "approve" ? deedsProposed(request, text) : [])];
  const own = deedsOrdered(withPullRequestNamed(text, () => exchangeBefore(within)));
  return {
    ordered: [...own, ...implied.filter((deed) => !forbidden.includes(deed))],
    forbidden: forbidden.filter((deed) => !own.includes(deed)),
  };
}

/** A slash command's text, and each file that the user said to carry out, as the agent first read it. */
function textsHandedOver({ turn, task }: PlacedTurn): string[] {
  const plans = pathsToCarryOut(turn.text).flatMap((path) => {
    const name = posix.basename(path);
    const read = task.actions.find(({ operations }) =>
      operations.some(({ reads }) => reads.some((each) => posix.basename(each) === name)),
    );
    return read ? read.call.output.replace(LINE_NUMBER, "") : [];
  });
  return [turn.expanded ?? "", ...plans];
}

/** What the user said in the turn before, and the agent's closing words in it. */
function exchangeBefore({ session: { turns }, turn }: PlacedTurn): string {
  const previous = turns[turns.indexOf(turn) - 1];
  return `${previous?.text ?? ""}\n${previous?.steps.at(-1)?.text ?? ""}`;
}
