// Ways to look over the matchers that a rule holds.
import { listOf } from "../../base/text/lists.ts";
import type { Matcher, Matchers, UserRule } from "./schema.ts";

/** The keys of a rule that hold matchers. */
export const CLAUSES = ["every", "precededBy", "since", "unlessOnly", "followedBy", "never", "some", "when"] as const;
/** The keys that take a pattern on what was said. */
export const TEXT_KEYS = ["says", "asks", "userSays", "approves"] as const;
/** The keys that match what was said, instead of a call. */
export const WORD_KEYS = [...TEXT_KEYS, "orders", "forbids", "claims"] as const;
export type WordKey = (typeof WORD_KEYS)[number];

/** Each matcher, with those under its `not`. */
export function flatten(matchers: Matchers | undefined): Matcher[] {
  return listOf(matchers).flatMap((matcher) => [matcher, ...flatten(matcher.not)]);
}

/** Every matcher of a rule, with those under `not`. */
export function matchersOf(rule: UserRule): Matcher[] {
  return CLAUSES.flatMap((clause) => flatten(rule[clause]));
}

export function matchesWords({ says, asks, userSays, approves, orders, forbids, claims }: Matcher): boolean {
  return (says ?? asks ?? userSays ?? approves ?? orders ?? forbids ?? claims) !== undefined;
}

/** Whether only what the user said can match. */
export function matchesUser({ userSays, approves, orders, forbids }: Matcher): boolean {
  return (userSays ?? approves ?? orders ?? forbids) !== undefined;
}
