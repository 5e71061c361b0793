// What narrows the list of trials, and the words that say how it is narrowed.
import type { JSX } from "preact";
import { count } from "../../../../base/text/phrases.ts";
import type { RunPage, Standing, TrialRow } from "../../run-data.ts";
import { Choice, Mark, matchesSearch, OUTCOMES, Search } from "../parts.tsx";
import { adjust, hrefOf, type Route } from "../route.ts";

export const FILTERS = ["q", "outcome", "rule", "type", "scenario", "group"] as const;

export function passesFilters(trial: TrialRow, { q, outcome, rule, type, scenario, group }: Route): boolean {
  return (
    (!outcome || trial.outcome === outcome || (outcome === "undecided" && trial.undecided.length > 0)) &&
    (!scenario || trial.scenario === scenario) &&
    (!group || trial.groups.includes(group)) &&
    (!rule || trial.rules.includes(rule)) &&
    (!type || trial.taskTypes.includes(type)) &&
    matchesSearch(q, [trial.scenario, trial.name, trial.file, trial.reason, trial.searched])
  );
}

export function isFiltered(route: Route): boolean {
  return FILTERS.some((name) => route[name]);
}

export function Filters({ run, route }: { run: RunPage; route: Route }): JSX.Element {
  const standings = (Object.keys(OUTCOMES) as Standing[]).filter((standing) => run.counts[standing] > 0);
  return (
    <div class="filters">
      <Search label="Search" route={route} />
      <div class="toggles">
        {standings.map((standing) => (
          <button
            key={standing}
            type="button"
            aria-pressed={route.outcome === standing}
            onClick={() => adjust({ outcome: route.outcome === standing ? undefined : standing })}
          >
            <span aria-hidden="true">
              <Mark outcome={standing} />
            </span>{" "}
            {OUTCOMES[standing].label} <b>{run.counts[standing]}</b>
          </button>
        ))}
      </div>
      <Choice label="Rule" name="rule" route={route} options={run.trials.flatMap(({ rules }) => rules)} />
      <Choice label="Task type" name="type" route={route} options={run.trials.flatMap(({ taskTypes }) => taskTypes)} />
    </div>
  );
}

/** "2 of 5 trials", and each filter that makes it so. */
export function Listed(props: { run: RunPage; listed: number; route: Route; live?: boolean }): JSX.Element {
  const { run, listed, route, live } = props;
  const words: Route = {
    ...route,
    q: `"${route.q}"`,
    outcome: OUTCOMES[route.outcome as Standing]?.label ?? route.outcome,
    type: `${route.type} tasks`,
  };
  const cleared = Object.fromEntries(FILTERS.map((name) => [name, undefined]));
  return (
    <p class="line quiet listed">
      <span role={live ? "status" : undefined}>
        {!live && "The list shows "}
        {listed < run.trials.length && `${listed} of `}
        {count(run.trials.length, run.noun)}
      </span>
      {FILTERS.filter((name) => route[name]).map((name) => (
        <a key={name} class="tag now" href={hrefOf({ ...route, [name]: undefined })} title="Remove this filter">
          {words[name]} ×
        </a>
      ))}
      {live && isFiltered(route) && (
        <a class="last" href={hrefOf({ ...route, ...cleared })}>
          Clear filters
        </a>
      )}
    </p>
  );
}
