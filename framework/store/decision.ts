import { fraction } from "../base/text/figures.ts";
import { count } from "../base/text/phrases.ts";
import type { Counts, GateCounts } from "./statistics.ts";

export const NOTHING_PLAYED = "Nothing was played, since nothing that a scenario depends on differs from the baseline.";

/** What the gate concluded. It is stored with the gate's run, and reports show it in place of the raw failures. */
export interface GateDecision {
  verdict: "pass" | "regression" | "inconclusive";
  /** Where the baseline came from. */
  baseline: string;
  /** Each is a sentence. With any, the verdict is a regression. */
  regressions: string[];
  /** Why it cannot tell, each a sentence. With any, the verdict is no pass. */
  doubts: string[];
  /** What a reader should know, though it decides nothing. */
  notes?: string[];
  /** The prompts, context files, scenarios and settings that differ from the baseline's. */
  changedFiles: ChangedInput[];
  scenarios: GatedScenario[];
  /** Set when the scenarios fell together, though none of them did alone. */
  sharedFall?: { before: Counts; after: Counts };
}

export interface ChangedInput {
  file: string;
  change: "new" | "edited" | "removed";
}

export interface GatedScenario {
  id: string;
  file: string;
  /**
   * `unclear`: the evidence did not settle it. `unprotected`: it passes too rarely for a fall to show. `left-out`: it
   * cannot be compared under this model. `unreached`: no change can reach it, so it was not played.
   */
  status: "held" | "fell" | "unclear" | "unprotected" | "new" | "removed" | "left-out" | "unreached";
  /** It or its fixture has changed since its baseline was taken. */
  edited?: boolean;
  /** Why it has this status, where the counts do not show it. */
  reason?: string;
  before?: GateCounts;
  after: GateCounts;
  /** Those for an undecided rule are in `after`, and not here. */
  errors: number;
  broken: BrokenRule[];
}

/** A rule that failed some of a scenario's trials. */
export interface BrokenRule {
  rule: string;
  trials: number;
  /** The type and message of its first violation. */
  type: string;
  message: string;
  /** The same for each type of violation, where it has several. */
  byType?: BrokenRule[];
}

export function verdictOf({
  regressions,
  doubts,
}: Pick<GateDecision, "regressions" | "doubts">): GateDecision["verdict"] {
  if (regressions.length > 0) return "regression";
  return doubts.length > 0 ? "inconclusive" : "pass";
}

/** One entry for each rule and type of violation. All reports count these, so their numbers agree. */
export function causesOf(broken: BrokenRule[]): BrokenRule[] {
  return broken.flatMap((rule) => rule.byType ?? rule);
}

const GRAVEST_FIRST: GatedScenario["status"][] = [
  "fell",
  "unclear",
  "removed",
  "new",
  "unprotected",
  "held",
  "unreached",
  "left-out",
];

/** The order in which every report lists a gate's scenarios. */
export function gravestFirst(scenarios: GatedScenario[]): GatedScenario[] {
  return scenarios.toSorted((a, b) => GRAVEST_FIRST.indexOf(a.status) - GRAVEST_FIRST.indexOf(b.status));
}

/** Whether the gate took a scenario's failed trials for noise. */
export function isNoise({ status }: GatedScenario, { sharedFall }: GateDecision): boolean {
  return status === "held" && !sharedFall;
}

/** As every report gives them: "7/11 (64%), 4 undecided". */
export function describeCounts(counts: GateCounts): string {
  return counts.undecided ? `${fraction(counts)}, ${counts.undecided} undecided` : fraction(counts);
}

export function describeBroken({ rule, type, trials, message }: BrokenRule): string {
  return `${rule} (${type}) in ${count(trials, "trial")}: ${message}`;
}

/** The sentences that go with a verdict. */
export function reasonsFor({ regressions, doubts, notes = [] }: GateDecision): string[] {
  return [...regressions, ...doubts, ...notes];
}
