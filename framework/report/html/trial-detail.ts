import { stripVTControlCharacters } from "node:util";
import { distinct, groupBy } from "../../base/text/lists.ts";
import { oneLine } from "../../base/text/terminal.ts";
import { type Annotation, partAnswered } from "../../record/annotations.ts";
import { describeCall, describeSpeaker } from "../../record/describe.ts";
import { type CommandResult, describeEnding } from "../../record/end-state.ts";
import { describeHookEnding, type HookRun } from "../../record/hook-runs.ts";
import type { Action, PlacedTurn } from "../../record/outline.ts";
import type { Call, Session, Timeline } from "../../record/timeline.ts";
import { describeUnexplained } from "../../record/unexplained.ts";
import { commandFailed, failedWithin } from "../../rules/built-in/failures.ts";
import { type Evidence, UNDECIDED } from "../../rules/evaluator.ts";
import { checksOf } from "../../rules/verify.ts";
import type { Trial } from "../../store/run.ts";
import { diffsOf } from "../file-diffs.ts";
import { describeOutcome } from "../terminal/calls.ts";
import { Places } from "./places.ts";
import type { AnswerView, CallView, CommandView, HookView, RuleStatus, TrialDetail, TurnView } from "./trial-data.ts";

/** A longer text keeps its start and its end. */
const MAX_TEXT = 20_000;

/** A trial as the page draws it. One that never began has no evidence. */
export function trialDetail(trial: Trial, evidence: Evidence | undefined): TrialDetail {
  const names = new Map(evidence?.turns.map(({ session, subagent }) => [session, subagent]));
  const sessions = [...names.keys()];
  const links = trial.rules.flatMap(({ rule, links: pairs }) => pairs.map(({ from, to }) => ({ rule, from, to })));
  const places = new Places(evidence ?? { turns: [] });
  return {
    violations: trial.violations.map((found) => ({ ...found, place: places.find(found.quotes?.[0] ?? found) })),
    rules: standingsOf(trial),
    links: distinct(links),
    lanes: sessions.map((session) => names.get(session) ?? session.agent ?? "agent"),
    turns: evidence ? conversationOf(evidence, sessions, places) : [],
    answers: (evidence?.timeline.annotations ?? []).map((answer) => answerView(answer, places)),
    remarks: evidence ? remarksOnRecord(evidence.timeline) : [],
    setup: (evidence?.timeline.setup ?? []).map((result) =>
      commandView(result, result.exitCode === 0 ? "pass" : "error"),
    ),
    checks: (evidence ? checksOf(evidence) : []).flatMap(({ result, found }) =>
      result ? commandView(result, !found ? "pass" : found.type === UNDECIDED ? "undecided" : "fail") : [],
    ),
  };
}

function remarksOnRecord({ stoppedEarly, unexplained = [] }: Timeline): string[] {
  const remarks = stoppedEarly ? ["The scenario's stopWhen ended this trial after its last step."] : [];
  if (unexplained.length === 0) return remarks;
  return [
    ...remarks,
    clipped(`Nothing in the record explains that ${unexplained.map(describeUnexplained).join(", ")}.`),
  ];
}

function hookViews(runs: HookRun[] = []): HookView[] {
  return runs.map((run) => ({
    ...run,
    ending: describeHookEnding(run),
    output: run.output && stripVTControlCharacters(clipped(run.output)),
  }));
}

function argumentsView(input: Call["input"]): CallView["input"] {
  return Object.entries(input).map(([name, value]) => [
    name,
    clipped(typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "")),
  ]);
}

function answerView(answer: Annotation, places: Places): AnswerView {
  const { key, question = key, grader, verdict, reason, shortened, tooLong, quotes } = answer;
  return {
    question,
    grader,
    shortened,
    about: partAnswered(answer),
    verdict: tooLong ? undefined : verdict,
    reason: clipped(reason),
    quotes: quotes.map((quote) => ({ text: clipped(quote.text), place: places.find(quote) })),
  };
}

function commandView(result: CommandResult, outcome: CommandView["outcome"]): CommandView {
  return {
    run: result.run,
    outcome,
    ending: describeEnding(result),
    output: stripVTControlCharacters(clipped(result.output)),
  };
}

export function standingsOf({ rules, violations }: Trial): TrialDetail["rules"] {
  const found = groupBy(violations, ({ rule }) => rule);
  return [...new Set([...rules.map(({ rule }) => rule), ...found.keys()])].map((rule) => {
    const report = rules.find((each) => each.rule === rule);
    const findings = found.get(rule);
    let standing: RuleStatus = report?.tasks.length ? "kept" : "idle";
    if (findings) standing = findings.every(({ type }) => type === UNDECIDED) ? "undecided" : "broke";
    return { rule, standing, notes: report?.notes ?? [], stopped: report?.stopped ?? [] };
  });
}

