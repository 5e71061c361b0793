import { count } from "../../base/text/phrases.ts";
import { describeAction } from "../../record/describe.ts";
import type { Action } from "../../record/outline.ts";
import { startsAgent } from "../../record/tools.ts";
import { type Evidence, type Finding, undecided, violation } from "../evaluator.ts";
import { doubtAboutChanges, isDelegation, projectChanges } from "../matching/executions.ts";
import { callMatches, sameAgent, sameName } from "../matching/matcher.ts";
import { successfulCall } from "./tools.ts";

/** Checks on who did the work: the agent, its model and its sub-agents. */
export function checkAgents(evidence: Evidence): Finding[] {
  const { expectedAgent, expectedModel } = evidence.expectations.behavior;
  const { agent, model = "" } = evidence.timeline.sessions[0] ?? {};
  const findings: Finding[] = [];
  if (expectedAgent && !sameAgent(expectedAgent, agent)) {
    findings.push(violation("wrong-agent", `Expected the agent ${expectedAgent}, but ${agent ?? "another"} answered.`));
  }
  if (expectedModel && ![model, model.slice(model.indexOf("/") + 1)].some((name) => sameName(name, expectedModel))) {
    const message = `Expected the model ${expectedModel}, but ${model || "another"} answered.`;
    findings.push(
      model.startsWith("scripted")
        ? undecided(`${message} A script stands in for any model.`)
        : violation("wrong-model", message),
    );
  }
  return [...findings, ...checkDelegation(evidence)];
}

function checkDelegation(evidence: Evidence): Finding[] {
  const { actions, timeline } = evidence;
  const { shouldDelegate, delegationExpectations } = evidence.expectations.behavior;
  const calls = actions.filter(({ call }) => startsAgent(call.tool));
  const unwanted = shouldDelegate === false && calls.find((action) => isDelegation(action, evidence));
  if (unwanted) {
    return [
      violation(
        "unexpected-delegation",
        `Expected no delegation, but the agent tried ${describeAction(unwanted, timeline.root)}.`,
        unwanted,
      ),
    ];
  }
  if (!shouldDelegate && !delegationExpectations) return [];

  const { subagentType } = delegationExpectations ?? {};
  const started = calls.filter(
    (action) => action.call.session && callMatches({ subagent: subagentType, asCalled: true }, action, timeline),
  );
  if (started.length === 0) {
    return [
      violation(
        "missing-delegation",
        `Expected work to be handed to ${subagentType ?? "a sub-agent"}, but no turn started one.`,
        calls[0],
        { lacks: "any call", within: "session", matching: { tool: "task" } },
      ),
    ];
  }
  if (!delegationExpectations) return workKept(evidence);
  const faults = started.map((start) => subagentFaults(start, evidence));
  return faults.some((found) => found.length === 0) ? [] : (faults[0] ?? []);
}

/** Where files are changed, a sub-agent that only looks was handed none of the work. */
function workKept(evidence: Evidence): Finding[] {
  const { actions, timeline } = evidence;
  const changing = actions.filter((action) => projectChanges(action, evidence).length > 0);
  const own = changing.find(({ call }) => !startsAgent(call.tool));
  const handedOver = actions.filter(({ within }) => within.parent);
  if (!own || handedOver.some((action) => changing.includes(action) || doubtAboutChanges(action, evidence))) return [];
  const instead = `its sub-agent changed nothing and it did the work itself, with ${describeAction(own, timeline.root)}`;
  return [violation("missing-delegation", `Expected work to be handed to a sub-agent, but ${instead}.`, own)];
}

function subagentFaults(start: Action, { actions, timeline, expectations }: Evidence): Finding[] {
  const {
    subagentMustUseTools = [],
    subagentMinToolCalls = 0,
    subagentMustComplete,
  } = expectations.behavior.delegationExpectations ?? {};
  const own = actions.filter(({ within }) => within.session.id === start.call.session);
  return [
    ...subagentMustUseTools
      .filter((tool) => !own.some((action) => callMatches(successfulCall(tool), action, timeline)))
      .map((tool) => `make a successful ${tool} call, but it made none`),
    ...(own.length < subagentMinToolCalls
      ? [`make at least ${count(subagentMinToolCalls, "call")}, but it made ${own.length}`]
      : []),
    ...(subagentMustComplete && start.call.status !== "ok" ? ["complete, but it did not"] : []),
  ].map((fault) =>
    violation(
      "wrong-delegation",
      `Expected the sub-agent of ${describeAction(start, timeline.root)} to ${fault}.`,
      start,
    ),
  );
}
