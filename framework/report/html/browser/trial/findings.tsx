import type { JSX } from "preact";
import { groupBy } from "../../../../base/text/lists.ts";
import type { Violation } from "../../../../rules/judge.ts";
import type { Standing } from "../../run-data.ts";
import type { FindingView, Place, TrialDetail } from "../../trial-data.ts";
import { Mark } from "../parts.tsx";
import { AT_ERROR, reveal } from "../reveal.ts";
import { hrefOf, type Route } from "../route.ts";

/** The address holds a quote, so only the start of a long one is marked. */
const MAX_MARKED = 300;

/** A trial's violations and links by where they belong, and the reader's place in it. */
export interface Annotations {
  route: Route;
  lanes: string[];
  atCall: Map<number | undefined, Violation[]>;
  /** Those that belong to a turn, and to no call of it. */
  atTurn: Map<number | undefined, Violation[]>;
  /** The same, by the id of their step or other place. */
  atPlace: Map<string | undefined, FindingView[]>;
  /** The rules for which the guard refused each call. */
  stoppedBy: Map<number, { rule: string }[]>;
  linksTo: Map<number, TrialDetail["links"]>;
}

export function annotate({ violations, links, lanes, rules }: TrialDetail, route: Route): Annotations {
  const atCall = groupBy(violations, ({ call }) => call);
  const atTurn = groupBy(atCall.get(undefined) ?? [], ({ turn }) => turn);
  const atPlace = groupBy(violations, ({ place }) => place?.at);
  const stops = rules.flatMap(({ rule, stopped }) => stopped.map((call) => ({ rule, call })));
  const stoppedBy = groupBy(stops, ({ call }) => call);
  return { route, lanes, atCall, atTurn, atPlace, stoppedBy, linksTo: groupBy(links, ({ to }) => to) };
}

/** Links are drawn for context above all, so other rules' stand back and say which rule they are of. */
export function isContextLink({ rule }: { rule: string }): boolean {
  return rule === "context-loading";
}

/** The id of the turn, step or call that an address names. */
export function chosenIn({ call, at }: Route): string | undefined {
  return call ? `call-${call}` : at;
}

/** The words to mark in the part of the conversation with this id. */
export function quotedIn(id: string, route: Route): string[] {
  return route.quote && chosenIn(route) === id ? [route.quote] : [];
}

/** A link's properties. A link to the place that is already chosen changes no address, yet must still lead there. */
export function linkTo(
  route: Route,
  { call, at }: Omit<Place, "label">,
  quote?: string,
): { href: string; onClick: () => void } {
  const next = { ...route, call: call?.toString(), at, quote: quote?.slice(0, MAX_MARKED) };
  const id = chosenIn(next) ?? "";
  return { href: hrefOf(next), onClick: () => chosenIn(route) === id && reveal(id, at) };
}

/** The colour of the gravest of some violations. */
export function toneOf(violations: Violation[] = []): Standing | undefined {
  if (violations.length === 0) return undefined;
  if (violations.some(({ fails }) => fails)) return "fail";
  if (violations.every(({ expected }) => expected)) return "skip";
  return violations.every(({ type }) => type === "undecided") ? "undecided" : "error";
}

/** Whether the list is filtered by this finding's rule. */
export function isOfChosenRule(found: FindingView, { rule = "", group = "" }: Route): boolean {
  return found.type === "undecided"
    ? rule === `undecided ${found.rule}` || group.startsWith(`${found.rule} undecided`)
    : rule === `broke ${found.rule}` || group.startsWith(`${found.rule} broken`);
}

/** Where a transcript then opens: at its first violation of that rule, its first doubt, or the first call that was stopped. */
export function firstOfChosenRule({ violations, rules }: TrialDetail, route: Route): Omit<Place, "label"> | undefined {
  const [call] = rules.find(({ rule }) => route.rule === `stopped ${rule}`)?.stopped ?? [];
  if (call) return { call };
  const places = violations.flatMap((found) => (found.place && isOfChosenRule(found, route) ? found.place : []));
  // Findings are listed as they were found. The conversation has them in order.
  const byId = new Map(places.map((place) => [place.call ? `call-${place.call}` : place.at, place]));
  return byId.get([...document.querySelectorAll(".turn [id]")].find(({ id }) => byId.has(id))?.id);
}

/** The findings that stand at a call or a step, those of the chosen rule first. */
export function Findings({ found = [], route }: { found?: FindingView[]; route: Route }): JSX.Element {
  const weight = (each: FindingView): number => Number(isOfChosenRule(each, route));
  return (
    <>
      {found
        .toSorted((a, b) => weight(b) - weight(a))
        .map((violation, index) => (
          <Finding key={index} violation={violation} route={route} inPlace />
        ))}
    </>
  );
}

/** It links to its cause and, unless it stands `inPlace`, to its own place in the conversation. */
export function Finding(props: { violation: FindingView; route: Route; inPlace?: boolean }): JSX.Element {
  const { violation, route, inPlace } = props;
  const { rule, type, message, fails, expected, place, quotes, severity, call, cause } = violation;
  const tone = toneOf([violation]) ?? "fail";
  const weight = fails ? "violation" : expected ? "expected by the scenario" : severity;
  return (
    <div class={`finding ${tone}`}>
      <Mark outcome={tone} label={tone === "undecided" ? undefined : weight} />
      <div>
        <p class="line">
          <strong>{rule}</strong>
          <code>{type}</code>
          {!fails && tone !== "undecided" && <span class="tag">{weight}</span>}
          {!inPlace && place && <a {...linkTo(route, place, quotes?.[0]?.text)}>Go to {place.label}</a>}
          {cause !== undefined && cause !== call && (
            <a {...linkTo(route, { call: cause, at: AT_ERROR })}>Its cause: call {cause}</a>
          )}
        </p>
        <p>{message}</p>
      </div>
    </div>
  );
}
