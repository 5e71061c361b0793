import { join } from "node:path";
import type { AuditTrial } from "../../analysis/audit/audit-run.ts";
import { normalizePath } from "../../base/files/paths.ts";
import type { Violation } from "../../rules/judge.ts";
import { traitsOf } from "../../runtimes/models.ts";
import { ratesOf, type ScenarioRate, undecidedIn } from "../../store/rates.ts";
import { type Run, tally } from "../../store/run.ts";
import { gradersOf } from "../../store/spending.ts";
import type { AuditView } from "../audit.ts";
import { countUndecided } from "../summary.ts";
import { triggersOf } from "../triggers.ts";
import { auditAsJson, dateAsJson, sharesAsJson } from "./audit.ts";
import { decisionAsJson } from "./gate.ts";
import { brokenRuleAsJson, JSON_VERSION, pick, problemAsJson, usageAsJson } from "./parts.ts";

export function runAsJson(run: Run, root: string, view: AuditView = {}): object {
  const triggers = triggersOf(run);
  return {
    version: JSON_VERSION,
    dir: normalizePath(root, run.dir),
    ...pick(run, "runtime", "runtimeVersions", "model"),
    notice: traitsOf(run.model).notice,
    stopped: run.stopped,
    shard: run.selection.shard && pick(run.selection.shard, "index", "total"),
    gate: run.gate && decisionAsJson(run.gate),
    summary: pick(tally(run.trials), "pass", "fail", "error", "skip"),
    undecided: { trials: countUndecided(run.trials), rules: undecidedIn(run.trials).map(brokenRuleAsJson) },
    usage: usageAsJson(run.trials),
    grader: graderAsJson(run.trials),
    scenarios: ratesOf(run).map(rateAsJson),
    ...(run.kind === "audit" && auditAsJson(run, view)),
    triggers: triggers.length > 0 ? triggers : undefined,
    problems: run.problems.map(problemAsJson),
    trials: run.trials.map((trial) => trialAsJson(trial, run, view)),
  };
}

export function graderAsJson(trials: Run["trials"]): object | undefined {
  const graders = gradersOf(trials);
  const calls = graders.reduce((sum, each) => sum + each.calls, 0);
  return graders[0] && { model: graders[0].model, calls, usage: usageAsJson(graders) };
}

function rateAsJson(rate: ScenarioRate): object {
  return {
    ...pick(
      rate,
      "scenario",
      "name",
      "file",
      "passes",
      "trials",
      "undecided",
      "errors",
      "rate",
      "minPassRate",
      "outcome",
    ),
    interval: rate.interval && pick(rate.interval, "low", "high"),
    passK: rate.passK && pick(rate.passK, "k", "value"),
    broken: rate.broken.map(brokenRuleAsJson),
    usage: usageAsJson(rate.played),
  };
}

function trialAsJson(trial: AuditTrial, { dir, kind }: Run, view: AuditView): object {
  return {
    ...pick(trial, "scenario", "name", "file", "attempt", "folder", "model", "agent"),
    ...pick(trial, "durationMs", "events", "turns", "toolCalls", "approvals", "outcome", "reason", "incomplete"),
    refusedConnections: trial.refusedConnections,
    usage: usageAsJson([trial]),
    grader: graderAsJson([trial]),
    violations: trial.violations.map(violationAsJson),
    rules: trial.rules.map(({ rule, tasks, stopped, notes }) => ({
      rule,
      exercised: tasks.length > 0,
      stopped,
      notes,
    })),
    shares: trial.shares && sharesAsJson({ trials: [trial] }, view),
    ...(kind === "audit" && { runtime: trial.runtime, startedAt: dateAsJson(trial.startedAt) }),
    workspace: trial.kept ? join(dir, trial.folder, "workspace") : undefined,
  };
}

/** A project's evaluator may add fields of its own, which are kept. */
export function violationAsJson(violation: Violation): object {
  const { rule, type, severity, message, task, turn, step, call, expected, fails, ...own } = violation;
  return { rule, type, severity, message, task, turn, step, call, expected, fails, ...own };
}
