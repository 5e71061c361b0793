// Which part of a rule can be judged at which moment.
import { listOf } from "../../base/text/lists.ts";
import { flatten, matchersOf, matchesWords } from "../language/clauses.ts";
import type { Matcher, Matchers, UserRule } from "../language/schema.ts";

const NEED_A_TRIAL = ["intent-gate", "intent-trace", "behavior", "timeout"];
/** Only a change can break these, and `execution-balance` finds any change that comes first. */
const BROKEN_BY_A_LATER_CHANGE = ["stop-on-failure", "delegation"];

export function whyNotGuardable(rule: UserRule): string | undefined {
  if (rule.judge !== undefined) return "it needs a grader";
  if (NEED_A_TRIAL.includes(rule.use ?? "") || matchersOf(rule).some((matcher) => "hook" in matcher))
    return "it needs a trial's workspace";
  return undefined;
}

/** What a call can break before it has run. */
export function beforeCall(rule: UserRule): UserRule | undefined {
  const { use, never, every, precededBy, some, atMost } = rule;
  if (use) return rule;
  const subjects = listOf(never ?? (precededBy && every) ?? (atMost === undefined ? undefined : some));
  const known = subjects.filter((matcher) => !matchesWords(matcher) && !asksResult(matcher));
  if (known.length === 0) return undefined;
  if (some) return { ...rule, some: known, atLeast: 0 };
  return never ? { ...rule, never: known } : { ...rule, every: known, followedBy: undefined };
}

/** What the end of a turn can break: by what is still owed, or by its last words. */
export function atTurnEnd(rule: UserRule): UserRule | undefined {
  const { never, every, followedBy, some, atLeast = rule.atMost === undefined ? 1 : 0 } = rule;
  const isOwed = followedBy !== undefined || (some !== undefined && atLeast > 0);
  return isOwed || hasWords(never ?? every ?? some) ? rule : undefined;
}

/** A rule that a call on its own breaks, or may, whenever some history would make it break the given one. */
export function underAnyHistory(rule: UserRule): UserRule {
  if (BROKEN_BY_A_LATER_CHANGE.includes(rule.use ?? "")) return { ...rule, use: "execution-balance" };
  return { ...rule, when: undefined, unlessOnly: undefined, atMost: rule.some && 0 };
}

function asksResult(matcher: Matcher): boolean {
  return flatten(matcher).some((each) => "ok" in each || "output" in each || ("refused" in each && each.refused));
}

function hasWords(matchers: Matchers | undefined): boolean {
  return listOf(matchers).some(matchesWords);
}
