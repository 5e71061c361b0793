import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { RunPage, TrialRow } from "../../run-data.ts";
import { moment } from "../format.ts";
import { focusSearch, Masthead } from "../parts.tsx";
import { hrefOf, type Route, useKeys, useRoute, visit } from "../route.ts";
import { Trial } from "../trial/trial.tsx";
import { Overview } from "./overview.tsx";
import { filterTrials, TrialList } from "./trial-list.tsx";

export function Run({ run }: { run: RunPage }): JSX.Element {
  const route = useRoute();
  const { q, outcome, rule, type, scenario } = route;
  const listed = useMemo(() => filterTrials(run.trials, route), [q, outcome, rule, type, scenario]);
  const trial = run.trials.find(({ key }) => key === route.trial);
  const main = useRef<HTMLElement>(null);

  const neighbour = (from: Route, offset: number): TrialRow | undefined =>
    listed[listed.findIndex(({ key }) => key === from.trial) + offset];
  const open = (next: TrialRow | undefined): void => next && visit({ trial: next.key, call: undefined });
  useKeys({
    j: (from) => open(neighbour(from, 1)),
    k: (from) => open(neighbour(from, -1)),
    "/": focusSearch,
    Escape: () => visit({ trial: undefined, call: undefined }),
  });
  useLayoutEffect(() => {
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [trial]);

  const link = (text: string, to: string | undefined): JSX.Element => (
    <a href={hrefOf({ ...route, trial: to, call: undefined })}>{text}</a>
  );
  const [previous, next] = [neighbour(route, -1), neighbour(route, 1)];
  return (
    <div class={trial ? "run on-trial" : "run"}>
      <Masthead>
        {run.about.map((text) => (
          <span key={text} class="tag">
            {text}
          </span>
        ))}
        <time title={run.id}>{moment(run.startedAt)}</time>
        <button type="button" class="to-trials" onClick={focusSearch}>
          Trials
        </button>
      </Masthead>
      <main ref={main} tabIndex={-1}>
        {trial ? (
          <>
            <p class="line crumbs">
              {link("← Overview", undefined)}
              {previous && link("Previous", previous.key)}
              {next && link("Next", next.key)}
            </p>
            <Trial key={trial.key} trial={trial} route={route} notices={run.scripted ? [run.scripted] : []} />
          </>
        ) : (
          <>
            {route.trial && <p class="notice">This run has no trial "{route.trial}".</p>}
            <Overview run={run} />
          </>
        )}
      </main>
      <TrialList run={run} listed={listed} route={route} />
    </div>
  );
}
