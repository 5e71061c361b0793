import { listOf } from "../../base/text/lists.ts";
import { withRegexLimit } from "../../base/text/regex.ts";
import { oneLine } from "../../base/text/terminal.ts";
import { unseenAgentsOf } from "../blind-spots.ts";
import {
  type Assessment,
  type Evaluator,
  type Evidence,
  type Finding,
  UNDECIDED,
  undecided,
  violation,
} from "../evaluator.ts";
import { judgeExact, spoilt } from "../exact/judge-exact.ts";
import { flatten, matchersOf, matchesUser } from "./clauses.ts";
import { judgeCounts } from "./counts.ts";
import { at, describeBanned, describeEvent } from "./describe.ts";
import { eventsOf } from "./events.ts";
import { hitsIn, matchOf } from "./hits.ts";
import { judgeByGrader } from "./judged.ts";
import { judgePairs } from "./pairs.ts";
import { describeAmount, describeMatchers } from "./plain-matchers.ts";
import type { Matcher, Matchers, UserRule } from "./schema.ts";
import { inScope, reachOf, tasksWhen } from "./scopes.ts";
import type { TimelineEvent } from "./timeline-event.ts";
import { breakingUnseen } from "./unseen.ts";

/** A long timeline gets longer before its regular expressions count as slow. */
const MS_PER_EVENT = 1;
const LEAD_WIDTH = 160;

/** A rule of the user's own, as an evaluator whose time grows with the number of events and no faster. */
export function compileRule(rule: UserRule): Evaluator {
  const hasRegex = JSON.stringify(rule).includes('"regex":');
  return {
    rule: rule.id,
    mayBeBrokenBy: breakingUnseen(rule),
    evaluate(evidence: Evidence): Assessment {
      const events = eventsOf(evidence, evidence.timeline.root);
      const assess = (): Assessment => {
        const doubted = spoilt(rule.spoilers, evidence);
        if (doubted) return doubted;
        if (rule.exact) return judgeExact(rule.exact, evidence);
        if (rule.judge !== undefined) return judgeByGrader(rule, rule.judge, evidence);
        return rule.some ? judgeCounts(rule, rule.some, events, evidence) : judgeEachEvent(rule, events, evidence);
      };
      return asRuleHasIt(rule, hasRegex ? withRegexLimit(assess, events.length * MS_PER_EVENT) : assess());
    },
  };
}

/** A rule in code, under the name, severity and instruction that `use` gives it. */
export function withSettings(evaluator: Evaluator, rule: UserRule): Evaluator {
  return { ...evaluator, rule: rule.id, evaluate: (evidence) => asRuleHasIt(rule, evaluator.evaluate(evidence)) };
}

function asRuleHasIt(rule: UserRule, assessment: Assessment): Assessment {
  const { severity, instruction, source } = rule;
  const lead = leadOf(rule);
  const dressed = (found: Finding): Finding => {
    const own = instruction === undefined ? found : { ...found, instruction: { text: instruction, ...source } };
    if (found.type === UNDECIDED) return own;
    const rest = found.message.replace(/^[A-Z](?=[a-z ])/, (letter) => letter.toLowerCase());
    return { ...own, severity: severity ?? found.severity, message: lead ? `${lead}: ${rest}` : found.message };
  };
  return { ...assessment, violations: assessment.violations.map(dressed) };
}

/** What a violation's message starts with. */
export function leadOf({ instruction, source, description }: UserRule): string | undefined {
  const words = oneLine(instruction ?? description ?? "", LEAD_WIDTH).replace(/\.$/, "");
  if (instruction === undefined) return words || undefined;
  return source ? `"${words}" (${oneLine(source.file)}:${source.line})` : `"${words}"`;
}

/** `never` and `every`. An event is judged if its task is one that `when` selects; its other half may lie in any. */
function judgeEachEvent(rule: UserRule, events: TimelineEvent[], evidence: Evidence): Assessment {
  const { every = {}, never, precededBy, since, unlessOnly, followedBy, when } = rule;
  const { timeline } = evidence;
  const within = reachOf(rule);
  const parts = [
    never && judgeNever(rule, never, events, evidence),
    precededBy &&
      judgePairs({ every, other: precededBy, since, unlessOnly, direction: "before", timeline }, within, events),
    followedBy && judgePairs({ every, other: followedBy, direction: "after", timeline }, within, events),
  ].filter((part) => part !== undefined);
  const scopes = new Map(tasksWhen(when, evidence).map((scope) => [scope.task.number, scope]));
  const applies = (task: number): boolean => scopes.get(task)?.applies === true;
  return {
    occasions: never && !when ? occasionsOf(never, events, evidence) : undefined,
    violations: parts
      .flatMap((part) => part.violations)
      .flatMap((finding) => {
        const scope = scopes.get(finding.task ?? 0);
        return scope ? inScope(finding, scope, rule) : [];
      }),
    tasks: [...new Set(parts.flatMap((part) => part.tasks))].filter(applies),
    links: parts.flatMap((part) => part.links ?? []),
    underAnyReading: holdsUnderAnyReading(rule, parts, evidence),
  };
}

/** Unclear words decide where tasks start, and so what was undone, and what was asked or ordered. Many rules turn on neither. */
function holdsUnderAnyReading(rule: UserRule, parts: Assessment[], evidence: Evidence): boolean {
  const isRead = (matcher: Matcher): boolean => matchesUser(matcher) || (matcher.asks ?? matcher.undone) !== undefined;
  const { every, never, when } = rule;
  if ([every, never, when].flatMap(flatten).some(isRead)) return false;
  // Whether an unseen sub-agent worked in a task that `when` selects turns on where that task starts.
  if (when && unseenAgentsOf(evidence).length > 0) return false;
  if (parts.every(({ underAnyReading }) => underAnyReading)) return true;
  return !when && (!every || reachOf(rule) === "session") && !matchersOf(rule).some(isRead);
}

/** A task had the occasion to break a ban if something in it matches but for `not`. A `when` says so better. */
function occasionsOf(never: Matchers, events: TimelineEvent[], { timeline }: Evidence): Assessment["occasions"] {
  const broad = listOf(never).flatMap(({ not, ...rest }) => (not ? rest : []));
  if (broad.length === 0) return "unknown";
  const matching = events.filter((event) => matchOf(hitsIn(event, broad, timeline)) === true);
  return [...new Set(matching.map(({ within }) => within.task.number))];
}

function judgeNever(
  rule: UserRule,
  never: Matchers,
  events: TimelineEvent[],
  { tasks, timeline }: Evidence,
): Assessment {
  const violations = events.flatMap((event) => {
    const hits = hitsIn(event, never, timeline);
    const hit = hits.find(({ match }) => match === true) ?? hits[0];
    if (!hit) return [];
    const what = describeEvent(event, timeline.root, hit);
    const isPlain = leadOf(rule) !== undefined;
    const breaks = isPlain ? "breaks the rule" : `was ${describeMatchers(hit.matcher)}`;
    if (hit.match !== true) return at(event, undecided(`Cannot tell whether ${what} ${breaks}: ${hit.match}.`));
    const deed = event.action?.call.status === "ok" || hit.operation?.succeeded ? "called" : "tried";
    const found = event.words ? `found ${what}` : `the agent ${deed} ${what}${describeBanned(hit, event, timeline)}`;
    const message = isPlain ? `${found}.` : `Expected ${describeAmount("no", hit.matcher)}, but ${found}.`;
    return at(event, violation("forbidden-call", message));
  });
  return { violations, tasks: tasks.map(({ number }) => number), underAnyReading: violations.length === 0 };
}
