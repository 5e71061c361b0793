// Rules with `some`.
import { groupBy } from "../../base/text/lists.ts";
import type { Task } from "../../record/outline.ts";
import { type Assessment, type Evidence, type Finding, undecided, violation } from "../evaluator.ts";
import { all, any, type Match } from "../matching/match.ts";
import { at, describeEvent } from "./describe.ts";
import { type Hit, hitsIn, matchOf, takingPlace } from "./hits.ts";
import { NearMisses } from "./near-misses.ts";
import { describeAmount, describeMatchers } from "./plain-matchers.ts";
import type { Matchers, UserRule } from "./schema.ts";
import { inScope, reachOf, scopesOf, tasksIn } from "./scopes.ts";
import type { TimelineEvent } from "./timeline-event.ts";

/** One thing to count. A call that was only tried counts towards `atMost`, but not towards `atLeast`. */
interface Unit {
  event: TimelineEvent;
  hit?: Hit;
  tried: Match;
  done: Match;
}

export function judgeCounts(rule: UserRule, some: Matchers, events: TimelineEvent[], evidence: Evidence): Assessment {
  const { timeline } = evidence;
  const { atMost = Number.POSITIVE_INFINITY, atLeast = rule.atMost === undefined ? 1 : 0 } = rule;
  const within = reachOf(rule);
  const misses = new NearMisses(some, events, timeline);
  const describe = ({ event, hit }: Unit): string => describeEvent(event, timeline.root, hit);
  const inDoubt = (what: string, unit: Unit, reason: Match): Finding =>
    at(
      unit.event,
      undecided(`Cannot tell whether the ${within} had ${what}, because of ${describe(unit)}: ${reason}.`),
    );

  const tooFew = (units: Unit[], task: Task | undefined): Finding | undefined => {
    const sure = units.filter(({ done }) => done === true).length;
    if (sure >= atLeast) return undefined;
    const open = units.filter(({ done }) => typeof done === "string");
    const what = atLeast === 1 ? describeMatchers(some) : `at least ${describeAmount(atLeast, some)}`;
    if (open[0] && sure + open.length >= atLeast) return inDoubt(what, open[0], open[0].done);
    const instead = sure > 0 ? `it has ${sure}` : (misses.find({ task })?.words ?? "it has none");
    const message = `Expected ${what} in the ${within}, but ${instead}.`;
    return violation("too-few", message, task, { lacks: "any call", within, matching: some });
  };
  const tooMany = (units: Unit[]): Finding | undefined => {
    const sure = units.filter(({ tried }) => tried === true);
    const what = atMost === 0 ? describeAmount("no", some) : `at most ${describeAmount(atMost, some)}`;
    const extra = sure[atMost];
    if (extra) {
      const instead = `it has ${sure.length}, and ${describe(extra)} was one too many`;
      return at(extra.event, violation("too-many", `Expected ${what} in the ${within}, but ${instead}.`));
    }
    const open = units.find(({ tried }) => typeof tried === "string");
    if (open && units.filter(({ tried }) => tried).length > atMost) return inDoubt(what, open, open.tried);
    const repeated = rule.atMost !== undefined && units.find(mayRepeat);
    return repeated ? inDoubt(what, repeated, "the record does not show how often its loop ran") : undefined;
  };

  const units = events.flatMap((event) => unitsOf(event, hitsIn(event, some, timeline)));
  const byScope = groupBy(units, ({ event }) => (within === "task" ? event.within.task : undefined));
  const scopes = scopesOf(rule, evidence);
  const violations = scopes.flatMap((scope) => {
    const own = byScope.get(scope.task) ?? [];
    return [tooFew(own, scope.task), tooMany(own)].flatMap((finding) => (finding ? inScope(finding, scope, rule) : []));
  });
  return { violations, tasks: tasksIn(scopes, evidence) };
}

/** A call counts once, but under `command` each of its simple commands does. */
function unitsOf(event: TimelineEvent, hits: Hit[]): Unit[] {
  const byCommand = hits.filter(({ matcher }) => matcher.command);
  const commands = [...groupBy(byCommand, ({ operation }) => operation?.command).values()];
  const units = commands.map((group, index) => {
    // The call was one attempt. A further command in it is another only if it ran.
    const ran =
      index === 0 || (group[0]?.operation?.ran ?? "the record does not show whether each of its commands ran");
    return { event, hit: group[0], tried: all([matchOf(group), ran]), done: matchOf(takingPlace(group)) };
  });
  const [first = { event, hit: hits[0], tried: false, done: false }, ...rest] = units;
  const ofCall = hits.filter(({ matcher }) => !matcher.command);
  if (hits.length === 0) return [];
  const [tried, done] = [any([first.tried, matchOf(ofCall)]), any([first.done, matchOf(takingPlace(ofCall))])];
  return [{ ...first, tried, done }, ...rest];
}

function mayRepeat({ event, hit }: Unit): boolean {
  return Boolean(event.action?.line?.loops && hit?.matcher.command && hit.operation?.command?.conditional);
}
