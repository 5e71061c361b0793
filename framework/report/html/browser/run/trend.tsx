import type { JSX } from "preact";
import { someOf } from "../../../../base/text/phrases.ts";
import type { TrendPoint } from "../../run-data.ts";
import { moment } from "../format.ts";
import { Section } from "../parts.tsx";
import { describeRate, ShareChart } from "./share-chart.tsx";

export function Trend({ points }: { points: TrendPoint[] }): JSX.Element {
  return (
    <Section title="Trend" hint="The pass rate of stored runs of the same scenarios on the same model.">
      <div class="card trend">
        <ShareChart
          label="Pass rates"
          points={points.map((point, index) => ({
            at: (index + 0.5) / points.length,
            share: point.share,
            text: describe(point),
          }))}
          changes={points.flatMap(({ changed }, index) => (changed.length > 0 ? { at: index / points.length } : []))}
        >
          <span>{moment(points[0]?.startedAt ?? 0)}</span>
          <span>this run</span>
        </ShareChart>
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

function describe({ startedAt, share, changed }: TrendPoint): string {
  return `${moment(startedAt)}: ${describeRate(share, "passed")}${changed.length > 0 ? `. Changed: ${someOf(changed)}` : ""}`;
}
