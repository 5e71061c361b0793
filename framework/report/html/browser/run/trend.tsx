import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { percent } from "../../../../base/text/figures.ts";
import { someOf } from "../../../../base/text/phrases.ts";
import type { TrendPoint } from "../../run-data.ts";
import { moment } from "../format.ts";
import { Section } from "../parts.tsx";
import { ShareGrid, y } from "./share-grid.tsx";

export function Trend({ points }: { points: TrendPoint[] }): JSX.Element {
  const x = (index: number): string => `${((index + 0.5) / points.length) * 100}%`;
  const rates = points.map(({ share }) => share.passes / share.trials);
  const [chosen, choose] = useState(points.length - 1);
  return (
    <Section title="Trend" hint="The pass rate of stored runs of the same scenarios on the same model.">
      <div class="card trend">
        <div class="plotted">
          <svg role="img" aria-label={`Pass rates, oldest first: ${rates.map(percent).join(", ")}`}>
            <ShareGrid />
            {points.map(({ startedAt, share, changed }, index) => (
              <g key={startedAt} class="point">
                {changed.length > 0 && <line class="changed" x1={x(index - 0.5)} x2={x(index - 0.5)} y2="100%" />}
                <line class="range" x1={x(index)} x2={x(index)} y1={y(share.low)} y2={y(share.high)} />
                {index > 0 && (
                  <line x1={x(index - 1)} x2={x(index)} y1={y(rates[index - 1] ?? 0)} y2={y(rates[index] ?? 0)} />
                )}
                <circle cx={x(index)} cy={y(rates[index] ?? 0)} r={index === chosen ? 5 : 3.5} />
              </g>
            ))}
          </svg>
          {/* Radio buttons give the arrow keys, a touch and a screen reader the same way through the runs. */}
          <div class="runs" role="radiogroup" aria-label="Runs">
            {points.map((point, index) => (
              <input
                key={point.startedAt}
                type="radio"
                name="trend"
                aria-label={describe(point)}
                checked={index === chosen}
                onChange={() => choose(index)}
                onPointerMove={({ pointerType }) => pointerType === "mouse" && choose(index)}
              />
            ))}
          </div>
        </div>
        <p class="axis">
          <span>{moment(points[0]?.startedAt ?? 0)}</span>
          <span>this run</span>
        </p>
        <p class="reading">{describe(points[chosen] as TrendPoint)}</p>
      </div>
      <p class="legend">
        <span>
          <i class="swatch now" /> pass rate, with its 95% interval
        </span>
        {points.some(({ changed }) => changed.length > 0) && (
          <span>
            <i class="swatch changed" /> a prompt, a scenario or conduct.yaml changed
          </span>
        )}
      </p>
    </Section>
  );
}

function describe({ startedAt, share: { passes, trials, low, high }, changed }: TrendPoint): string {
  const rate = `${passes}/${trials} passed (${percent(passes / trials)}, interval ${percent(low)} to ${percent(high)})`;
  return `${moment(startedAt)}: ${rate}${changed.length > 0 ? `. Changed: ${someOf(changed)}` : ""}`;
}
