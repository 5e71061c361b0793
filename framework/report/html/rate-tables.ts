import { sharesOfRun } from "../../analysis/audit/rule-results.ts";
import { ALL_TYPES, describeKept, SHARES_EXPLAINED } from "../../analysis/audit/shares.ts";
import { percent } from "../../base/text/figures.ts";
import { count } from "../../base/text/phrases.ts";
import type { Outcome } from "../../rules/judge.ts";
import type { Baseline } from "../../store/baseline.ts";
import { type GateDecision, type GatedScenario, gravestFirst } from "../../store/decision.ts";
import { ratesOf, type ScenarioRate } from "../../store/rates.ts";
import type { Run } from "../../store/run.ts";
import { type Counts, wilsonInterval } from "../../store/statistics.ts";
import { countUndecided } from "../summary.ts";
import { withTasks } from "./groups.ts";
import type { PassRate, RateRow, RateTable } from "./run-data.ts";
import type { NameOf } from "./trial-rows.ts";

const INTERVALS = "Each with its 95% Wilson interval.";
const GRAVEST_FIRST: Outcome[] = ["fail", "error", "pass", "skip"];
const STATUS_TONES: Record<GatedScenario["status"], Outcome> = {
  fell: "fail",
  unclear: "error",
  removed: "error",
  new: "error",
  unprotected: "error",
  held: "pass",
  "left-out": "skip",
  unreached: "skip",
};

export function shareOf(counts: Counts | undefined): PassRate | undefined {
  const interval = counts && wilsonInterval(counts);
  return interval && { passes: counts.passes, trials: counts.trials, ...interval };
}

/** The table that suits the kind of run. */
export function ratesFor(run: Run, baseline: Baseline | undefined, nameOf: NameOf): RateTable {
  if (run.kind === "audit") return auditRates(run);
  return run.gate ? gateRates(run.gate, nameOf) : scenarioRates(run, baseline, nameOf);
}

/** Each scenario's pass rate, beside the baseline's where it has one. */
function scenarioRates(run: Run, baseline: Baseline | undefined, nameOf: NameOf): RateTable {
  const entries = new Map(baseline?.scenarios.map((entry) => [entry.file, entry]));
  const played = new Map(run.scenarios.map((scenario) => [scenario.file, scenario]));
  const worstFirst = ratesOf(run).sort(
    (a, b) => GRAVEST_FIRST.indexOf(a.outcome) - GRAVEST_FIRST.indexOf(b.outcome) || (a.rate ?? 1) - (b.rate ?? 1),
  );
  const rows = worstFirst.map((rate): RateRow => {
    const entry = entries.get(rate.file);
    const now = played.get(rate.file);
    const edited = entry && (entry.fingerprint !== now?.fingerprint || entry.grading !== now.grading);
    const label = nameOf({ id: rate.scenario, file: rate.file });
    return {
      label,
      filter: { scenario: label },
      share: shareOf(rate),
      baseline: shareOf(entry),
      tags: [...minimumTag(rate), ...asides(rate.errors, edited), ...undecidedTag(countUndecided(rate.played))],
      note: rate.passK && rate.passK.k > 1 ? `pass^${rate.passK.k} ${percent(rate.passK.value)}` : undefined,
    };
  });
  return { title: "Pass rates", hint: INTERVALS, subject: "Scenario", measure: "This run", rows };
}

/** The same for a gate's run, with the baseline that the gate itself used. */
function gateRates({ scenarios, baseline }: GateDecision, nameOf: NameOf): RateTable {
  const rows = gravestFirst(scenarios).map(
    (scenario): RateRow => ({
      label: nameOf(scenario),
      filter: { scenario: nameOf(scenario) },
      share: shareOf(scenario.after),
      baseline: shareOf(scenario.before),
      tags: [
        { text: scenario.status.replace("-", " "), tone: STATUS_TONES[scenario.status] },
        ...asides(scenario.errors, scenario.edited),
        ...undecidedTag(scenario.after.undecided),
        ...undecidedTag(scenario.before?.undecided, " in the baseline"),
      ],
      note: scenario.reason,
    }),
  );
  return {
    title: "Pass rates",
    hint: `Against ${baseline}. ${INTERVALS}`,
    subject: "Scenario",
    measure: "This run",
    rows,
  };
}

/** The rules' totals have a table of their own. */
function auditRates(run: Run): RateTable {
  const shares = sharesOfRun(run).filter(({ taskType }) => taskType !== ALL_TYPES);
  const rows = shares.map((share): RateRow => {
    const { rule, taskType, kept, broken, undecided } = share;
    return {
      label: rule,
      note: `${taskType} tasks${share.noOccasion ? `: ${describeKept(share)}` : ""}`,
      filter: { group: withTasks(broken > 0 ? "broken" : kept > 0 ? "kept" : "undecided", share) },
      share: share.noOccasion ? undefined : shareOf({ passes: kept, trials: kept + broken }),
      tags: undecidedTag(undecided),
    };
  });
  const hint = `The share of tasks that kept each rule. ${INTERVALS}`;
  return {
    title: "By task type",
    hint,
    subject: "Rule",
    measure: "Tasks that kept it",
    footnote: SHARES_EXPLAINED,
    rows,
  };
}

function undecidedTag(amount: number = 0, where: string = ""): RateRow["tags"] {
  return amount > 0 ? [{ text: `${amount} undecided${where}`, tone: "error" }] : [];
}

function minimumTag({ minPassRate, outcome }: ScenarioRate): RateRow["tags"] {
  if (minPassRate === undefined) return outcome === "fail" ? [{ text: "failed", tone: "fail" }] : [];
  const below = outcome === "fail";
  return [{ text: `${below ? "below its " : ""}minimum ${percent(minPassRate)}`, tone: below ? "fail" : "skip" }];
}

function asides(errors: number, edited: boolean | undefined): RateRow["tags"] {
  const texts = [...(errors > 0 ? [count(errors, "error")] : []), ...(edited ? ["edited since the baseline"] : [])];
  return texts.map((text) => ({ text, tone: "error" }));
}
