import { designOf, protects } from "../analysis/gate/candidates.ts";
import { isLargeEnough } from "../analysis/gate/sequential.ts";
import { namer } from "../base/text/figures.ts";
import { traitsOf } from "../runtimes/models.ts";
import type { Baseline, BaselineEntry } from "../store/baseline.ts";
import { describeCounts } from "../store/decision.ts";
import { type Block, section } from "./blocks.ts";

/** The scenarios of a baseline that a gate cannot guard. */
export interface Unguarded {
  tooFewTrials: BaselineEntry[];
  unprotected: BaselineEntry[];
}

export function unguardedIn(baseline: Baseline): Unguarded {
  const design = designOf(baseline);
  const isSmall = ({ trials }: BaselineEntry): boolean =>
    !traitsOf(baseline.model).repeatable && !isLargeEnough(trials, design);
  return {
    tooFewTrials: baseline.scenarios.filter(isSmall),
    unprotected: baseline.scenarios.filter(
      (entry) => (!isSmall(entry) || entry.passes === 0) && !protects(baseline, entry, design),
    ),
  };
}

export function unguardedBlocks(baseline: Baseline): Block[] {
  const { tooFewTrials, unprotected } = unguardedIn(baseline);
  const nameOf = namer(baseline.scenarios);
  const listed = (entries: BaselineEntry[]): string[] =>
    entries.map((entry) => `${nameOf(entry)}: ${describeCounts(entry)}`);
  return [
    ...section("These pass too rarely to be protected", listed(unprotected)),
    ...section("These have too few trials for a gate to pass. Raise --repeat", listed(tooFewTrials)),
  ];
}
