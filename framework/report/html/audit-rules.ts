// The part of an audit's page that is about rules: their table, and their shares by week.

import type { AuditRun } from "../../analysis/audit/audit-run.ts";
import { isBroken, type RuleResult, ruleResultsOf, sharesOfRun, UNKNOWN } from "../../analysis/audit/rule-results.ts";
import { ALL_TYPES, type Share } from "../../analysis/audit/shares.ts";
import { dayOf, WEEK } from "../../analysis/audit/weeks.ts";
import { git, repositoryOf } from "../../base/files/git.ts";
import { InputError } from "../../base/input/problem.ts";
import { blotOut } from "../../base/text/secret-forms.ts";
import { oneLine } from "../../base/text/terminal.ts";
import { configNameIn } from "../../project/config-names.ts";
import { instructionFilesOf } from "../../project/instruction-files.ts";
import { loadProject } from "../../project/project.ts";
import { describeIdle, describeSources, figuresOf, TASKS_EXPLAINED } from "../audit.ts";
import { shareOf } from "./rate-tables.ts";
import type { AuditRules, InstructionCommit, PassRate, RuleRow } from "./run-data.ts";
import { keyOf, type NameOf } from "./trial-rows.ts";

const MAX_WEEKS = 104;

export async function auditRules(run: AuditRun, root: string, nameOf: NameOf): Promise<AuditRules> {
  const results = ruleResultsOf(run);
  const weekly = sharesOfRun(run, "week").filter(({ taskType, week }) => taskType === ALL_TYPES && week !== UNKNOWN);
  const [first, last] = [weekly[0], weekly.at(-1)].map((share) => Date.parse(share?.week ?? ""));
  const length = first && last ? Math.min((last - first) / WEEK + 1, MAX_WEEKS) : 0;
  const weeks = Array.from({ length }, (_, index) => dayOf((last ?? 0) - (length - 1 - index) * WEEK));
  const rowOf = ({ rule, instruction, description, source, total, findings }: RuleResult): RuleRow[] => {
    if (!total) return [];
    const latest = findings.find(isBroken) ?? findings[0];
    const byWeek = new Map(weekly.flatMap((share) => (share.rule === rule ? [[share.week, share]] : [])));
    return [
      {
        rule,
        words: instruction === undefined ? description : `"${instruction}"`,
        place: source && `${source.file}:${source.line}`,
        kept: total.noOccasion ? undefined : total.kept,
        broken: total.broken,
        undecided: total.undecided,
        stopped: total.stopped,
        share: rateOf(total),
        figure: figuresOf(total).at(-1) ?? "",
        latest: latest && {
          trial: keyOf(nameOf({ id: latest.trial.scenario, file: latest.trial.file }), latest.trial),
          text: oneLine(latest.text, 240),
          broken: isBroken(latest),
        },
        weekly: weeks.map((week) => rateOf(byWeek.get(week)) ?? null),
      },
    ];
  };
  const suggested = run.suggested ? [`Suggested, and not in conduct.yaml: ${run.suggested.join(", ")}.`] : [];
  return {
    hint: TASKS_EXPLAINED,
    rows: results.flatMap(rowOf),
    notes: [...describeIdle(results), ...suggested, ...describeSources(run)],
    weeks,
    commits: await instructionCommits(root, results, weeks),
  };
}

function rateOf(share: Share | undefined): PassRate | undefined {
  return share && share.share !== null ? shareOf({ passes: share.kept, trials: share.kept + share.broken }) : undefined;
}

/** The commits of those weeks that changed an instruction file, oldest first. */
async function instructionCommits(root: string, results: RuleResult[], weeks: string[]): Promise<InstructionCommit[]> {
  const top = repositoryOf(root);
  if (!top || weeks.length === 0) return [];
  const folder = configNameIn(root) ? root : top;
  const files = await instructionPaths(folder, results);
  if (files.length === 0) return [];
  const args = ["log", "--format=%x00%h %ct %s", "--name-only", "--no-show-signature", "--"];
  // A repository without a commit has no log.
  const log = await git(folder, [...args, ...files.map((file) => `:(literal)${file}`)]).catch(() => "");
  const [from, to] = [Date.parse(weeks[0] ?? ""), Date.parse(weeks.at(-1) ?? "") + WEEK];
  const commits = log.split("\0").map((entry): InstructionCommit => {
    const [head = "", ...changed] = entry.split("\n").filter(Boolean);
    const [hash = "", seconds, ...subject] = head.split(" ");
    return { hash, at: Number(seconds) * 1000, subject: blotOut(subject.join(" ")), files: changed };
  });
  return commits.filter(({ at }) => at >= from && at < to).sort((a, b) => a.at - b.at);
}

async function instructionPaths(folder: string, results: RuleResult[]): Promise<string[]> {
  const quoted = results.flatMap(({ source }) => source?.file ?? []);
  try {
    return [...new Set([...instructionFilesOf(await loadProject(folder)).map(({ file }) => file), ...quoted])];
  } catch (error) {
    // A conduct.yaml that has since gone wrong must not cost the audit its page.
    if (error instanceof InputError) return quoted;
    throw error;
  }
}
