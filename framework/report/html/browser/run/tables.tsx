import type { JSX } from "preact";
import { percent } from "../../../../base/text/figures.ts";
import type { Cell, PassRate, RateTable, RowFilter, TextTable } from "../../run-data.ts";
import { LabelledCell, Section, Table } from "../parts.tsx";
import { hrefOf, type Route } from "../route.ts";

export function Rates({ table, route }: { table: RateTable; route: Route }): JSX.Element {
  const { title, hint, subject, measure, footnote, rows } = table;
  const compared = rows.some(({ baseline }) => baseline);
  return (
    <Section title={title} hint={hint}>
      <Table heads={[subject, measure, ...(compared ? ["Baseline"] : []), "0 to 100%"]} rows={rows}>
        {({ label, filter, share, baseline, tags, note }) => (
          <tr>
            <th scope="row">
              <p class="line">
                <FilterLink filter={filter} cell={label} route={route} />
                {note && <small>{note}</small>}
                {tags.map((tag) => (
                  <Text key={tag.text} cell={tag} />
                ))}
              </p>
            </th>
            <Figures label={measure} share={share} kind="now" />
            {compared && <Figures label="Baseline" share={baseline} kind="before" />}
            <td class="intervals">
              <div aria-hidden="true">
                {share && <Interval {...share} at={share.passes / share.trials} kind="now" />}
                {baseline && <Interval {...baseline} at={baseline.passes / baseline.trials} kind="before" />}
              </div>
            </td>
          </tr>
        )}
      </Table>
      {compared && (
        <p class="legend">
          <span>
            <i class="swatch now" /> this run
          </span>
          <span>
            <i class="swatch before" /> baseline
          </span>
        </p>
      )}
      {footnote && <p class="legend">{footnote}</p>}
    </Section>
  );
}

export function Figures({ label, share, kind }: { label: string; share?: PassRate; kind: string }): JSX.Element {
  return (
    <LabelledCell label={label}>
      {share ? (
        <span class={`figures ${kind}`}>
          <strong>{percent(share.passes / share.trials)}</strong>{" "}
          <small>
            {share.passes}/{share.trials} · {percent(share.low).slice(0, -1)}–{percent(share.high)}
          </small>
        </span>
      ) : (
        <span class="quiet">–</span>
      )}
    </LabelledCell>
  );
}

/** A point and its range, each from 0 to 1. */
export function Interval(props: { at: number; low: number; high: number; kind: string }): JSX.Element {
  const { at, low, high, kind } = props;
  return (
    <div class={`interval ${kind}`}>
      <i style={{ left: `${low * 100}%`, width: `${(high - low) * 100}%` }} />
      <b style={{ left: `${at * 100}%` }} />
    </div>
  );
}

export function Texts({ table: { title, hint, heads, rows }, route }: { table: TextTable; route: Route }): JSX.Element {
  return (
    <Section title={title} hint={hint}>
      <Table heads={heads} rows={rows}>
        {({ filter, cells: [first = "", ...cells] }) => (
          <tr>
            <th scope="row">
              <FilterLink filter={filter} cell={first} route={route} />
            </th>
            {cells.map((cell, index) => (
              <LabelledCell key={index} label={heads[index + 1] ?? ""}>
                <FilterLink filter={typeof cell === "string" ? undefined : cell.filter} cell={cell} route={route} />
              </LabelledCell>
            ))}
          </tr>
        )}
      </Table>
    </Section>
  );
}

function FilterLink({ filter, cell, route }: { filter: RowFilter | undefined; cell: Cell; route: Route }): JSX.Element {
  if (!filter) return <Text cell={cell} />;
  return (
    <a {...linkTo(filter, route)} title="List them">
      <Text cell={cell} />
    </a>
  );
}

/** A link's attributes. Its filter takes the place of another row's, and keeps those that the reader set. */
export function linkTo({ scenario, group }: RowFilter, route: Route): { href: string; onClick(): void } {
  return { href: hrefOf({ ...route, scenario, group }), onClick: showList };
}

/** For a link that filters the list, which on a narrow screen is out of sight. */
export function showList(): void {
  document.querySelector(".filters")?.scrollIntoView({ block: "nearest" });
}

export function Text({ cell }: { cell: Cell }): JSX.Element {
  return typeof cell === "string" ? <span>{cell}</span> : <span class={`tag ${cell.tone}`}>{cell.text}</span>;
}
