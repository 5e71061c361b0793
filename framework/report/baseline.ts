import { designOf, protects } from "../gate/candidates.ts";
import { isLargeEnough } from "../gate/sequential.ts";
import { SCRIPTED } from "../scripted/script.ts";
import type { Baseline, BaselineEntry } from "../store/baseline.ts";
import { fraction, namer } from "../text/figures.ts";
import { type Block, section } from "./blocks.ts";

/** The scenarios of a baseline that a gate cannot guard. */
export interface Gaps {
  tooFewTrials: BaselineEntry[];
  unprotected: BaselineEntry[];
}

export function gapsOf(baseline: Baseline): Gaps {
  const design = designOf(baseline);
  const isSmall = ({ trials }: BaselineEntry): boolean => baseline.model !== SCRIPTED && !isLargeEnough(trials, design);
  return {
    tooFewTrials: baseline.scenarios.filter(isSmall),
    unprotected: baseline.scenarios.filter(
      (entry) => (!isSmall(entry) || entry.passes === 0) && !protects(baseline, entry, design),
    ),
  };
}

export function gapBlocks(baseline: Baseline): Block[] {
  const { tooFewTrials, unprotected } = gapsOf(baseline);
  const nameOf = namer(baseline.scenarios);
  const listed = (entries: BaselineEntry[]): string[] => entries.map((entry) => `${nameOf(entry)}: ${fraction(entry)}`);
  return [
    ...section("These pass too rarely to be protected", listed(unprotected)),
    ...section("These have too few trials for a gate to pass. Raise --repeat", listed(tooFewTrials)),
  ];
}
