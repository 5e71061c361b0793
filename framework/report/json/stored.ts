// What `show --json` prints: a trial and its timeline, in the shape in which they are stored.
import type { AuditTrial } from "../../analysis/audit/audit-run.ts";
import type { Call, Disk, Session, Step, Timeline, Turn } from "../../record/timeline.ts";
import type { Expectations } from "../../rules/expectations.ts";
import { shareAsJson } from "./audit.ts";
import { pick, USAGE_FIELDS } from "./parts.ts";
import { violationAsJson } from "./run.ts";

export function storedTrialAsJson(trial: AuditTrial, timeline: Timeline | undefined): object {
  return { trial: trialAsJson(trial), timeline: timeline && timelineAsJson(timeline) };
}

function trialAsJson(trial: AuditTrial): object {
  return {
    ...pick(trial, "version", "scenario", "name", "file", "attempt", "folder", "model", "runtime", "agent"),
    ...pick(trial, "durationMs", "events", "turns", "toolCalls", "approvals", "kept", "incomplete"),
    ...pick(trial, "outcome", "reason", "refusedConnections"),
    usage: pick(trial.usage, ...USAGE_FIELDS),
    grader: trial.grader && pick(trial.grader, "model", "calls", ...USAGE_FIELDS),
    violations: trial.violations.map(violationAsJson),
    rules: trial.rules.map((report) => pick(report, "rule", "tasks", "occasions", "stopped", "notes", "links")),
    shares: trial.shares?.map(shareAsJson),
    expectations: expectationsAsJson(trial.expectations),
  };
}

function expectationsAsJson(expectations: Expectations): object {
  return {
    ...pick(expectations, "rules", "userRules", "programs", "prompts", "taskTypes", "contextLasts", "expectedContext"),
    ...pick(expectations, "exempt", "looking", "delegationThreshold", "behavior", "expectedViolations"),
    ...pick(expectations, "undecided", "verify", "intent"),
  };
}

function timelineAsJson(timeline: Timeline): object {
  return {
    ...pick(timeline, "version", "source", "root", "overran", "stoppedEarly", "gaps", "looking"),
    ...pick(timeline, "tools", "unknownTools", "readOnlyAgents", "planFiles", "ignoresSetE"),
    sessions: timeline.sessions.map(sessionAsJson),
    disk: diskAsJson(timeline.disk),
    ...pick(timeline, "setup", "verification", "annotations", "beforeRedaction", "unexplained", "refusedConnections"),
  };
}

function sessionAsJson(session: Session): object {
  return { ...pick(session, "id", "agent", "model", "branch", "instructions"), turns: session.turns.map(turnAsJson) };
}

function turnAsJson(turn: Turn): object {
  return {
    ...pick(turn, "text", "expanded", "model", "prompt", "automatic", "reply", "playedBy", "attachments"),
    steps: turn.steps.map(stepAsJson),
    ...pick(turn, "forgottenFrom", "changes", "hooks", "from", "pasted"),
  };
}

function stepAsJson(step: Step): object {
  return {
    ...pick(step, "text", "compaction", "learned", "startedAt"),
    calls: step.calls.map(callAsJson),
    usage: step.usage && pick(step.usage, ...USAGE_FIELDS),
  };
}

function callAsJson(call: Call): object {
  return {
    ...pick(call, "id", "tool", "input", "status", "output", "exitCode", "exits", "truncated", "forgottenFrom"),
    ...pick(call, "shown", "loaded", "byCommand", "waits", "diff", "changes", "unchanged", "touched", "session"),
    ...pick(call, "answers", "reply", "playedBy", "permission", "feedback", "undecoded", "startedAt", "endedAt"),
    ...pick(call, "background", "asked", "stopped", "hooks", "branch", "faked"),
  };
}

function diskAsJson(disk: Disk): object {
  return pick(disk, "realPaths", "checkouts", "contextTexts", "finalTexts", "matched", "changed", "intents");
}
