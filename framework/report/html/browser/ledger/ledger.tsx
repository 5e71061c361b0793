import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { groupBy } from "../../../../base/text/lists.ts";
import { count } from "../../../../base/text/phrases.ts";
import type { ChartedChange, LedgerPage } from "../../ledger-data.ts";
import { moment } from "../format.ts";
import { Choice, Facts, focusSearch, Masthead, Notices, Search } from "../parts.tsx";
import { adjust, hrefOf, type Route, useKeys, useRoute } from "../route.ts";
import { Changes, isFound } from "./changes.tsx";
import { Chart, colourOf, FACETS, type Facet, nameOf } from "./chart.tsx";

export function Ledger({ ledger }: { ledger: LedgerPage }): JSX.Element {
  const route = useRoute();
  useKeys({ "/": focusSearch });
  const by = FACETS.find((facet) => facet === route.by) ?? "intent";
  const [from, to] = [Date.parse(route.from ?? ""), Date.parse(route.to ?? "")];
  const inTime = ({ time }: ChartedChange): boolean =>
    time === undefined ? !from && !to : !(time < from || time > to);
  const shown = ledger.mutations.filter(
    (mutation) =>
      inTime(mutation) &&
      FACETS.every((facet) => !route[facet] || mutation[facet] === route[facet]) &&
      (!route.scope || mutation.outOfScope) &&
      isFound(mutation, route.q),
  );
  const distinct = (facet: Facet): number => new Set(shown.map((mutation) => mutation[facet])).size;
  const classes = [...groupBy(shown, (mutation) => mutation.class)].sort(([a], [b]) => a.localeCompare(b));
  return (
    <div class="ledger">
      <Masthead>
        <code title={ledger.source}>{ledger.source}</code>
      </Masthead>
      <main>
        <section class="card verdict" aria-label="Summary">
          <h1 aria-live="polite">
            {count(shown.length, "change")} to {count(distinct("file"), "file")}
          </h1>
          <div class="bar" aria-hidden="true">
            {classes.map(([name, { length }]) => (
              <i key={name} class={colourOf(name)} style={{ flexGrow: length }} />
            ))}
          </div>
          <Facts
            facts={[
              ...classes.map(([name, { length }]): [string, number] => [name, length]),
              ["Out of scope", shown.filter(({ outOfScope }) => outOfScope).length || undefined],
            ]}
          />
        </section>
        <Notices notices={ledger.notices} />
        <Filters mutations={ledger.mutations} route={route} by={by} />
        {Boolean(from || to) && <Zoom route={route} from={from || 0} to={to || 0} />}
        <Chart mutations={shown} by={by} route={route} />
        <Changes mutations={shown} route={route} />
      </main>
    </div>
  );
}

function Filters({ mutations, route, by }: { mutations: ChartedChange[]; route: Route; by: Facet }): JSX.Element {
  const intents = new Map(mutations.map((mutation) => [mutation.intent, nameOf(mutation, "intent")]));
  return (
    <div class="filters">
      <div class="toggles">
        {FACETS.map((facet) => (
          <button key={facet} type="button" aria-pressed={facet === by} onClick={() => adjust({ by: facet })}>
            By {facet}
          </button>
        ))}
      </div>
      <Search label="Search" route={route} />
      <Choice
        label="Intent"
        name="intent"
        route={route}
        options={[...intents.keys()]}
        describe={(id) => intents.get(id) ?? id}
      />
      <Choice label="File" name="file" route={route} options={mutations.map(({ file }) => file)} />
      <Choice label="Class" name="class" route={route} options={mutations.map((mutation) => mutation.class)} />
      {mutations.some(({ outOfScope }) => outOfScope) && (
        <div class="toggles">
          <button
            type="button"
            aria-pressed={Boolean(route.scope)}
            onClick={() => adjust({ scope: route.scope ? undefined : "out" })}
          >
            Only out of scope
          </button>
        </div>
      )}
      {(route.q || route.scope || route.from || route.to || FACETS.some((facet) => route[facet])) && (
        <a href={hrefOf({ by: route.by })}>Clear filters</a>
      )}
    </div>
  );
}

/** The time that the page is zoomed in on, and the way back. It takes the focus, since the link that led here is gone. */
function Zoom({ route, from, to }: { route: Route; from: number; to: number }): JSX.Element {
  const back = useRef<HTMLAnchorElement>(null);
  useLayoutEffect(() => back.current?.focus(), [from, to]);
  const ends = [
    ...new Set([from ? moment(from, "medium") : "the first change", to ? moment(to, "medium") : "the last change"]),
  ];
  return (
    <p class="line notice zoom">
      <span>Zoomed in on {ends.join(" to ")}</span>
      <a ref={back} class="last" href={hrefOf({ ...route, from: undefined, to: undefined })}>
        Show all time
      </a>
    </p>
  );
}
