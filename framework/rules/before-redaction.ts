// A stored timeline lacks its secrets, and a secret may be an ordinary word. Where a rule would find otherwise without
// them, the timeline keeps what the rule found with them.
import { fingerprint } from "../base/files/hash.ts";
import { lookUp } from "../record/timeline.ts";
import { type Assessment, type Evidence, undecided } from "./evaluator.ts";
import type { Expectations } from "./expectations.ts";

/** What a rule found before the secrets were blotted out, if that was kept. */
export function keptAssessment(rule: string, { timeline, expectations }: Evidence): Assessment | undefined {
  const kept = lookUp(timeline.beforeRedaction, rule);
  if (!kept) return undefined;
  if (kept.definition === definitionOf(rule, expectations)) return kept.assessment as Assessment;
  const reason = "Cannot judge the changed rule: it rests on text that was blotted out as a secret. Play it again.";
  return { violations: [undecided(reason)], tasks: [] };
}

/** A fingerprint of all that a rule's findings depend on, besides the timeline. */
export function definitionOf(rule: string, expectations: Expectations): string {
  const { rules, userRules, expectedViolations, undecided, behavior, verify, ...shared } = expectations;
  const own = userRules.find(({ id }) => id === rule);
  const ofOwn = own && [{ ...own, source: undefined, examples: undefined }, shared.prompts, ...(shared.programs ?? [])];
  const parts = ofOwn ? [...ofOwn, ...(own.use ? [shared] : [])] : [shared, behavior];
  return fingerprint(JSON.stringify([...parts, rule === "verify" ? verify : undefined]));
}
