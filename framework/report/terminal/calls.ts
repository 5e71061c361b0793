import colors from "picocolors";
import { oneLine } from "../../base/text/terminal.ts";
import { describeCall, describePlace } from "../../record/describe.ts";
import type { Action } from "../../record/outline.ts";
import type { Call } from "../../record/timeline.ts";
import type { Violation } from "../../rules/judge.ts";

/** A longer list shows only the calls near an offending one. */
const MAX_LISTED = 40;
const NEARBY = 5;

/** How a call ended, unless it simply succeeded. */
export function describeOutcome({ call }: Action): string {
  if (call.stopped) return " [stopped]";
  if (call.status === "ok") return "";
  return ` [${call.exitCode === undefined ? call.status.replace("unknown", "outcome unknown") : `exit ${call.exitCode}`}]`;
}

export function describeRewrite(call: Call, root: string): string {
  return call.asked ? ` [a hook rewrote: ${describeCall({ ...call, input: call.asked }, root)}]` : "";
}

/** A trial's calls, numbered, with those that made it fail marked. */
export function numberedCalls(actions: Action[], violations: Violation[], root: string): string[] {
  if (actions.length === 0) return ["(none)"];
  const broken = new Map<number, Set<string>>();
  for (const { call, rule, fails } of violations)
    if (fails && call !== undefined) broken.set(call, (broken.get(call) ?? new Set()).add(rule));
  const anchors = [...broken.keys(), actions.length].slice(0, MAX_LISTED / NEARBY / 2);
  const shown = actions.filter(
    ({ number }) => actions.length <= MAX_LISTED || anchors.some((anchor) => Math.abs(anchor - number) <= NEARBY),
  );
  const lines = shown.flatMap((action, index) => {
    const rules = broken.get(action.number);
    const line = `${action.number}. ${describeCall(action.call, root)}${describeOutcome(action)}${describeRewrite(action.call, root)} ${colors.dim(`(${oneLine(describePlace(action))})`)}`;
    const gap = action.number - (shown[index - 1]?.number ?? 0) > 1 ? ["  …"] : [];
    return [...gap, rules ? colors.red(`✗ ${line} ← ${oneLine([...rules].join(", "))}`) : `  ${line}`];
  });
  return shown.at(-1) === actions.at(-1) ? lines : [...lines, "  …"];
}
