import type { JSX } from "preact";
import { count } from "../../../../base/text/phrases.ts";
import type { AuditRules, RuleRow } from "../../run-data.ts";
import { LabelledCell, Section, Table } from "../parts.tsx";
import { hrefOf, NO_PLACE, type Route } from "../route.ts";
import { Figures, Interval, showList } from "./tables.tsx";

/** An audit's rules, worst first. A name opens the latest transcript that broke it, and a count lists its transcripts. */
export function Rules({ rules, route }: { rules: AuditRules; route: Route }): JSX.Element {
  return (
    <Section title="Rules" hint={rules.hint}>
      {rules.rows.length > 0 && (
        <Table heads={["Rule", "Kept", "Broken", "Undecided", "Share", "0 to 100%"]} rows={rules.rows}>
          {(row) => <Rule key={row.rule} row={row} route={route} />}
        </Table>
      )}
      {rules.notes.map((note) => (
        <p key={note} class="legend">
          {note}
        </p>
      ))}
    </Section>
  );
}

function Rule({ row, route }: { row: RuleRow; route: Route }): JSX.Element {
  const { rule, words, place, latest, share, stopped = 0 } = row;
  const chosen = (standing: string, trial?: string): string =>
    hrefOf({ ...route, ...NO_PLACE, group: undefined, outcome: undefined, rule: `${standing} ${rule}`, trial });
  const tally = (amount: number | undefined, standing: string, tone: string, label: string): JSX.Element => (
    <LabelledCell label={label}>
      {amount ? (
        <a
          href={chosen(standing)}
          onClick={showList}
          title="List their transcripts"
          aria-label={`${amount} ${label.toLowerCase()}`}
        >
          <span class={`tag ${tone}`}>{amount}</span>
        </a>
      ) : (
        <span class="quiet">{amount ?? "–"}</span>
      )}
    </LabelledCell>
  );
  return (
    <tr class="rule">
      <th scope="row">
        <p class="line">
          <a
            href={chosen(latest ? (latest.broken ? "broke" : "undecided") : "kept", latest?.trial)}
            onClick={latest ? undefined : showList}
          >
            <strong>{rule}</strong>
          </a>
          {place && <code>{place}</code>}
        </p>
        {words && <p>{words}</p>}
        {stopped > 0 && (
          <p>
            <a href={chosen("stopped")} onClick={showList}>
              The guard stopped {count(stopped, "call")}
            </a>
          </p>
        )}
        {latest?.broken && (
          <p class="quiet latest" title={latest.text}>
            Latest: {latest.text}
          </p>
        )}
      </th>
      {tally(row.kept, "kept", "pass", "Kept")}
      {tally(row.broken, "broke", "fail", "Broken")}
      {tally(row.undecided, "undecided", "undecided", "Undecided")}
      {share ? <Figures label="Share" share={share} kind="now" /> : <td class="figures quiet">{row.figure}</td>}
      <td class="intervals">
        <div aria-hidden="true">{share && <Interval {...share} at={share.passes / share.trials} kind="now" />}</div>
      </td>
    </tr>
  );
}
