import type { JSX } from "preact";
import type { AuditRules, InstructionCommit, RuleRow } from "../../run-data.ts";
import { moment } from "../format.ts";
import { Section } from "../parts.tsx";
import { Some } from "../some.tsx";
import { describeRate, ShareChart } from "./share-chart.tsx";

const WEEK = 7 * 24 * 60 * 60 * 1000;

/** Each rule's share by week, against the commits that changed an instruction file. */
export function Weeks({ rules }: { rules: AuditRules }): JSX.Element | null {
  const rows = rules.rows.filter(({ weekly }) => weekly.some(Boolean));
  if (rows.length === 0) return null;
  return (
    <Section
      title="By week"
      hint="The share of tasks that kept each rule. Where two intervals overlap, the change may be chance."
    >
      <div class="weeks">
        {rows.map((row) => (
          <Chart key={row.rule} row={row} rules={rules} />
        ))}
      </div>
      <p class="legend">
        <span>
          <i class="swatch now" /> share, with its 95% interval
        </span>
        {rules.commits.length > 0 && (
          <span>
            <i class="swatch changed" /> a commit changed an instruction file
          </span>
        )}
      </p>
      <Some name="commits" items={rules.commits.toReversed()} first={5}>
        {(commit) => <p class="quiet commit">{describeCommit(commit)}</p>}
      </Some>
    </Section>
  );
}

function Chart({ row: { rule, weekly }, rules: { weeks, commits } }: { row: RuleRow; rules: AuditRules }): JSX.Element {
  const points = weekly.flatMap((share, index) =>
    share
      ? { share, at: (index + 0.5) / weeks.length, text: `Week of ${weeks[index]}: ${describeRate(share, "kept")}` }
      : [],
  );
  const changes = commits.map((commit) => ({
    at: (commit.at - Date.parse(weeks[0] ?? "")) / WEEK / weeks.length,
    text: describeCommit(commit),
  }));
  return (
    <div class="card trend">
      <h3>{rule}</h3>
      <ShareChart label={`Weekly shares of ${rule}`} points={points} changes={changes}>
        <span>{weeks[0]}</span>
        {weeks.length > 1 && <span>{weeks.at(-1)}</span>}
      </ShareChart>
    </div>
  );
}

function describeCommit({ at, hash, subject, files }: InstructionCommit): string {
  return `${moment(at)} · ${hash} ${subject} (${files.join(", ")})`;
}
