import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { RunPage, TrialRow } from "../../run-data.ts";
import { moment } from "../format.ts";
import { focusSearch, Masthead } from "../parts.tsx";
import { hrefOf, NO_PLACE, type Route, useKeys, useRoute, visit } from "../route.ts";
import { Trial } from "../trial/trial.tsx";
import { FILTERS, isFiltered, Listed } from "./filters.tsx";
import { Overview } from "./overview.tsx";
import { useReadingPlace } from "./reading-place.ts";
import { filterTrials, TrialList } from "./trial-list.tsx";

export function Run({ run }: { run: RunPage }): JSX.Element {
  const route = useRoute();
  const listed = useMemo(
    () => filterTrials(run.trials, route),
    FILTERS.map((name) => route[name]),
  );
  const trial = run.trials.find(({ key }) => key === route.trial);
  const main = useRef<HTMLElement>(null);

  const neighbour = (from: Route, offset: number): TrialRow | undefined =>
    listed[listed.findIndex(({ key }) => key === from.trial) + offset];
  const open = (next: TrialRow | undefined): void => next && visit({ ...NO_PLACE, trial: next.key });
  useKeys({
    j: (from) => open(neighbour(from, 1)),
    k: (from) => open(neighbour(from, -1)),
    "/": focusSearch,
    Escape: () => visit({ ...NO_PLACE, trial: undefined }),
  });
  useReadingPlace(main, trial?.key);

  const link = (text: string, to: string | undefined): JSX.Element => (
    <a href={hrefOf({ ...route, ...NO_PLACE, trial: to })}>{text}</a>
  );
  const [previous, next] = [neighbour(route, -1), neighbour(route, 1)];
  return (
    <div class={trial ? "run on-trial" : "run"}>
      <Masthead>
        {run.about.map((text) => (
          <span key={text} class="tag" title={text}>
            {text}
          </span>
        ))}
        <time title={run.id}>{moment(run.startedAt)}</time>
        <button type="button" class="to-trials" onClick={focusSearch}>
          {run.noun === "trial" ? "Trials" : "Transcripts"}
        </button>
      </Masthead>
      <main ref={main} tabIndex={-1}>
        {isFiltered(route) && (
          <div class="card filtered">
            <Listed run={run} listed={listed.length} route={route} />
          </div>
        )}
        {trial ? (
          <>
            <p class="line crumbs">
              {link("← Overview", undefined)}
              {previous && link("Previous", previous.key)}
              {next && link("Next", next.key)}
            </p>
            <Trial
              key={trial.key}
              trial={trial}
              noun={run.noun}
              route={route}
              notices={run.scripted ? [run.scripted] : []}
            />
          </>
        ) : (
          <>
            {route.trial && (
              <p class="notice">
                This run has no {run.noun} "{route.trial}".
              </p>
            )}
            <Overview run={run} route={route} />
          </>
        )}
      </main>
      <TrialList run={run} listed={listed} route={route} />
    </div>
  );
}
