import { namer, percent } from "../base/text/figures.ts";
import { listOf } from "../base/text/lists.ts";
import { count } from "../base/text/phrases.ts";
import { oneLine } from "../base/text/terminal.ts";
import { undecidedRules } from "../rules/judge.ts";
import { RUNTIMES } from "../runtimes/index.ts";
import { traitsOf } from "../runtimes/models.ts";
import { describeBroken, describeCounts } from "../store/decision.ts";
import { ratesOf, type ScenarioRate, undecidedIn } from "../store/rates.ts";
import { type Run, type RunSettings, type Trial, tally } from "../store/run.ts";
import { BUDGET_BLIND, describeGrading, describeSpending, gradersOf, isUnpriced } from "../store/spending.ts";
import { type Block, table } from "./blocks.ts";

/** The most characters of one reason or violation in a list. */
export const MAX_LINE = 500;

/** "5/6 passed, 1 failed", counting trials. */
export function tallyLine({ trials, problems }: Run): string {
  const { pass, fail, error, skip } = tally(trials);
  const unusable = new Set(problems.filter(({ severity }) => severity === "error").map(({ file }) => file)).size;
  const undecided = countUndecided(trials);
  const parts = [
    `${pass}/${trials.length} passed`,
    fail > 0 && `${fail} failed`,
    error > 0 && count(error, "error"),
    skip > 0 && `${skip} skipped`,
    undecided > 0 && `${undecided} with an undecided rule`,
    unusable > 0 && `${count(unusable, "input")} could not be used`,
  ];
  return parts.filter(Boolean).join(", ");
}

/** How many trials have an undecided rule, whatever their outcome. */
export function countUndecided(trials: readonly Trial[]): number {
  return trials.filter((trial) => undecidedRules(trial).length > 0).length;
}

/** Each scenario's undecided rules, with the first reason for each. */
export function undecidedLines(run: Run): string[] {
  return ratesOf(run).flatMap(({ scenario, played }) =>
    undecidedIn(played).map((rule) => oneLine(`${scenario}: ${describeBroken(rule)}`, MAX_LINE)),
  );
}

/** What the run was played on and what it cost. Every report of a run shows these. */
export function modelLines(run: Run): string[] {
  const {
    model,
    trials,
    settings,
    without,
    side,
    selection: { shard },
  } = run;
  return [
    ...(shard ? [`Shard ${shard.index}/${shard.total}: these are its scenarios only.`] : []),
    ...(without ? [`Ablation: the prompt was played without ${without}.`] : []),
    ...(side ? [`Comparison: this is one side of it, ${side}.`] : []),
    ...runtimesOf(run).map((runtime) => `Runtime: ${runtime}`),
    traitsOf(model).notice ?? `Model: ${model}`,
    ...usageLines(trials, settings),
  ];
}

/** Each runtime that the run played on, with its version: "Codex 0.98.0". */
export function runtimesOf(run: Run): string[] {
  const played = Object.keys(run.runtimeVersions ?? {});
  return (played.length > 0 ? played : listOf(run.runtime)).map((name) => describeRuntime(name, run));
}

export function describeRuntime(name: string, { runtimeVersions }: Pick<Run, "runtimeVersions">): string {
  const { title = name } = RUNTIMES.find((each) => each.name === name) ?? {};
  return `${title} ${runtimeVersions?.[name] ?? ""}`.trim();
}

export function usageLines(trials: Pick<Trial, "usage" | "model" | "grader">[], { budget }: RunSettings): string[] {
  const [spending, grading] = [describeSpending(trials), describeGrading(trials)];
  return [
    ...(spending ? [`Usage: ${spending}`] : []),
    ...(grading ? [`Grader: ${grading}`] : []),
    ...(budget !== undefined && [...trials, ...gradersOf(trials)].some(isUnpriced) ? [BUDGET_BLIND] : []),
  ];
}

/** Whether there is more to say of a scenario than its one trial says. */
export function hasRates(rates: ScenarioRate[]): boolean {
  return rates.some(({ played, minPassRate }) => played.length > 1 || minPassRate !== undefined);
}

export function ratesTable(run: Run, rates: ScenarioRate[] = ratesOf(run)): Block[] {
  const nameOf = namer(rates.map(({ scenario }) => ({ id: scenario })));
  const repeated = hasRates(rates);
  const rows = rates.map(({ interval, passK, minPassRate, errors, ...rate }) => [
    nameOf({ id: rate.scenario, file: rate.file }),
    rate.outcome,
    repeated ? describeCounts(rate) : "",
    repeated && interval ? `${percent(interval.low)} to ${percent(interval.high)}` : "",
    repeated && passK ? `pass^${passK.k} ${percent(passK.value)}` : "",
    minPassRate === undefined ? "" : percent(minPassRate),
    repeated && errors > 0 ? String(errors) : "",
  ]);
  return table(["Scenario", "Result", "Pass rate", "95% interval", "pass^k", "Minimum", "Errors"], rows);
}

/** Why trials were errors, or were skipped: each scenario's reasons, once. */
export function reasonsOf({ trials }: Run, wanted: "error" | "skip"): string[] {
  const having = trials.filter(({ outcome }) => outcome === wanted);
  return [...new Set(having.map(({ scenario, reason }) => oneLine(`${scenario}: ${reason}`, MAX_LINE)))];
}
