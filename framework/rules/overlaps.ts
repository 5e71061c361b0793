// Where calls of two agents ran at the same time, a timeline is judged in both orders. What is found in only one is undecided.
import type { AssessedReading } from "./consent/unclear-words.ts";
import { type Assessment, type Finding, UNDECIDED, undecided } from "./evaluator.ts";

const REASON = "calls of two agents ran at the same time, and it turns on which came first";

/** The `usual` assessment, with whatever the two disagree on as undecided. */
export function inEitherOrder(usual: AssessedReading, other: AssessedReading): Assessment {
  const numbers = new Map(usual.outline.actions.map(({ call, number }) => [call, number]));
  const renumbered = other.assessment.violations.map((finding) => {
    const action = other.outline.actions[(finding.call ?? 0) - 1];
    return action ? { ...finding, call: numbers.get(action.call) } : finding;
  });
  const { violations } = usual.assessment;
  const found = new Set(violations.map(placeOf));
  const confirmed = new Set(renumbered.filter(({ type }) => type !== UNDECIDED).map(placeOf));
  const inDoubt = (finding: Finding): Finding =>
    finding.type === UNDECIDED
      ? finding
      : { ...finding, ...undecided(`${finding.message} That is not certain: ${REASON}.`) };
  return {
    ...usual.assessment,
    violations: [
      ...violations.map((finding) => (confirmed.has(placeOf(finding)) ? finding : inDoubt(finding))),
      ...renumbered.filter((finding) => !found.has(placeOf(finding))).map(inDoubt),
    ],
  };
}

function placeOf({ call, turn, step }: Finding): string {
  return `${call ?? `${turn} ${step}`}`;
}
