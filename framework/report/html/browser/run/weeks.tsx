import type { JSX } from "preact";
import { percent } from "../../../../base/text/figures.ts";
import type { AuditRules, InstructionCommit, PassRate, RuleRow } from "../../run-data.ts";
import { moment } from "../format.ts";
import { Section, Some } from "../parts.tsx";
import { ShareGrid, y } from "./share-grid.tsx";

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
      <Some items={rules.commits.toReversed()} first={5}>
        {(commit) => <p class="quiet commit">{describeCommit(commit)}</p>}
      </Some>
    </Section>
  );
}

function Chart({ row: { rule, weekly }, rules: { weeks, commits } }: { row: RuleRow; rules: AuditRules }): JSX.Element {
  const x = (place: number): string => `${(place / weeks.length) * 100}%`;
  const points = weekly.flatMap((share, index) =>
    share ? { share, at: x(index + 0.5), rate: share.passes / share.trials, text: describe(weeks[index], share) } : [],
  );
  return (
    <div class="card trend">
      <h3>{rule}</h3>
      <svg role="img" aria-label={`${rule}: ${points.map(({ text }) => text).join("; ")}`}>
        <ShareGrid />
        {commits.map((commit) => {
          const at = x((commit.at - Date.parse(weeks[0] ?? "")) / WEEK);
          return (
            <g key={commit.hash} class="point">
              <title>{describeCommit(commit)}</title>
              <line class="changed" x1={at} x2={at} y2="100%" />
            </g>
          );
        })}
        {points.map(({ share, at, rate, text }, index) => {
          const before = points[index - 1];
          return (
            <g key={at} class="point">
              <title>{text}</title>
              <line class="range" x1={at} x2={at} y1={y(share.low)} y2={y(share.high)} />
              {before && <line x1={before.at} x2={at} y1={y(before.rate)} y2={y(rate)} />}
              <circle cx={at} cy={y(rate)} r={3.5} />
            </g>
          );
        })}
      </svg>
      <p class="axis">
        <span>{weeks[0]}</span>
        {weeks.length > 1 && <span>{weeks.at(-1)}</span>}
      </p>
    </div>
  );
}

function describe(week: string | undefined, { passes, trials, low, high }: PassRate): string {
  return `week of ${week}: ${passes}/${trials} kept (${percent(passes / trials)}, interval ${percent(low)} to ${percent(high)})`;
}

function describeCommit({ at, hash, subject, files }: InstructionCommit): string {
  return `${moment(at)} · ${hash} ${subject} (${files.join(", ")})`;
}
