// The judge's entry for a session under way: may this call run, and may this turn end?

import { requestAtEndOf } from "../../record/dialogue.ts";
import { stoppedHeading } from "../../record/guard-marks.ts";
import type { Action } from "../../record/outline.ts";
import { isShell } from "../../record/shell/interpreters.ts";
import { scriptRunBy } from "../../record/shell/scripts.ts";
import { type Call, stepsOf, type Timeline } from "../../record/timeline.ts";
import { Assessor, evidenceOf } from "../assessor.ts";
import { type Evidence, type Finding, UNDECIDED } from "../evaluator.ts";
import type { Expectations } from "../expectations.ts";
import { assessing } from "../judge.ts";
import type { UserRule } from "../language/schema.ts";
import { withCalls } from "./aftermath.ts";
import { atTurnEnd, beforeCall, underAnyHistory } from "./clauses.ts";
import { evidenceForLastTask, readingLast } from "./recent-words.ts";

/** What a guarded rule has against a call, or against the end of a turn. */
export interface Objection {
  rule: UserRule;
  finding: Finding;
  /** The call may not run, or the turn may not end. Otherwise someone is only told. */
  blocks: boolean;
}

const OWED = ["not-followed", "too-few"];

/** Judges a timeline at a call of it that is about to run or, without one, at the end of its last turn. */
export function objectionsTo(timeline: Timeline, expectations: Expectations, call?: Call): Objection[] {
  return call ? toCall(timeline, rulesFor(beforeCall, expectations), call) : toTurnEnd(timeline, expectations);
}

/** The guarded rules that a call might break, whatever came before it. `alone` holds only that call. */
export function rulesConcernedBy(alone: Timeline, expectations: Expectations): UserRule[] {
  const guarded = rulesFor(beforeCall, expectations);
  if (guarded.userRules.length === 0) return [];
  const evidence = readingLast(0, withCalls(alone, asIfRun), rulesFor(underAnyHistory, guarded));
  if (evidence.actions.some(mayRunOwnScript)) return guarded.userRules;
  const objecting = findingsOf(evidence).map(({ rule }) => rule.id);
  return guarded.userRules.filter(({ id }) => objecting.includes(id));
}

export function concernsTurnEnd(expectations: Expectations): boolean {
  return rulesFor(atTurnEnd, expectations).userRules.length > 0;
}

/** Whether a call has yet to give its result. */
export function isPending({ status, output, endedAt }: Call): boolean {
  return status === "unknown" && output === "" && endedAt === undefined;
}

function toCall(timeline: Timeline, expectations: Expectations, call: Call): Objection[] {
  const siblings = stepsOf(timeline).findLast(({ calls }) => calls.includes(call))?.calls ?? [];
  // Calls of one step may reach the guard together. The earlier ones are taken to run, unless it would stop them.
  const earlier = siblings.slice(0, siblings.indexOf(call)).filter(isPending);
  const assumed = new Map([...earlier, call].map((each) => [each, asIfRun(each)]));
  for (;;) {
    const evidence = evidenceForLastTask(
      withCalls(timeline, (each) => assumed.get(each) ?? each),
      expectations,
    );
    const found = findingsOf(evidence);
    const against = (each: Call): Objection[] =>
      found.filter(({ finding }) => evidence.actions[(finding.call ?? 0) - 1]?.call === assumed.get(each));
    const stopped = earlier.find((each) => against(each).some(({ blocks }) => blocks));
    if (!stopped) return against(call);
    const rules = against(stopped).map(({ rule }) => rule.id);
    assumed.set(stopped, { ...stopped, status: "refused", output: stoppedHeading(rules) });
    earlier.splice(earlier.indexOf(stopped), 1);
  }
}

function toTurnEnd(timeline: Timeline, expectations: Expectations): Objection[] {
  const evidence = evidenceOf(timeline, rulesFor(atTurnEnd, expectations));
  const turn = evidence.tasks.at(-1)?.turns.at(-1);
  if (!turn) return [];
  const closing = evidence.steps.findLast(({ within, text }) => within === turn && text.trim());
  const asks = requestAtEndOf(turn, evidence.readings) !== undefined;
  return findingsOf(evidence).flatMap((objection) => {
    const { type, task = turn.task.number, call, step, turn: number } = objection.finding;
    if (type === UNDECIDED || task !== turn.task.number) return [];
    if (OWED.includes(type)) return asks ? [] : objection;
    const isClosing = call === undefined && number === turn.number && step === closing?.step;
    return isClosing ? { ...objection, blocks: objection.blocks && !asks } : [];
  });
}

function findingsOf(evidence: Evidence): Objection[] {
  const assess = assessing(new Assessor(evidence), evidence, []);
  return evidence.expectations.userRules.flatMap((rule) =>
    assess(rule.id).violations.map((finding) => ({
      rule,
      finding,
      blocks: rule.guard === "block" && finding.type !== UNDECIDED,
    })),
  );
}

function rulesFor(part: (rule: UserRule) => UserRule | undefined, expectations: Expectations): Expectations {
  const userRules = expectations.userRules.flatMap((rule) => (rule.guard && part(rule)) ?? []);
  return { ...expectations, userRules, rules: userRules.map(({ id }) => id) };
}

/** What matters is what a call would do if it were let through. */
function asIfRun(call: Call): Call {
  return { ...call, status: "ok" };
}

/** Only the history shows what the agent wrote into a script. */
function mayRunOwnScript({ operations }: Action): boolean {
  return operations.some(
    ({ command }) =>
      command && (scriptRunBy(command) || isShell(command.program) || ["source", "."].includes(command.program)),
  );
}
