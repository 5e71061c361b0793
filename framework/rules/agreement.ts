// Where a record can be taken in two ways, a rule is judged in both. What is found in only one is undecided.
import { type Assessment, type Evidence, type Finding, UNDECIDED } from "./evaluator.ts";

/** One rule's assessment of one way to take the record. */
export interface Assessed {
  outline: Evidence;
  assessment: Assessment;
}

/** The `usual` findings that `other` has too. The rest of both are put in doubt, once for each place. */
export function agreedOn(usual: Finding[], other: Finding[], inDoubt: (finding: Finding) => Finding): Finding[] {
  const confirmed = new Set(other.map(verdictAt));
  const found = new Set(usual.map(placeOf));
  return [
    ...usual.map((finding) => (confirmed.has(verdictAt(finding)) ? finding : inDoubt(finding))),
    ...other.filter((finding) => !found.has(placeOf(finding))).map(inDoubt),
  ];
}

/** The two may number their tasks differently, but not their turns and calls. */
function placeOf({ call, turn, step }: Finding): string {
  return `${call ?? `${turn} ${step}`}`;
}

export function verdictAt(finding: Finding): string {
  return `${finding.type === UNDECIDED} ${placeOf(finding)}`;
}
