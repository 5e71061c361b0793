// The `behavior` keys on tools, as rules in the rule language.
import { type Evidence, type Finding, violation } from "../evaluator.ts";
import type { Behavior } from "../expectations.ts";
import type { UserRule } from "../language/schema.ts";
import { compileRule } from "../language/user-rule.ts";
import type { MatchConditions } from "../matching/matcher.ts";

type ToolRule = Pick<UserRule, "atLeast" | "atMost"> & { some?: MatchConditions; never?: MatchConditions };

const COUNTED_CALL: MatchConditions = { tool: "*", waits: false, asCalled: true };

export function successfulCall(tool: string | string[]): MatchConditions {
  return { tool, ok: true, asCalled: true };
}

export function checkTools(evidence: Evidence): Finding[] {
  const { behavior } = evidence.expectations;
  const findings = rulesOf(behavior).flatMap(([type, rule]) => {
    const first = firstFinding(rule, evidence);
    return first ? { ...first, type: first.severity === "error" ? type : first.type } : [];
  });
  return [...findings, ...checkToolSets(behavior.mustUseAnyOf ?? [], evidence)];
}

/** Each rule, with the type of its violation. */
function rulesOf(behavior: Behavior): [string, ToolRule][] {
  const { mustUseTools = [], mustNotUseTools = [], requiredCalls = [], minToolCalls, maxToolCalls } = behavior;
  const rules: [string, ToolRule][] = [];
  for (const tool of mustUseTools) rules.push(["missing-required-tool", { some: successfulCall(tool) }]);
  for (const tool of new Set(mustNotUseTools)) rules.push(["forbidden-tool-used", { never: { tool, asCalled: true } }]);
  for (const { tools, input, atLeast } of requiredCalls)
    rules.push(["missing-required-tool", { some: { ...successfulCall(tools), exactInput: input }, atLeast }]);
  if (minToolCalls) rules.push(["insufficient-tool-calls", { some: COUNTED_CALL, atLeast: minToolCalls }]);
  if (maxToolCalls !== undefined) rules.push(["excessive-tool-calls", { some: COUNTED_CALL, atMost: maxToolCalls }]);
  return rules;
}

function checkToolSets(sets: string[][], evidence: Evidence): Finding[] {
  const wasUsed = (tool: string): boolean => !firstFinding({ some: successfulCall(tool) }, evidence);
  if (sets.length === 0 || sets.some((tools) => tools.every(wasUsed))) return [];
  const listed = sets.map((tools) => `[${tools.join(", ")}]`).join(" or ");
  const message = `Expected successful calls of ${listed}, but no list was wholly used.`;
  return [violation("missing-required-tool-set", message, undefined, { lacks: "any call" })];
}

function firstFinding(rule: ToolRule, evidence: Evidence): Finding | undefined {
  return compileRule({ id: "behavior", ...rule }).evaluate(evidence).violations[0];
}
