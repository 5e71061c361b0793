import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { groupBy } from "../../../../base/text/lists.ts";
import type { Outcome } from "../../../../rules/judge.ts";
import type { RunPage, TrialRow } from "../../run-data.ts";
import { day } from "../format.ts";
import { Mark, OUTCOMES } from "../parts.tsx";
import { hrefOf, NO_PLACE, type Route } from "../route.ts";
import { useSome } from "../some.tsx";
import { Filters, Listed, passesFilters } from "./filters.tsx";

const GRAVEST_FIRST: Outcome[] = ["fail", "error", "pass", "skip"];

function gravest(trials: TrialRow[]): TrialRow {
  const rank = ({ outcome }: TrialRow): number => GRAVEST_FIRST.indexOf(outcome);
  return trials.reduce((worst, trial) => (rank(trial) < rank(worst) ? trial : worst));
}

/** The trials that pass the filters, by scenario: in a gate's order, else those with most failures first, and then the newest. */
export function filterTrials(trials: TrialRow[], route: Route): TrialRow[] {
  const matching = trials.filter((trial) => passesFilters(trial, route));
  const failures = (group: TrialRow[]): number => group.filter((trial) => trial.outcome === "fail").length;
  const scenarios = [...groupBy(matching, (trial) => trial.scenario).values()].sort(
    (a, b) => failures(b) - failures(a) || (b[0]?.startedAt ?? 0) - (a[0]?.startedAt ?? 0),
  );
  const byOutcome = groupBy(scenarios, (group) => gravest(group).outcome);
  return GRAVEST_FIRST.flatMap((each) => byOutcome.get(each)?.flat() ?? []).sort(
    (a, b) => (a.gated?.rank ?? 0) - (b.gated?.rank ?? 0),
  );
}

export function TrialList({ run, listed, route }: { run: RunPage; listed: TrialRow[]; route: Route }): JSX.Element {
  const groups = useMemo(() => [...groupBy(listed, ({ scenario }) => scenario).values()], [listed]);
  const [shown, more] = useSome("trials", groups, 200);
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => {
    list.current?.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
  }, [route.trial]);

  return (
    <nav class="trials" aria-label={run.noun === "trial" ? "Trials" : "Transcripts"}>
      <Filters run={run} route={route} />
      <Listed run={run} listed={listed.length} route={route} live />
      <ul ref={list}>
        {shown.map((trials) => (
          <Scenario key={trials[0]?.scenario} trials={trials} route={route} />
        ))}
        {more && <li>{more}</li>}
      </ul>
      <p class="keys quiet">
        <kbd>j</kbd> <kbd>k</kbd> next, previous <kbd>Esc</kbd> overview
      </p>
    </nav>
  );
}

function Scenario({ trials, route }: { trials: TrialRow[]; route: Route }): JSX.Element {
  const lead = gravest(trials);
  const hrefTo = ({ key }: TrialRow): string => hrefOf({ ...route, ...NO_PLACE, trial: key });
  return (
    <li aria-current={trials.some(({ key }) => key === route.trial)}>
      <a class="scenario" href={hrefTo(lead)} title={lead.file}>
        <Mark outcome={lead.outcome} />
        <strong>{lead.scenario}</strong>
        {trials.some(({ undecided }) => undecided.length > 0) && <Mark outcome="undecided" />}
        {lead.name !== lead.scenario && (
          <small>
            {lead.startedAt && `${day(lead.startedAt)} · `}
            {lead.name}
          </small>
        )}
      </a>
      {trials.length > 1 && (
        <div class="squares">
          {trials.map((trial) => (
            <a
              key={trial.key}
              class={trial.outcome}
              href={hrefTo(trial)}
              // A thousand tab stops would trap the keyboard; j and k go through these.
              tabIndex={-1}
              aria-current={trial.key === route.trial}
              title={`Trial ${trial.attempt}: ${OUTCOMES[trial.outcome].label}`}
            >
              Trial {trial.attempt}: {OUTCOMES[trial.outcome].label}
            </a>
          ))}
        </div>
      )}
    </li>
  );
}
