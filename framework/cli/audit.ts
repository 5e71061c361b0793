import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { GradingOptions } from "../analysis/ask-grader.ts";
import { auditTranscripts } from "../analysis/audit/audit.ts";
import { draftFromFiles } from "../analysis/audit/draft/index.ts";
import { withOnlyRule } from "../analysis/audit/one-rule.ts";
import { DIVISIONS, rulesInUse } from "../analysis/audit/rule-results.ts";
import { SUGGESTED_RULES } from "../analysis/audit/suggested-rules.ts";
import { dayOf } from "../analysis/audit/weeks.ts";
import { writeFileAtomically } from "../base/files/atomic-write.ts";
import { repositoryOf } from "../base/files/git.ts";
import { isFolder } from "../base/files/real-path.ts";
import { didYouMean } from "../base/input/nearest.ts";
import { formatProblem, InputError } from "../base/input/problem.ts";
import { oneLine } from "../base/text/terminal.ts";
import { configNameIn } from "../project/config-names.ts";
import { projectExpectations } from "../project/expectations.ts";
import { namedRuleIds } from "../project/named-rules.ts";
import { findProjectRoot, loadProject, type Project } from "../project/project.ts";
import { type AuditView, describeSources } from "../report/audit.ts";
import { renderProblem } from "../report/terminal/run.ts";
import { sameName } from "../rules/matching/matcher.ts";
import { blotOutExports, exportOwnSessions } from "../runtimes/transcripts/own-sessions.ts";
import { findProjectSessions, type ProjectSessions } from "../runtimes/transcripts/project-sessions.ts";
import { AuditProgress } from "./audit-progress.ts";
import { type ReportFlags, typedIn, withGraderFlags, withReportFlags } from "./flags.ts";
import { withExample } from "./help.ts";
import { printRun } from "./output.ts";
import { print, printAside } from "./print.ts";
import { gradingOf } from "./progress.ts";

const DEFAULT_SINCE = "30d";
const OPENCODE_SINCE = "7d";
/** An audit of this many files shows no progress. */
const FEW = 10;
const MINUTES = { m: 1, h: 60, d: 24 * 60, w: 7 * 24 * 60 };
/**
 * An audit runs much code a little each, on every core that it has. V8's compiler and collector would take more of those
 * cores than they give back: half of the time. The flag that delays optimising was renamed after Node 20.
 */
const ENGINE_FLAGS = `--no-turbo-inlining --no-parallel-scavenge ${
  process.versions.node.startsWith("20.") ? "--interrupt-budget=1000000" : "--invocation-count-for-turbofan=30000"
}`;

interface AuditFlags extends ReportFlags, GradingOptions, AuditView {
  opencode?: boolean;
  since?: number;
  workdir?: string;
  toScenario?: boolean;
  verbose?: boolean;
  json?: boolean;
}

export default function addAuditCommand(program: Command): void {
  const command = program
    .command("audit")
    .description("Judge transcripts of OpenCode, Claude Code, Codex or ATIF by this project's rules")
    .argument("[paths...]", "transcript files, or folders of them (default: this repository's recent sessions)")
    .option("--opencode", "also judge this project's recent sessions in your own OpenCode")
    .option(
      "--since <age>",
      `only sessions active since an age such as 12h, 7d or 2w, or a date (default: ${DEFAULT_SINCE} with no path, ${OPENCODE_SINCE} with --opencode)`,
      parseSince,
    )
    .option("--rule <id>", "list that rule's findings, grouped by what recurs")
    .addOption(new Option("--by <what>", "divide each rule's share").choices(DIVISIONS))
    .option("--workdir <folder>", "the agent's working folder, for transcripts that do not name it")
    .addOption(
      new Option(
        "--to-scenario",
        "draft a scenario from one transcript: into the .yaml file named, else to standard output",
      ).conflicts(["opencode", "since", "rule", "by", "json", "verbose", "junit", "markdown", "grader", "budget"]),
    )
    .option("--verbose", "print each conversation")
    .option("--json", "print one JSON document")
    .action(async (operands: string[], flags: AuditFlags) => {
      const paths = operands.map((path) => resolve(typedIn(), path));
      if (flags.toScenario && paths.length === 0) throw new InputError("Name the transcript to draft a scenario from.");
      const namesOnlyFiles = paths.length > 0 && paths.every((path) => existsSync(path) && !isFolder(path));
      if (flags.since !== undefined && !flags.opencode && namesOnlyFiles)
        throw new InputError("--since goes with a folder, with --opencode, or with no path.");
      const root = findProjectRoot(typedIn());
      // With no conduct.yaml to mark it, the project whose sessions are wanted is the whole repository.
      const top = paths.length === 0 && !configNameIn(root) ? repositoryOf(root) : undefined;
      await (flags.toScenario ? draft : audit)(await loadProject(top ?? root), paths, flags);
    });
  withExample(
    withGraderFlags(withReportFlags(command)),
    "conduct audit",
    "conduct audit --rule tests-before-commit --by week",
    "conduct audit transcripts/ --since 7d",
    "conduct audit --to-scenario session.jsonl evals/regression.yaml",
  );
}

