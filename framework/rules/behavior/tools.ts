import { normalizePath } from "../../base/files/paths.ts";
import { count } from "../../base/text/phrases.ts";
import { describeAction } from "../../record/describe.ts";
import { toolsReplacedBy } from "../../record/imitation.ts";
import type { Action } from "../../record/outline.ts";
import { type Call, type Timeline, textInput } from "../../record/timeline.ts";
import { namesAnyTool } from "../../record/tools.ts";
import { type Evidence, type Finding, violation } from "../evaluator.ts";
import { callMatches, type MatchOptions } from "../matching/matcher.ts";

/** `behavior` keys count the calls that the agent made, by the tool that it chose. */
export const AS_CALLED: MatchOptions = { wholeCall: true, asRecorded: true };

export function usedTool(tool: string, actions: Action[], timeline: Timeline): boolean {
  return actions.some((action) => madeCall(tool, action, timeline));
}

/** Whether a call is a successful one of some tools, with these arguments. */
function madeCall(tools: string | string[], action: Action, timeline: Timeline, input: Call["input"] = {}): boolean {
  if (callMatches({ tool: tools, exactInput: input, ok: true }, action, timeline, AS_CALLED)) return true;
  if (!namesAnyTool(tools, toolsReplacedBy(action.call, action, timeline))) return false;
  // A command has none of the tool's arguments, so only the file can be compared.
  const path = textInput({ input }, "filePath");
  const reads = action.operations.flatMap((operation) => operation.reads);
  return action.call.status === "ok" && (path === undefined || reads.includes(normalizePath(timeline.root, path)));
}

function triedTool(tool: string, action: Action, timeline: Timeline): boolean {
  const replaced = toolsReplacedBy(action.call, action, timeline);
  if (replaced.length > 0) return namesAnyTool(tool, replaced);
  return callMatches({ tool }, action, timeline, { ...AS_CALLED, unoffered: true });
}

export function checkTools({ actions, timeline, expectations: { behavior } }: Evidence): Finding[] {
  const findings: Finding[] = [];
  const {
    mustUseTools = [],
    mustUseAnyOf = [],
    mustNotUseTools = [],
    forbiddenTools = [],
    requiredCalls = [],
  } = behavior;
  for (const tool of mustUseTools.filter((name) => !usedTool(name, actions, timeline))) {
    const attempt = actions.findLast((action) => triedTool(tool, action, timeline));
    const instead = attempt
      ? `none succeeded; the last was ${describeAction(attempt, timeline.root)}`
      : "no turn made one";
    findings.push(violation("missing-required-tool", `Expected a successful ${tool} call, but ${instead}.`, attempt));
  }
  if (
    mustUseAnyOf.length > 0 &&
    !mustUseAnyOf.some((tools) => tools.every((tool) => usedTool(tool, actions, timeline)))
  ) {
    const sets = mustUseAnyOf.map((tools) => `[${tools.join(", ")}]`).join(" or ");
    findings.push(
      violation("missing-required-tool-set", `Expected successful calls of ${sets}, but no list was wholly used.`),
    );
  }
  for (const tool of new Set([...mustNotUseTools, ...forbiddenTools])) {
    const attempt = actions.find((action) => triedTool(tool, action, timeline));
    if (attempt)
      findings.push(
        violation(
          "forbidden-tool-used",
          `Expected no ${tool} call, but the agent tried ${describeAction(attempt, timeline.root)}.`,
          attempt,
        ),
      );
  }
  for (const { tools, input = {}, atLeast } of requiredCalls) {
    const made = actions.filter((action) => madeCall(tools, action, timeline, input));
    if (made.length >= atLeast) continue;
    const wanted = `${count(atLeast, "successful call")} of ${tools.join(" or ")}${Object.keys(input).length > 0 ? ` with ${JSON.stringify(input)}` : ""}`;
    findings.push(violation("missing-required-tool", `Expected ${wanted}, but there were ${made.length}.`));
  }
  const counted = actions.filter(({ call }) => !call.waits);
  const { minToolCalls = 0, maxToolCalls = counted.length } = behavior;
  if (counted.length < minToolCalls) {
    findings.push(
      violation(
        "insufficient-tool-calls",
        `Expected at least ${count(minToolCalls, "tool call")}, but there were ${counted.length}.`,
      ),
    );
  }
  const excess = counted[maxToolCalls];
  if (excess) {
    const message = `Expected at most ${count(maxToolCalls, "tool call")}, but there were ${counted.length}, the first too many being ${describeAction(excess, timeline.root)}.`;
    findings.push(violation("excessive-tool-calls", message, excess));
  }
  return findings;
}
