import type { JSX } from "preact";
import { percent } from "../../../../base/text/figures.ts";

/** How far down a chart a share is drawn. */
export function y(share: number): string {
  return `${(1 - share) * 100}%`;
}

export function ShareGrid(): JSX.Element {
  return (
    <>
      {[0, 0.5, 1].map((share) => (
        <g key={share} class="grid">
          <line x2="100%" y1={y(share)} y2={y(share)} />
          <text x="-8" y={y(share)}>
            {percent(share)}
          </text>
        </g>
      ))}
    </>
  );
}