async function audit(project: Project, paths: string[], flags: AuditFlags): Promise<void> {
  const { suggested, rule } = chooseRules(project, flags.rule, paths.length > 0 || Boolean(flags.opencode));
  setFlagsFromString(ENGINE_FLAGS);
  const progress = new AuditProgress();
  try {
    const found = gather(project, paths, flags, progress);
    const run = await auditTranscripts(project, [...paths, ...found.files], {
      workdir: flags.workdir,
      since: flags.since,
      problems: found.problems,
      searched: found.searched.length > 0 ? found.searched : undefined,
      suggested,
      onProgress: (noun, done, total) => total > FEW && progress.show(`Judging ${noun}: ${done}/${total}`),
      ...gradingOf(flags),
    }).finally(() => blotOutExports(found.exports));
    progress.clear();
    printRun(rule ? withOnlyRule(run, rule) : run, project.root, { ...flags, rule });
  } finally {
    progress.clear();
  }
}

/** The sessions that no path names. */
function gather({ root }: Project, paths: string[], flags: AuditFlags, progress: AuditProgress): ProjectSessions {
  const onExport = (id: string): void => progress.show(`Exporting ${id}`);
  if (flags.opencode) {
    const own = exportOwnSessions("opencode", root, flags.since ?? parseSince(OPENCODE_SINCE), onExport);
    if (paths.length + own.files.length + own.problems.length === 0)
      throw new InputError("OpenCode has no session of this project from that time. Try a longer --since.");
    return { ...own, exports: own.files, searched: [] };
  }
  if (paths.length > 0) return { files: [], exports: [], searched: [], problems: [] };
  const since = flags.since ?? parseSince(DEFAULT_SINCE);
  const found = findProjectSessions(root, { since, onExport });
  if (found.files.length > 0) return found;
  throw new InputError(
    [
      `No session ran in ${root} since ${dayOf(since)}.`,
      ...[...describeSources(found), ...found.problems.map(formatProblem)].map((line) => `  ${line}`),
      "Try a longer --since, or name transcript files or folders.",
    ].join("\n"),
  );
}

/**
 * A project that lists no rules is given suggestions. But an audit of named files that checks context files alone may
 * be a step in CI, and keeps its verdict. `--rule` may also name a rule that the project does not use yet.
 */
function chooseRules(
  project: Project,
  asked: string | undefined,
  isNamed: boolean,
): { suggested?: string[]; rule?: string } {
  const inUse = rulesInUse(projectExpectations(project));
  const suggested = project.rules.names.length === 0 && !(isNamed && inUse.length > 0) ? SUGGESTED_RULES : undefined;
  if (asked === undefined) return { suggested };
  const known = [...inUse, ...namedRuleIds()];
  const rule = known.find((each) => each === asked) ?? known.find((each) => sameName(each, asked));
  if (!rule) throw new InputError(`This audit has no rule "${oneLine(asked)}".${didYouMean(asked, known)}`);
  return { rule, suggested: inUse.includes(rule) || suggested?.includes(rule) ? suggested : [rule] };
}

function draft(project: Project, paths: string[], { workdir }: AuditFlags): void {
  const [target, ...extra] = paths.filter((path) => /\.ya?ml$/i.test(path));
  if (extra.length > 0) throw new InputError("Name one .yaml file to write the draft to.");
  if (target && existsSync(target)) throw new InputError(`${target} exists already. Name a new file for the draft.`);
  const { text, problems } = draftFromFiles(
    project,
    paths.filter((path) => path !== target),
    { workdir, target },
  );
  for (const problem of problems) printAside(renderProblem(problem));
  if (target) {
    writeFileAtomically(target, text);
    printAside(`Wrote ${oneLine(target)}. Read it before you run or share it.`);
  } else print(text.trimEnd());
}

/** The time that an age or a date stands for. */
function parseSince(value: string): number {
  const [, amount, unit] = /^(\d+) ?([mhdw])$/.exec(value.trim().toLowerCase()) ?? [];
  if (unit) return Date.now() - Number(amount) * MINUTES[unit as keyof typeof MINUTES] * 60_000;
  const time = /^\d{4}-\d\d-\d\d/.test(value) ? Date.parse(value.length === 10 ? `${value}T00:00` : value) : Number.NaN;
  if (Number.isNaN(time))
    throw new InvalidArgumentError("It must be an age such as 30m, 12h, 7d or 2w, or a date such as 2026-01-31.");
  return time;
}
