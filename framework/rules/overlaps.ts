// Where calls of two agents ran at the same time, a timeline is judged in both orders. What is found in only one is undecided.
import { type Assessed, agreedOn } from "./agreement.ts";
import { type Assessment, type Finding, UNDECIDED, undecided, withDoubt } from "./evaluator.ts";

const REASON = "calls of two agents ran at the same time, and it turns on which came first";

/** The `usual` assessment, with whatever the two disagree on as undecided. */
export function inEitherOrder(usual: Assessed, other: Assessed): Assessment {
  const numbers = new Map(usual.outline.actions.map(({ call, number }) => [call, number]));
  const renumbered = other.assessment.violations.map((finding) => {
    const action = other.outline.actions[(finding.call ?? 0) - 1];
    return action ? { ...finding, call: numbers.get(action.call) } : finding;
  });
  const inDoubt = (finding: Finding): Finding =>
    finding.type === UNDECIDED ? finding : { ...finding, ...undecided(withDoubt(finding.message, REASON)) };
  return { ...usual.assessment, violations: agreedOn(usual.assessment.violations, renumbered, inDoubt) };
}
