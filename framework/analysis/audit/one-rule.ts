// `audit --rule`: the stored run holds every rule, and what is printed and the exit code speak of one.
import { UNDECIDED } from "../../rules/evaluator.ts";
import { weighUndecided } from "../../rules/judge.ts";
import type { AuditRun, AuditTrial } from "./audit-run.ts";
import { settled } from "./auditor.ts";

/** An audit as it would be if it had no other rule. */
export function withOnlyRule(run: AuditRun, rule: string): AuditRun {
  return { ...run, trials: run.trials.map((trial) => narrowed(trial, rule)) };
}

function narrowed(trial: AuditTrial, rule: string): AuditTrial {
  const isOwn = (each: { rule: string } | undefined): boolean => each?.rule === rule;
  const own: AuditTrial = {
    ...trial,
    expectations: { ...trial.expectations, rules: [rule] },
    violations: trial.violations.filter(isOwn),
    sightings: trial.sightings?.filter((_, index) => isOwn(trial.violations[index])),
    rules: trial.rules.filter(isOwn),
    shares: trial.shares?.filter(isOwn),
    weeks: trial.weeks?.map((part) => ({ ...part, shares: part.shares.filter(isOwn) })),
  };
  // An evaluator threw before this rule was judged.
  if (own.rules.length === 0) return own;
  const [{ violations }, { expectations }] = [own, trial];
  const outcome = violations.some(({ fails, type }) => fails && type !== UNDECIDED) ? "fail" : "pass";
  const verdict = weighUndecided({ outcome, violations }, expectations.undecided ?? "warn");
  return settled({ ...own, reason: undefined, ...verdict }, expectations);
}
