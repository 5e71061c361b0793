// A count on the page leads to the trials that it counts. Each trial says which counts it is in, so the two agree.
import type { AuditTrial } from "../../analysis/audit/audit-run.ts";
import { ALL_TYPES, type Share } from "../../analysis/audit/shares.ts";
import { undecidedRules } from "../../rules/judge.ts";
import { brokenRules, isJudged } from "../../store/rates.ts";

const STANDINGS = ["broken", "undecided", "kept"] as const;

export function failedBy(rule: string): string {
  return `failed by ${rule}`;
}

export function undecidedOn(rule: string): string {
  return `undecided on ${rule}`;
}

export function covering(taskType: string, judged: boolean): string {
  return `${judged ? "judged" : "errors"} in scenarios that cover ${taskType}`;
}

export function withTasks(standing: (typeof STANDINGS)[number], { rule, taskType }: Share): string {
  return `${rule} ${standing}${taskType === ALL_TYPES ? "" : ` in ${taskType} tasks`}`;
}

/** `covered` has the task types that the trial's scenario covers. */
export function groupsOf(trial: AuditTrial, covered: string[] = []): string[] {
  return [
    ...brokenRules([trial]).map(({ rule }) => failedBy(rule)),
    ...undecidedRules(trial).map(undecidedOn),
    ...(trial.outcome === "skip" ? [] : covered.map((taskType) => covering(taskType, isJudged(trial)))),
    ...(trial.shares ?? []).flatMap((share) =>
      STANDINGS.filter((standing) => share[standing] > 0).map((standing) => withTasks(standing, share)),
    ),
  ];
}
