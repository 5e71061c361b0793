import { withRegexLimit } from "../../base/text/regex.ts";
import { type Assessment, type Evaluator, type Evidence, undecided, violation } from "../evaluator.ts";
import { judgeCounts } from "./counts.ts";
import { at, describeEvent, describeMatchers, nounFor } from "./describe.ts";
import { eventsOf, type TimelineEvent } from "./events.ts";
import { hitsIn } from "./hits.ts";
import { judgeByGrader } from "./judged.ts";
import { judgePairs } from "./pairs.ts";
import type { Matchers, UserRule } from "./schema.ts";
import { inScope, reachOf, tasksWhen } from "./scopes.ts";
import { breakingUnseen } from "./unseen.ts";

/** A long timeline gets longer before its regular expressions count as slow. */
const MS_PER_EVENT = 1;

/** A rule of the user's own, as an evaluator whose time grows with the number of events and no faster. */
export function compileRule(rule: UserRule): Evaluator {
  const hasRegex = JSON.stringify(rule).includes('"regex":');
  return {
    rule: rule.id,
    mayBeBrokenBy: breakingUnseen(rule),
    evaluate(evidence: Evidence): Assessment {
      const events = eventsOf(evidence, evidence.timeline.root);
      const assess = (): Assessment => {
        if (rule.judge !== undefined) return judgeByGrader(rule, rule.judge, evidence);
        return rule.some ? judgeCounts(rule, rule.some, events, evidence) : judgeEachEvent(rule, events, evidence);
      };
      const assessment = hasRegex ? withRegexLimit(assess, events.length * MS_PER_EVENT) : assess();
      if (rule.severity !== "warning") return assessment;
      return { ...assessment, violations: assessment.violations.map((found) => ({ ...found, severity: "warning" })) };
    },
  };
}

/** `never` and `every`. An event is judged if its task is one that `when` selects; its other half may lie in any. */
function judgeEachEvent(rule: UserRule, events: TimelineEvent[], evidence: Evidence): Assessment {
  const { every = {}, never, precededBy, since, followedBy, when } = rule;
  const { timeline } = evidence;
  const within = reachOf(rule);
  const parts = [
    never && judgeNever(never, events, evidence),
    precededBy && judgePairs({ every, other: precededBy, since, direction: "before", timeline }, within, events),
    followedBy && judgePairs({ every, other: followedBy, direction: "after", timeline }, within, events),
  ].filter((part) => part !== undefined);
  const scopes = new Map(tasksWhen(when, evidence).map((scope) => [scope.task.number, scope]));
  return {
    violations: parts
      .flatMap((part) => part.violations)
      .flatMap((finding) => {
        const scope = scopes.get(finding.task ?? 0);
        return scope ? inScope(finding, scope, rule) : [];
      }),
    tasks: [...new Set(parts.flatMap((part) => part.tasks))].filter((task) => scopes.get(task)?.applies === true),
    links: parts.flatMap((part) => part.links ?? []),
  };
}

function judgeNever(never: Matchers, events: TimelineEvent[], { tasks, timeline }: Evidence): Assessment {
  const wanted = describeMatchers(never);
  const violations = events.flatMap((event) => {
    const hits = hitsIn(event, never, timeline);
    const hit = hits.find(({ match }) => match === true) ?? hits[0];
    if (!hit) return [];
    const what = describeEvent(event, timeline.root, hit);
    if (hit.match !== true) return at(event, undecided(`Cannot tell whether ${what} matches ${wanted}: ${hit.match}.`));
    const found = event.words ? `found ${what}` : `the agent tried ${what}`;
    return at(event, violation("forbidden-call", `Expected no ${nounFor(never)} matching ${wanted}, but ${found}.`));
  });
  return { violations, tasks: tasks.map(({ number }) => number) };
}
