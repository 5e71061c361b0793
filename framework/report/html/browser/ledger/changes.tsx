import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { groupBy } from "../../../../base/text/lists.ts";
import type { ChartedChange } from "../../ledger-data.ts";
import { Marked, matchesSearch, Pairs, Section, wordsOf } from "../parts.tsx";
import { hrefOf, type Route } from "../route.ts";
import { useSome } from "../some.tsx";
import { colourOf, FACETS, nameOf, OUT_OF_SCOPE } from "./chart.tsx";

/** What a change's row shows while it is closed. */
function headOf(change: ChartedChange): string[] {
  return [...FACETS.map((facet) => nameOf(change, facet)), change.extent, change.outOfScope ? OUT_OF_SCOPE : ""];
}

/** A search reads the values of a change, and not the labels that they stand under. */
export function isFound(change: ChartedChange, search: string | undefined): boolean {
  return !search || matchesSearch(search, [...headOf(change), ...change.details.map(([, value]) => value)]);
}

export function Changes({ mutations, route }: { mutations: ChartedChange[]; route: Route }): JSX.Element {
  const [shown, more] = useSome("changes", mutations, 100);
  const days = groupBy(shown, ({ time }) => (time === undefined ? undefined : new Date(time).setHours(0, 0, 0, 0)));
  return (
    <Section title="Changes" hint={mutations.length > 0 ? "Newest first. Open one for its hashes." : "There are none."}>
      {[...days].map(([day, changes]) => (
        <div key={day ?? "none"} class="card day">
          <h3>{day === undefined ? "No time recorded" : <DayLink start={new Date(day)} route={route} />}</h3>
          {changes.map((mutation) => (
            <Change key={mutation} mutation={mutation} words={wordsOf(route.q)} />
          ))}
        </div>
      ))}
      {more}
    </Section>
  );
}

function DayLink({ start, route }: { start: Date; route: Route }): JSX.Element {
  const end = new Date(new Date(start).setHours(23, 59, 59, 999));
  return (
    <a href={hrefOf({ ...route, from: start.toISOString(), to: end.toISOString() })} title="Zoom in on this day">
      {start.toLocaleDateString(undefined, { dateStyle: "full" })}
    </a>
  );
}

function Change({ mutation, words }: { mutation: ChartedChange; words: string[] }): JSX.Element {
  const [open, setOpen] = useState(false);
  const { time, file, extent, outOfScope, details } = mutation;
  // A closed row still shows the details without which the search would not have found it.
  const unseen = words.filter((word) => !matchesSearch(word, headOf(mutation)));
  const pairs = details.filter(([, value]) => open || unseen.some((word) => matchesSearch(word, [value])));
  const marked = (text: string): JSX.Element => <Marked text={text} phrases={words} />;
  return (
    <div class={outOfScope ? "call fail" : "call"}>
      <div class="call-head">
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          {time !== undefined && <time>{new Date(time).toLocaleTimeString(undefined, { timeStyle: "short" })}</time>}
          <code>{marked(file)}</code>
          {extent && <small>{marked(extent)}</small>}
          {outOfScope && <strong class="tag fail">{marked(OUT_OF_SCOPE)}</strong>}
        </button>
        <span class="tag">{marked(nameOf(mutation, "intent"))}</span>
        <span class={`tag ${colourOf(mutation.class)}`}>{marked(mutation.class)}</span>
      </div>
      {pairs.length > 0 && (
        <div class="call-body">
          <Pairs pairs={pairs} marked={words} />
        </div>
      )}
    </div>
  );
}
