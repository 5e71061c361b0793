import { listOf } from "../base/text/lists.ts";
import { remembered } from "../base/text/remember.ts";
import type { Expectations } from "../rules/expectations.ts";
import { CLAUSES } from "../rules/language/clauses.ts";
import type { Matcher, Matchers, UserRule } from "../rules/language/schema.ts";
import { type Agent, agentsNamed } from "../runtimes/agents.ts";

/** Users may call an agent by its file, but a timeline knows it only by the `name` in its front matter. */
export function withAgentNames(expectations: Expectations, agents: Agent[]): Expectations {
  const recorded = (written: string): string => recordedName(written, agents);
  const { exempt, userRules, behavior } = expectations;
  const { expectedAgent, delegationExpectations: delegation } = behavior;
  return {
    ...expectations,
    exempt: exempt.map((matcher) => inMatcher(matcher, agents)),
    userRules: userRules.map((rule) => (namesAgents(rule) ? inRule(rule, agents) : rule)),
    behavior: {
      ...behavior,
      ...(expectedAgent && { expectedAgent: recorded(expectedAgent) }),
      ...(delegation?.subagentType && {
        delegationExpectations: { ...delegation, subagentType: recorded(delegation.subagentType) },
      }),
    },
  };
}

export function matchersWithAgentNames(matchers: Matchers, agents: Agent[]): Matchers {
  return Array.isArray(matchers) ? matchers.map((each) => inMatcher(each, agents)) : inMatcher(matchers, agents);
}

/** Few rules do, and the rest need no copy for each scenario. */
const namesAgents = remembered((rule: UserRule): boolean => {
  const names = ({ agent, subagent, not }: Matcher): boolean => Boolean(agent ?? subagent) || listOf(not).some(names);
  return CLAUSES.some((clause) => listOf(rule[clause]).some(names));
});

function inRule(rule: UserRule, agents: Agent[]): UserRule {
  const clauses = CLAUSES.flatMap((clause) =>
    rule[clause] ? [[clause, matchersWithAgentNames(rule[clause], agents)]] : [],
  );
  return { ...rule, ...Object.fromEntries(clauses) };
}

function inMatcher(matcher: Matcher, agents: Agent[]): Matcher {
  const recorded = (names: string | string[]): string[] => listOf(names).map((name) => recordedName(name, agents));
  return {
    ...matcher,
    ...(matcher.agent && { agent: recorded(matcher.agent) }),
    ...(matcher.subagent && { subagent: recorded(matcher.subagent) }),
    ...(matcher.not && { not: matchersWithAgentNames(matcher.not, agents) }),
  };
}

function recordedName(written: string, agents: Agent[]): string {
  if (written.startsWith("!")) return `!${recordedName(written.slice(1).trim(), agents)}`;
  const [agent, rival] = written.includes("*") ? [] : agentsNamed(agents, written);
  return agent && !rival ? agent.name : written;
}
