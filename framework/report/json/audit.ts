import type { AuditRun } from "../../analysis/audit/audit-run.ts";
import {
  type DividedShare,
  isBroken,
  recurring,
  ruleResultsOf,
  sharesOfRun,
} from "../../analysis/audit/rule-results.ts";
import type { AuditView } from "../audit.ts";
import { pick } from "./parts.ts";

/** What an audit adds to a run's document. */
export function auditAsJson(run: AuditRun, view: AuditView): object {
  const results = ruleResultsOf(run);
  const findings = results.flatMap((result) => result.findings);
  const groups = [findings.filter(isBroken), findings.filter((found) => !isBroken(found))].flatMap(recurring);
  return {
    shares: sharesAsJson(run, view),
    rules: results.map((result) => ({
      ...pick(result, "rule", "instruction", "description"),
      ...(result.source && pick(result.source, "file", "line")),
      applied: result.total !== undefined,
    })),
    suggested: run.suggested,
    searched: run.searched?.map((place) => pick(place, "runtime", "folder", "files")),
    leftOut: run.leftOut && pick(run.leftOut, "copies", "reviewers"),
    recurring:
      view.rule &&
      groups.map((group) => ({
        pattern: group[0]?.pattern,
        findings: group.map(({ trial, violation, at }) => ({
          file: trial.file,
          at: dateAsJson(at),
          ...pick(violation, "type", "message", "turn", "call", "cause"),
        })),
      })),
  };
}

export function sharesAsJson(run: Pick<AuditRun, "trials">, { by }: AuditView): object[] {
  return sharesOfRun(run, by).map(shareAsJson);
}

export function dateAsJson(time: number | undefined): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString();
}

export function shareAsJson(share: DividedShare): object {
  return {
    ...pick(share, "rule", "taskType", "week", "model", "runtime"),
    ...pick(share, "kept", "broken", "undecided", "tasks", "violations", "share"),
    stopped: share.stopped,
  };
}
