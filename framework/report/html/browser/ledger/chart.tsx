import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { groupBy } from "../../../../base/text/lists.ts";
import { count } from "../../../../base/text/phrases.ts";
import type { ChartedChange } from "../../ledger-data.ts";
import { moment } from "../format.ts";
import { Section } from "../parts.tsx";
import { hrefOf, type Route } from "../route.ts";
import { useSome } from "../some.tsx";

export const FACETS = ["intent", "file", "class"] as const;
export type Facet = (typeof FACETS)[number];

export const OUT_OF_SCOPE = "out of scope";

/** The time axis is cut into slots of at least this many pixels, which a finger can hit. */
const SLOT_WIDTH = 24;

export function colourOf(mutationClass: string): string {
  return mutationClass === "AST_REFACTOR" ? "refactor" : mutationClass === "INTENT_EVOLUTION" ? "evolution" : "skip";
}

/** A change's intent, file or class, as people read it. */
export function nameOf(change: ChartedChange, facet: Facet): string {
  return facet === "intent" && change.intentName ? `${change.intent} ${change.intentName}` : change[facet];
}

type Timed = ChartedChange & { time: number };

function isTimed(change: ChartedChange): change is Timed {
  return change.time !== undefined;
}

/** How many slots an element has room for. */
function useSlots(axis: RefObject<HTMLElement>): number {
  const [slots, setSlots] = useState(1);
  const measure = (): void => setSlots(Math.max(1, Math.floor((axis.current?.clientWidth ?? 0) / SLOT_WIDTH)));
  useLayoutEffect(() => {
    measure();
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  });
  return slots;
}

/** A lane for each intent, file or class, with a bar where it changed. `mutations` come newest first. */
export function Chart(props: { mutations: ChartedChange[]; by: Facet; route: Route }): JSX.Element | null {
  const { mutations, by, route } = props;
  const axis = useRef<HTMLParagraphElement>(null);
  const slots = useSlots(axis);
  const timed = mutations.filter(isTimed);
  const [start, end] = [timed.at(-1)?.time ?? 0, timed[0]?.time ?? 0];
  const slotOf = ({ time }: Timed): number =>
    Math.round((end > start ? (time - start) / (end - start) : 0.5) * (slots - 1));
  const [shown, more] = useSome("lanes", [...groupBy(mutations, (mutation) => mutation[by])], 20);
  const lanes = shown.map(([name, changes]) => ({
    name,
    changes,
    bars: [...groupBy(changes.filter(isTimed), slotOf)],
  }));
  const busiest = lanes.flatMap(({ bars }) => bars).reduce((most, [, { length }]) => Math.max(most, length), 1);
  if (mutations.length === 0) return null;
  return (
    <Section title="Mutation timeline" hint="A taller bar is more changes. Choose one to zoom in on its time.">
      <div class="card chart">
        {lanes.map(({ name, changes, bars }) => (
          <div key={name} class="lane">
            <p class="line">
              <a href={hrefOf({ ...route, [by]: name })}>{nameOf(changes[0] as ChartedChange, by)}</a>{" "}
              <small>{describeTotal(changes)}</small>
            </p>
            <div class="slots" style={{ gridTemplateColumns: `repeat(${slots}, 1fr)` }}>
              {bars.map(([slot, some], index) => (
                <Bar key={slot} slot={slot} changes={some} busiest={busiest} route={route} newest={index === 0} />
              ))}
            </div>
          </div>
        ))}
        <div class="lane">
          <span />
          <p class="axis" ref={axis}>
            {timed.length > 0
              ? [start, end].map((time, index) => <span key={index}>{moment(time)}</span>)
              : "No change has a time."}
          </p>
        </div>
      </div>
      <p class="legend">
        {[...new Set(timed.map((mutation) => mutation.class))].sort().map((name) => (
          <span key={name}>
            <i class={`swatch ${colourOf(name)}`} /> {name}
          </span>
        ))}
        {timed.some(({ outOfScope }) => outOfScope) && (
          <span>
            <i class="swatch stray" /> {OUT_OF_SCOPE}
          </span>
        )}
      </p>
      {more}
    </Section>
  );
}

/** "12 (2 out of scope, 1 with no time)". */
function describeTotal(changes: ChartedChange[]): string {
  const strays = changes.filter(({ outOfScope }) => outOfScope).length;
  const untimed = changes.length - changes.filter(isTimed).length;
  const parts = [strays > 0 && `${strays} ${OUT_OF_SCOPE}`, untimed > 0 && `${untimed} with no time`].filter(Boolean);
  return `${changes.length}${parts.length > 0 ? ` (${parts.join(", ")})` : ""}`;
}

/** The time that some changes span. They come newest first. */
function rangeOf(changes: ChartedChange[]): { from: string; to: string } {
  const timeOf = (change: ChartedChange | undefined): string => new Date(change?.time ?? 0).toISOString();
  return { from: timeOf(changes.at(-1)), to: timeOf(changes[0]) };
}

function moveAlong({ key, currentTarget: bar }: JSX.TargetedKeyboardEvent<HTMLElement>): void {
  const next = key === "ArrowLeft" ? bar.nextElementSibling : key === "ArrowRight" ? bar.previousElementSibling : null;
  (next as HTMLElement | null)?.focus();
}

function Bar({
  slot,
  changes,
  busiest,
  route,
  newest,
}: {
  newest: boolean;
  slot: number;
  changes: Timed[];
  busiest: number;
  route: Route;
}): JSX.Element {
  const { from, to } = rangeOf(changes);
  const height = 20 + (80 * changes.length) / busiest;
  const colours = groupBy(changes.map((each) => (each.outOfScope ? "stray" : colourOf(each.class))).sort(), String);
  return (
    <a
      href={hrefOf({ ...route, from, to })}
      // A lane is one tab stop, and the arrow keys move along it.
      tabIndex={newest ? 0 : -1}
      onKeyDown={moveAlong}
      style={{ gridColumn: slot + 1 }}
      title={`${count(changes.length, "change")} from ${moment(from)}`}
    >
      {[...colours].map(([colour, { length }]) => (
        <i key={colour} class={colour} style={{ height: `${(height * length) / changes.length}%` }} />
      ))}
    </a>
  );
}
