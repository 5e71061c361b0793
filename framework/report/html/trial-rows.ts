import type { AuditTrial } from "../../analysis/audit/audit-run.ts";
import { formatProblem, problemsOf } from "../../base/input/problem.ts";
import { distinct, groupBy } from "../../base/text/lists.ts";
import { count } from "../../base/text/phrases.ts";
import { taskTypesOf } from "../../rules/built-in/context-loading/requirements.ts";
import type { Evidence } from "../../rules/evaluator.ts";
import { evidenceOf, isUndecided, undecidedRules, type Violation } from "../../rules/judge.ts";
import { isExecution } from "../../rules/matching/executions.ts";
import { gravestFirst, isNoise } from "../../store/decision.ts";
import { undecidedIn } from "../../store/rates.ts";
import type { Run, Trial } from "../../store/run.ts";
import { readTimeline } from "../../store/run-folder.ts";
import { describeGrading, describeSpending } from "../../store/spending.ts";
import { describeRuntime } from "../summary.ts";
import type { DetailPacks } from "./detail-packs.ts";
import { groupsOf } from "./groups.ts";
import type { FromProject } from "./project-tables.ts";
import type { Cause, TrialRow } from "./run-data.ts";
import { standingsOf, trialDetail } from "./trial-detail.ts";

/** The characters of each prompt that a search sees. */
const MAX_SEARCHED = 20_000;

export type NameOf = (scenario: { id: string; file: string }) => string;

/** A row for each trial. Its detail goes in a pack, so only one timeline is in memory at a time. */
export function trialRows(
  run: Run,
  nameOf: NameOf,
  details: DetailPacks,
  covered: FromProject["covered"],
): { rows: TrialRow[]; unreadable: string[] } {
  const rows: TrialRow[] = [];
  const unreadable: string[] = [];
  const gated = placesInGate(run);
  const problems = groupBy(run.problems, ({ file }) => file);
  // Should the packs fill up, it is the passes that are left out.
  const passesLast = [...run.trials.entries()].sort(
    ([, a], [, b]) => Number(a.outcome === "pass") - Number(b.outcome === "pass"),
  );
  for (const [index, trial] of passesLast) {
    let evidence: Evidence | undefined;
    try {
      const timeline = readTimeline(run, trial);
      evidence = timeline && evidenceOf(timeline, trial.expectations);
    } catch (error) {
      unreadable.push(...problemsOf(error, trial.folder).map(formatProblem));
    }
    const runtime = trial.runtime ?? run.runtime ?? (run.kind === "audit" ? evidence?.timeline.source : undefined);
    rows[index] = {
      ...rowOf(trial, nameOf({ id: trial.scenario, file: trial.file })),
      searched: [
        ...findingsAsText(trial),
        ...(problems.get(trial.file) ?? []).map(formatProblem),
        ...(run.kind === "audit" && evidence ? saidIn(evidence) : []),
      ].join("\n"),
      taskTypes: taskTypesIn(trial, evidence),
      groups: groupsOf(trial, covered.get(trial.file)),
      runtime: runtime && describeRuntime(runtime, run),
      gated: gated.get(trial.file),
      packed: details.add(() => trialDetail(trial, evidence)),
    };
  }
  return { rows, unreadable };
}

/** Says so when some timelines found no room in the page. */
export function describeOmitted(rows: TrialRow[]): string[] {
  const omitted = rows.filter(({ packed }) => !packed).length;
  return omitted > 0 ? [`To keep this page light, it leaves out ${count(omitted, "timeline")}.`] : [];
}

function placesInGate({ gate }: Run): Map<string, TrialRow["gated"]> {
  if (!gate) return new Map();
  return new Map(gravestFirst(gate.scenarios).map((each, rank) => [each.file, { rank, noise: isNoise(each, gate) }]));
}

/** Names a trial in the page's address. */
export function keyOf(scenario: string, { attempt }: Trial): string {
  return `${scenario}.${attempt}`;
}

function saidIn({ timeline }: Evidence): string[] {
  return (timeline.sessions[0]?.turns ?? []).map(({ text }) => text.slice(0, MAX_SEARCHED));
}

function findingsAsText({ violations }: Trial): Set<string> {
  return new Set(violations.flatMap(({ rule, type, severity, message }) => [rule, type, severity, message]));
}

function firstOfEachKind(violations: Violation[]): Cause[] {
  const kinds = distinct(violations, ({ rule, type }) => `${rule}\0${type}`);
  return kinds.map(({ rule, type, message }) => ({ rule, type, message }));
}

function rowOf(trial: AuditTrial, scenario: string): Omit<TrialRow, "taskTypes" | "groups" | "searched"> {
  const { name, file, attempt, outcome, reason, agent, model, toolCalls, durationMs } = trial;
  const warns = (found: Violation): boolean => !found.fails && !found.expected && !isUndecided(found);
  return {
    scenario,
    name,
    file,
    attempt,
    outcome,
    reason,
    agent,
    model,
    toolCalls,
    durationMs,
    key: keyOf(scenario, trial),
    startedAt: trial.startedAt,
    causes: firstOfEachKind(trial.violations.filter(({ fails }) => fails)),
    warnings: firstOfEachKind(trial.violations.filter(warns)),
    undecided: undecidedIn([trial]).map(({ rule, type, message }) => ({ rule, type, message })),
    // A rule may be broken at one call, undecided at another, and kept in a third task.
    rules: [
      ...new Set([
        ...standingsOf(trial).flatMap(({ rule, standing }) =>
          standing === "idle" || (standing === "kept" && trial.shares) ? [] : `${standing} ${rule}`,
        ),
        ...undecidedRules(trial).map((rule) => `undecided ${rule}`),
        ...trial.rules.flatMap(({ rule, stopped }) => (stopped?.length ? `stopped ${rule}` : [])),
        ...(trial.shares ?? []).flatMap(({ rule, kept }) => (kept > 0 ? `kept ${rule}` : [])),
      ]),
    ],
    usage: describeSpending([trial]),
    grading: describeGrading([trial]),
  };
}

/** Those that its scenario declares, and those that its calls fall under. */
function taskTypesIn({ expectations, shares }: AuditTrial, evidence: Evidence | undefined): string[] {
  const isUsed = (type: string): boolean => shares?.some(({ taskType }) => taskType === type) ?? true;
  const declared = expectations.prompts.flatMap(({ taskType }) => taskType ?? []);
  const found = evidence?.actions.flatMap((action) =>
    isExecution(action, evidence) ? taskTypesOf(action, evidence) : [],
  );
  return [...new Set([...declared, ...(found ?? []).map(({ name }) => name)])].filter(isUsed);
}
