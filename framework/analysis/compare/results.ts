import { groupBy } from "../../base/text/lists.ts";
import { count, someOf } from "../../base/text/phrases.ts";
import { showsAgent } from "../../store/rates.ts";
import { EXIT, type Run, type RunSettings, type Trial } from "../../store/run.ts";
import { type Spending, spendingOf } from "../../store/spending.ts";
import type { Counts } from "../../store/statistics.ts";
import { countedIn, isCounted, uncountedByReason } from "../gate/counting.ts";
import { type ComparisonVerdict, type Differences, verdictOn, type Weighing } from "./decide.ts";
import type { Difference } from "./difference.ts";
import { type DifferingRule, differingRules } from "./differing-rules.ts";
import type { ComparisonPlan } from "./plan.ts";

const SCRIPTED =
  "A side's model was scripted, so this comparison shows nothing about a prompt or a model. Pass --model to name a real one.";

/** How one side did, in one scenario or in all. */
export interface SideResult extends Counts {
  label: string;
  /** The trials that do not count: errors, and those that ended undecided. */
  uncounted: number;
  /** Against the first side. */
  difference?: Difference;
  verdict?: ComparisonVerdict;
  /** The mean tokens and cost of a trial, and its median time. Absent when none had a verdict. */
  perTrial?: Spending & { durationMs: number };
}

export interface Compared {
  sides: SideResult[];
  /** Of the last side against the first. */
  verdict: ComparisonVerdict;
  rules: DifferingRule[];
}

export interface Comparison extends Compared, Pick<ComparisonPlan, "scripted" | "leftOut"> {
  scenarios: (Compared & { scenario: string; file: string })[];
  /** The stored run of each side. */
  runs: Run[];
  settings: RunSettings;
  /** Why it ended before the answer was clear or its trials were played. */
  stopped?: string;
  /** What a reader should know. Each is a sentence. */
  notes: string[];
}

/** For each scenario, its trials on each side. */
export function trialsByScenario(runs: Run[]): Trial[][][] {
  const sides = runs.map(({ trials }) => groupBy(trials, ({ file }) => file));
  return (runs[0]?.scenarios ?? []).map(({ file }) => sides.map((byFile) => byFile.get(file) ?? []));
}

export function comparisonOf(plan: ComparisonPlan, runs: Run[], weighing: Weighing): Comparison {
  const { scripted, leftOut, settings } = plan;
  // A script's trials are all the same trial, so they are no sample of anything.
  const compared = (scenarios: Trial[][][], differences: Differences = []): Compared => {
    const sides = runs.map(({ side = "" }, index): SideResult => {
      const difference = scripted ? undefined : differences[index];
      return {
        label: side,
        ...figuresOf(scenarios.flatMap((bySide) => bySide[index] ?? [])),
        difference,
        verdict: index > 0 ? verdictOn(difference) : undefined,
      };
    });
    return { sides, verdict: sides.at(-1)?.verdict ?? "unclear", rules: differingRules(scenarios) };
  };
  const trials = trialsByScenario(runs);
  // A scenario that only one side finished would move that side's rate alone.
  const onEverySide = trials.filter(isOnEverySide);
  return {
    ...compared(onEverySide.length > 0 ? onEverySide : trials, weighing.overall),
    runs,
    scripted,
    leftOut,
    settings,
    scenarios: (runs[0]?.scenarios ?? []).map(({ id, file }, index) => ({
      scenario: id,
      file,
      ...compared(trials.slice(index, index + 1), weighing.scenarios[index]),
    })),
    stopped: runs.find(({ stopped }) => stopped)?.stopped,
    notes: [
      ...(scripted ? [SCRIPTED] : []),
      ...plan.notes,
      ...describeOneSided(runs, trials),
      ...runs.flatMap(describeUncounted),
    ],
  };
}

/** Whether some scenario has a verdict on every side. */
export function comparedAny({ scenarios }: Comparison): boolean {
  return scenarios.some(({ sides }) => sides.every(({ trials }) => trials > 0));
}

/** A difference is no failure, and nor is a limit that the user set. Being unable to compare is. */
export function comparisonExitCode(comparison: Comparison): number {
  const { runs, stopped } = comparison;
  const faulted = stopped && runs.some(({ trials }) => trials.some(({ reason }) => reason === stopped));
  return comparedAny(comparison) && !faulted ? EXIT.passed : EXIT.inconclusive;
}

function figuresOf(trials: Trial[]): Pick<SideResult, keyof Counts | "uncounted" | "perTrial"> {
  const counts = countedIn(trials);
  const judged = trials.filter(showsAgent);
  const { inputTokens, cachedTokens, outputTokens, cost } = spendingOf(judged);
  const mean = (total: number): number => Math.round(total / judged.length);
  // The median, since a side's first trials also wait for its runtime to start.
  const durationMs = judged.map((trial) => trial.durationMs).sort((a, b) => a - b)[(judged.length - 1) >> 1];
  return {
    ...counts,
    uncounted: trials.length - counts.trials,
    perTrial:
      durationMs === undefined
        ? undefined
        : {
            inputTokens: mean(inputTokens),
            outputTokens: mean(outputTokens),
            durationMs,
            cachedTokens: cachedTokens && mean(cachedTokens),
            cost: cost && cost / judged.length,
          },
  };
}

function isOnEverySide(bySide: Trial[][]): boolean {
  return bySide.every((trials) => trials.some(isCounted));
}

function describeOneSided([first]: Run[], trials: Trial[][][]): string[] {
  const ids = (first?.scenarios ?? []).flatMap(({ id }, index) => (isOnEverySide(trials[index] ?? []) ? [] : id));
  return ids.length > 0 ? [`The overall figures leave out ${someOf(ids)}, where a side has no verdict.`] : [];
}

function describeUncounted({ side, trials: all }: Run): string[] {
  return uncountedByReason(all).map(({ reason, trials }) => {
    const scenarios = someOf([...new Set(trials.map(({ scenario }) => scenario))]);
    return `On the side "${side}", the rates leave out ${count(trials.length, "trial")} (${scenarios}) that ${reason}`;
  });
}