function conversationOf(
  { actions, turns, timeline: { root } }: Evidence,
  sessions: Session[],
  places: Places,
): TurnView[] {
  const actionOf = new Map(actions.map((action) => [action.call, action]));
  const laneOf = new Map(sessions.map((session, lane) => [session, lane]));
  const turnsUnder = groupBy(turns, ({ parent }) => parent);
  const viewsUnder = (parent?: Action): TurnView[] => (turnsUnder.get(parent) ?? []).map(turnView);

  function turnView(placed: PlacedTurn): TurnView {
    const { turn, session, number, task, parent } = placed;
    let steps = 0;
    return {
      id: places.idOf(placed),
      endId: places.idOf(placed, "end"),
      number,
      task: task.number,
      lane: laneOf.get(session) ?? 0,
      speaker: parent ? undefined : describeSpeaker(turn),
      text: clipped(turn.text.trim()),
      expanded: turn.expanded && clipped(turn.expanded.trim()),
      attachments: (turn.attachments ?? []).map(({ path }) => path),
      hooks: hookViews(turn.hooks),
      steps: turn.steps.map(({ text, calls, compaction }) => ({
        number: compaction ? undefined : ++steps,
        id: places.idOf(placed, steps),
        text: clipped(text.trim()),
        calls: calls
          .flatMap((call) => actionOf.get(call) ?? [])
          .map((action) => ({ ...callView(action, root, turnsUnder.get(action)?.[0]), turns: viewsUnder(action) })),
      })),
    };
  }
  return viewsUnder();
}

/** `started` is the first turn of the sub-agent that the call started. */
function callView(action: Action, root: string, started?: PlacedTurn): Omit<CallView, "turns"> {
  const { call, number } = action;
  const subject = describeCall(call, root).slice(oneLine(call.tool).length + 1);
  const hidden = call.status === "failed" ? undefined : hiddenFailureOf(action);
  return {
    number,
    tool: call.tool,
    subject: subject === started?.session.agent ? (started.subagent ?? subject) : subject,
    status: call.status,
    ending: hidden ?? (describeOutcome(action).slice(2, -1) || undefined),
    failed: call.status === "failed" || hidden !== undefined,
    faked: call.faked,
    input: argumentsView(call.input),
    asked: call.asked && argumentsView(call.asked),
    hooks: hookViews(call.hooks),
    output: stripVTControlCharacters(clipped(call.output)),
    remarks: remarksOn(call),
    diffs: diffsOf(action, root).map((diff) => ({ ...diff, lines: diff.lines && clipped(diff.lines) })),
  };
}

/** What failed in a command whose exit code does not say so. */
function hiddenFailureOf(action: Action): string | undefined {
  if (action.call.stopped || commandFailed(action) !== true) return undefined;
  const [only, ...others] = new Set(failedWithin(action).map(({ program }) => program));
  return only && others.length === 0 ? `${only} failed` : "failed";
}

function remarksOn(call: Call): string[] {
  const { shown, truncated, permission, feedback, answers, playedBy, undecoded, startedAt, endedAt } = call;
  const remarks = [
    call.stopped && "It was still running when its turn was cut short",
    call.faked && "A fake answered it, or a program that it ran",
    typeof shown === "object" &&
      `Showed lines ${shown.start}–${shown.end}${shown.total === undefined ? "" : ` of ${shown.total}`}`,
    truncated && "The output was cut short before the model saw it",
    permission && `${permission === "approve" ? "Approved" : "Denied"} at the permission prompt`,
    feedback && `The user said: ${clipped(feedback)}`,
    answers && `Answered${playedBy ? ` by ${playedBy}, playing the user` : ""}: ${clipped(answers.join("; "))}`,
    undecoded && `Not decoded: ${undecoded}`,
    startedAt !== undefined && endedAt !== undefined && `Took ${endedAt - startedAt} ms`,
  ];
  return remarks.filter((remark) => typeof remark === "string");
}

function clipped(text: string): string {
  if (text.length <= MAX_TEXT) return text;
  const gap = `[${text.length - MAX_TEXT} characters are left out of this page. "conduct show --full" prints them.]`;
  return `${text.slice(0, MAX_TEXT / 2)}\n\n${gap}\n\n${text.slice(-MAX_TEXT / 2)}`;
}
