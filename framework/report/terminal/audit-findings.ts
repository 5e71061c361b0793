import colors from "picocolors";
import type { AuditRun } from "../../analysis/audit/audit-run.ts";
import { type AuditFinding, isBroken, recurring } from "../../analysis/audit/rule-results.ts";
import { count } from "../../base/text/phrases.ts";
import { oneLine } from "../../base/text/terminal.ts";
import { describeWhere } from "../audit.ts";

const MAX_GROUPS = 15;
/** About this many findings are quoted in all, and some of every group. */
const MAX_QUOTED = 40;
const MIN_QUOTED = 3;

/** One rule's findings, grouped by what recurs, with the newest of each group. */
export function findingLines(run: AuditRun, findings: AuditFinding[]): string[] {
  const kinds = [
    { title: "Broken", groups: recurring(findings.filter(isBroken)) },
    { title: "Undecided", groups: recurring(findings.filter((found) => !isBroken(found))) },
  ];
  const lines = kinds.flatMap(({ title, groups }) => {
    if (groups.length === 0) return [];
    const quoted = title === "Broken" ? Math.max(MIN_QUOTED, Math.floor(MAX_QUOTED / groups.length)) : 1;
    const rarer = groups.slice(MAX_GROUPS).flat().length;
    return [
      "",
      colors.bold(title),
      ...groups.slice(0, MAX_GROUPS).flatMap((group) => groupLines(run, group, quoted)),
      ...(rarer > 0 ? [colors.dim(`  … and ${count(rarer, "rarer finding")}, which --json lists`)] : []),
    ];
  });
  return lines.slice(1);
}

function groupLines(run: AuditRun, group: AuditFinding[], quoted: number): string[] {
  const sessions = new Set(group.map(({ trial }) => trial)).size;
  return [
    `  ${group.length}× ${oneLine(group[0]?.pattern ?? "")} ${colors.dim(`(in ${count(sessions, "transcript")})`)}`,
    ...group.slice(0, quoted).map((found) => `      ${oneLine(`${describeWhere(found, run)}: ${found.text}`)}`),
    ...(group.length > quoted ? [colors.dim(`      … and ${group.length - quoted} earlier`)] : []),
  ];
}
