import type { JSX } from "preact";
import { fraction } from "../../../../base/text/figures.ts";
import type { ComparedSide, ComparisonTable } from "../../run-data.ts";
import { Section, Table } from "../parts.tsx";
import type { Route } from "../route.ts";
import { Interval, linkTo, Text } from "./tables.tsx";

/** Each side's pass rate as a bar that leads to its trials, and the difference from the first side. */
export function Comparison({ table: { hint, rows }, route }: { table: ComparisonTable; route: Route }): JSX.Element {
  const sides = rows[0]?.sides ?? [];
  return (
    <Section title="Pass rates" hint="Choose a bar to list that side's trials.">
      <p class="legend sides">
        {sides.map(({ letter, label }, index) => (
          <span key={letter}>
            <i class={`swatch ${kindOf(index)}`} /> <strong>{letter}</strong> {label}
          </span>
        ))}
      </p>
      <Table heads={["Scenario", "Pass rate, 0 to 100%", "Difference, -100 to +100"]} rows={rows}>
        {(row) => (
          <tr class="compared">
            <th scope="row">{row.label}</th>
            <td>
              {row.sides.map((side, index) => (
                <Rate key={side.letter} side={side} kind={kindOf(index)} of={row.label} route={route} />
              ))}
            </td>
            <td>
              {row.sides.some(({ difference }) => difference) && (
                <small class="label">Difference from A, in points</small>
              )}
              {row.sides.map((side) => (
                <Difference key={side.letter} side={side} />
              ))}
            </td>
          </tr>
        )}
      </Table>
      <p class="legend">{hint} A side's own bar is its 95% Wilson interval.</p>
    </Section>
  );
}

function kindOf(side: number): string {
  return `side-${side + 1}`;
}

function Rate(props: { side: ComparedSide; kind: string; of: string; route: Route }): JSX.Element {
  const { letter, filter, share } = props.side;
  const figures = share ? fraction(share) : "no verdict";
  const { href, onClick } = linkTo(filter, props.route);
  return (
    <a class={`rate ${props.kind}`} href={href} onClick={onClick} aria-label={`${props.of} on ${letter}: ${figures}`}>
      <span class="figures">
        <b>{letter}</b> {figures}
      </span>
      <div class="scale">{share && <Interval {...share} at={share.passes / share.trials} kind={props.kind} />}</div>
    </a>
  );
}

function Difference({ side: { letter, difference } }: { side: ComparedSide }): JSX.Element | null {
  if (!difference) return null;
  const { estimate, low, high, text, verdict } = difference;
  const place = (value: number): number => (value + 1) / 2;
  return (
    <div class="difference">
      <p class="line">
        <Text cell={{ ...verdict, text: `${letter}: ${verdict.text}` }} />
        <span class="figures">{text}</span>
      </p>
      <div class="scale" aria-hidden="true">
        <Interval at={place(estimate)} low={place(low)} high={place(high)} kind={verdict.tone} />
      </div>
    </div>
  );
}
