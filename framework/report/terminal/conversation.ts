import colors from "picocolors";
import { groupBy } from "../../base/text/lists.ts";
import { indent, oneLine, printable } from "../../base/text/terminal.ts";
import { describeCall, describeSpeaker } from "../../record/describe.ts";
import { type CommandResult, describeEnding } from "../../record/end-state.ts";
import type { Action, PlacedTurn } from "../../record/outline.ts";
import { outlineOf } from "../../record/outliner.ts";
import type { Call, Timeline } from "../../record/timeline.ts";
import type { Violation } from "../../rules/judge.ts";
import type { Trial } from "../../store/run.ts";
import { diffsOf, type FileDiff } from "../file-diffs.ts";
import { describeOutcome } from "./calls.ts";
import { describeViolation } from "./trial.ts";

const EXCERPT_WIDTH = 160;
const LAST_LINES = 10;

/** A trial's conversation, with its calls and violations in place. With `full`, each call's input, output and diffs too. */
export function renderConversation(trial: Trial, timeline: Timeline, full: boolean = false): string {
  const { actions, turns } = outlineOf(timeline, trial.expectations.prompts);
  const actionOf = new Map<Call, Action>(actions.map((action) => [action.call, action]));
  const turnsUnder = groupBy(turns, ({ parent }) => parent);
  const violationsAt = groupBy<Violation, number | undefined>(trial.violations, ({ call }) => call);

  const callLines = (action: Action): string[] => {
    const { call, number } = action;
    const shown = full
      ? [JSON.stringify(call.input, null, 2), call.output, ...diffsOf(action, timeline.root).map(describeDiff)].map(
          printable,
        )
      : call.status === "ok" && !call.answers
        ? []
        : [oneLine(call.answers?.join("; ") ?? call.output, EXCERPT_WIDTH)];
    const under = [
      ...shown.filter(Boolean).map(colors.dim),
      ...(call.faked ? [colors.dim("(faked)")] : []),
      ...(call.playedBy ? [colors.dim(`(answered by the grader ${oneLine(call.playedBy)})`)] : []),
      ...(violationsAt.get(number) ?? []).map(describeViolation),
      ...(turnsUnder.get(action) ?? []).flatMap(turnLines),
    ];
    return [
      `${number}. ${describeCall(call, timeline.root)}${describeOutcome(action)}`,
      ...under.map((text) => indent(text, "   ")),
    ];
  };
  const turnLines = ({ turn, number, task, subagent }: PlacedTurn): string[] => {
    const speaker = subagent
      ? `Sub-agent ${oneLine(subagent)}`
      : `Turn ${number}, task ${task.number}: ${describeSpeaker(turn)}`;
    let stepNumber = 0;
    const steps = turn.steps.flatMap(({ text, calls, compaction }) => {
      if (compaction) return [colors.dim("(the conversation was compacted)")];
      const lines = [
        ...(text.trim() ? [indent(printable(text.trim()), "│ ")] : []),
        ...calls.flatMap((call) => callLines(actionOf.get(call) as Action)),
      ];
      return [colors.dim(`Step ${++stepNumber}`), ...lines.map((line) => indent(line, "  "))];
    });
    const attached = (turn.attachments ?? []).map(({ path }) => `(attached ${oneLine(path)})`);
    return [
      colors.bold(speaker),
      ...[indent(printable(turn.text.trim()), "> "), ...attached, ...steps].map((text) => indent(text, "  ")),
    ];
  };
  const closing = (violationsAt.get(undefined) ?? []).map(describeViolation);
  return [
    ...commandLines("Setup", timeline.setup, full),
    ...(turnsUnder.get(undefined) ?? []).map((turn) => turnLines(turn).join("\n")),
    ...(timeline.stoppedEarly ? [colors.dim("(the trial was stopped here, by stopWhen)")] : []),
    ...commandLines("Verify", timeline.verification?.results, full),
    ...(closing.length > 0 ? [closing.join("\n")] : []),
  ].join("\n\n");
}

function describeDiff({ path, kind, lines, note }: FileDiff): string {
  return [`${kind ?? "changed"} ${oneLine(path)}:`, note, lines?.trimEnd()].filter(Boolean).join("\n");
}

/** One block for a scenario's own commands, if it ran any. */
function commandLines(title: string, results: CommandResult[] = [], full: boolean = false): string[] {
  const lines = results.flatMap((result) => {
    const output = printable(result.output.trimEnd()).split("\n").filter(Boolean);
    const shown = full || output.length <= LAST_LINES ? output : ["…", ...output.slice(-LAST_LINES)];
    return [
      `  $ ${oneLine(result.run)} (${describeEnding(result)})`,
      ...shown.map((line) => colors.dim(`    ${line}`)),
    ];
  });
  return lines.length > 0 ? [[colors.bold(title), ...lines].join("\n")] : [];
}
