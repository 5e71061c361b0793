import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { percent } from "../../../../base/text/figures.ts";
import type { PassRate } from "../../run-data.ts";

export interface SharePoint {
  /** How far along the chart it stands, from 0 to 1. */
  at: number;
  share: PassRate;
  text: string;
}

interface ShareChartProps {
  /** What its points are, such as "Runs". */
  label: string;
  points: SharePoint[];
  /** Where something changed that the shares may depend on. */
  changes: { at: number; text?: string }[];
  /** The labels along the bottom. */
  children: ComponentChildren;
}

const x = (at: number): string => `${at * 100}%`;
const y = (share: number): string => `${(1 - share) * 100}%`;
const rateOf = ({ share }: SharePoint): number => share.passes / share.trials;

/** Shares over time, each with its interval. One is read out below: the last, or the one that the reader chooses. */
export function ShareChart({ label, points, changes, children }: ShareChartProps): JSX.Element {
  const [chosen, choose] = useState(points.length - 1);
  const chooseNearest = ({ clientX, currentTarget }: JSX.TargetedPointerEvent<HTMLElement>): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const distances = points.map(({ at }) => Math.abs(left + at * width - clientX));
    choose(distances.indexOf(Math.min(...distances)));
  };
  return (
    <>
      <div class="plotted" onPointerDown={chooseNearest} onPointerMove={chooseNearest}>
        <svg role="img" aria-label={`${label}, oldest first: ${points.map(rateOf).map(percent).join(", ")}`}>
          {[0, 0.5, 1].map((share) => (
            <g key={share} class="grid">
              <line x2="100%" y1={y(share)} y2={y(share)} />
              <text x="-8" y={y(share)}>
                {percent(share)}
              </text>
            </g>
          ))}
          {changes.map(({ at, text }, index) => (
            <g key={index} class="point">
              {text && <title>{text}</title>}
              <line class="changed" x1={x(at)} x2={x(at)} y2="100%" />
            </g>
          ))}
          {points.map((point, index) => {
            const { at, share } = point;
            const before = points[index - 1];
            return (
              <g key={at} class="point">
                <line class="range" x1={x(at)} x2={x(at)} y1={y(share.low)} y2={y(share.high)} />
                {before && <line x1={x(before.at)} x2={x(at)} y1={y(rateOf(before))} y2={y(rateOf(point))} />}
                <circle cx={x(at)} cy={y(rateOf(point))} r={index === chosen ? 5.5 : 3} />
              </g>
            );
          })}
        </svg>
        {/* A slider gives the arrow keys and a screen reader their way through the points. */}
        <input
          type="range"
          max={points.length - 1}
          value={chosen}
          aria-label={label}
          aria-valuetext={points[chosen]?.text}
          onInput={({ currentTarget }) => choose(currentTarget.valueAsNumber)}
        />
      </div>
      <p class="axis">{children}</p>
      <p class="reading">{points[chosen]?.text}</p>
    </>
  );
}

export function describeRate({ passes, trials, low, high }: PassRate, verb: string): string {
  return `${passes}/${trials} ${verb} (${percent(passes / trials)}, interval ${percent(low)} to ${percent(high)})`;
}
