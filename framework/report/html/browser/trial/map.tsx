import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Standing } from "../../run-data.ts";
import type { TrialDetail } from "../../trial-data.ts";
import { Mark } from "../parts.tsx";
import { type Annotations, isContextLink, linkTo, toneOf } from "./findings.tsx";
import { layOut, linkPath, type MapLayout, middleOf, threadPath } from "./layout.ts";

/** A long trial's calls are drawn only within a few stretches of this many pixels from where the reader is. */
const STRETCH = 1500;

/** A trial at a glance: a lane for each agent, and a line from each read to the call that it cleared. */
export function TrialMap({ detail, notes }: { detail: TrialDetail; notes: Annotations }): JSX.Element {
  const layout = useMemo(() => layOut(detail), [detail]);
  const scroller = useRef<HTMLDivElement>(null);
  const chosen = Number(notes.route.call);
  const [stretch, setStretch] = useState(0);
  const near = [...layout.calls.values()].filter(({ x }) => Math.abs(x / STRETCH - stretch) < 2);

  useLayoutEffect(() => {
    const box = layout.calls.get(chosen || (detail.violations.find(({ fails }) => fails)?.call ?? 0));
    const view = scroller.current;
    if (box && view) view.scrollLeft = box.x + box.width + 180 - view.clientWidth;
  }, [layout, chosen]);

  return (
    <figure
      class="card map"
      ref={scroller}
      aria-label="The calls in order, in a lane for each agent. The conversation below has them all."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      onScroll={({ currentTarget }) => setStretch(Math.round(currentTarget.scrollLeft / STRETCH))}
    >
      <div class="lanes">
        {layout.lanes.map(({ name, startedBy, height }, lane) => (
          <div key={lane} style={{ height }} title={name}>
            <strong>{name}</strong>
            {startedBy && <small>from call {startedBy}</small>}
          </div>
        ))}
      </div>
      <div class="plot" style={{ minWidth: layout.width, height: layout.height }}>
        <Lines layout={layout} links={detail.links} chosen={chosen} />
        {layout.turns.map(({ turn, x }) => {
          const tone = toneOf(notes.atTurn.get(turn.number));
          return (
            <div key={turn.number} class="turn-mark" style={{ left: x }} title={turn.text}>
              Turn {turn.number} <Flag tone={tone} />
            </div>
          );
        })}
        {layout.dots.map((dot, index) => (
          <span
            key={index}
            class={dot.compaction ? "dot compaction" : "dot"}
            style={{ left: dot.x, top: middleOf(layout, dot) }}
            title={dot.compaction ? "The conversation was compacted" : dot.text}
          >
            <Flag tone={toneOf(notes.atPlace.get(dot.id))} />
          </span>
        ))}
        {near.map((box) => {
          const { number, tool, subject, status, failed } = box.call;
          const tone = toneOf(notes.atCall.get(number));
          return (
            <a
              key={number}
              class={`box ${tone ?? ""} status-${failed ? "failed" : status}`}
              style={{ left: box.x, top: middleOf(layout, box), width: box.width }}
              {...linkTo(notes.route, { call: number })}
              aria-current={number === chosen}
              // The conversation below has the same calls, and is the way through them by keyboard.
              tabIndex={-1}
              title={`${tool} ${subject}`}
            >
              <span>
                <small>{number}</small> {tool}
              </span>
              <code>{box.label}</code>
              <Flag tone={tone} />
            </a>
          );
        })}
      </div>
    </figure>
  );
}

function Flag({ tone }: { tone: Standing | undefined }): JSX.Element | null {
  return tone ? <Mark outcome={tone} label={tone === "undecided" ? undefined : "Violation"} /> : null;
}

function Lines({
  layout,
  links,
  chosen,
}: {
  layout: MapLayout;
  links: TrialDetail["links"];
  chosen: number;
}): JSX.Element {
  const tracks = new Map([...new Set(links.map(({ from }) => from))].map((from, track) => [from, track]));
  return (
    <svg width="100%" height={layout.height} aria-hidden="true">
      {["context", "other"].map((kind) => (
        <marker
          key={kind}
          id={`arrow-${kind}`}
          class={kind}
          viewBox="0 0 8 8"
          refX="7"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
        >
          <path d="M0 0l8 4-8 4z" />
        </marker>
      ))}
      {layout.lanes.map(({ top }) => (
        <line key={top} x2="100%" y1={top + 0.5} y2={top + 0.5} />
      ))}
      {layout.threads.map((thread, index) => (
        <path key={index} class={thread.parent ? "thread started" : "thread"} d={threadPath(layout, thread)} />
      ))}
      {links.map(({ from, to, rule }) => {
        const [source, target] = [layout.calls.get(from), layout.calls.get(to)];
        const kind = isContextLink({ rule }) ? "context" : "other";
        return (
          source &&
          target && (
            <path
              key={`${rule} ${from} ${to}`}
              class={`link ${kind} ${from === chosen || to === chosen ? "chosen" : ""}`}
              data-link={`${from}-${to}`}
              d={linkPath(layout, source, target, tracks.get(from) ?? 0)}
              marker-end={`url(#arrow-${kind})`}
            />
          )
        );
      })}
    </svg>
  );
}

export function MapLegend({ links }: Pick<TrialDetail, "links">): JSX.Element {
  const others = new Set(links.filter((link) => !isContextLink(link)).map(({ rule }) => rule));
  return (
    <p class="legend">
      {links.some(isContextLink) && (
        <span>
          <i class="swatch context" /> from a context read to a call that it cleared
        </span>
      )}
      {others.size > 0 && (
        <span>
          <i class="swatch other" /> from a call to one that it cleared, for {[...others].join(", ")}
        </span>
      )}
      <span>
        <i class="dot" /> the agent speaks
      </span>
      <span>A dashed call did not succeed</span>
      <span>Stacked calls were chosen together</span>
    </p>
  );
}
