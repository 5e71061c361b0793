import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { GradingOptions } from "../analysis/ask-grader.ts";
import { auditTranscripts } from "../analysis/audit/audit.ts";
import { draftFromFiles } from "../analysis/audit/draft/index.ts";
import { writeFileAtomically } from "../base/files/atomic-write.ts";
import { InputError } from "../base/input/problem.ts";
import { oneLine } from "../base/text/terminal.ts";
import { loadProject, type Project } from "../project/project.ts";
import { renderProblem } from "../report/terminal/run.ts";
import { isFolder } from "../runtimes/transcripts/find-files.ts";
import { blotOutExports, exportOwnSessions, type OwnSessions } from "../runtimes/transcripts/own-sessions.ts";
import { type ReportFlags, typedIn, withExample, withGraderFlags, withReportFlags } from "./flags.ts";
import { print, printAside, printRun } from "./output.ts";
import { gradingOf } from "./progress.ts";

const DEFAULT_SINCE = "7d";
const MINUTES = { m: 1, h: 60, d: 24 * 60, w: 7 * 24 * 60 };

interface AuditFlags extends ReportFlags, GradingOptions {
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
    .argument("[paths...]", "transcript files, or folders of them")
    .option("--opencode", "also judge this project's recent sessions in your own OpenCode")
    .option(
      "--since <age>",
      `only sessions active since an age such as 12h, 7d or 2w, or a date (default with --opencode: ${DEFAULT_SINCE})`,
      parseSince,
    )
    .option("--workdir <folder>", "the agent's working folder, for transcripts that do not name it")
    .addOption(
      new Option(
        "--to-scenario",
        "draft a scenario from one transcript: into the .yaml file named, else to standard output",
      ).conflicts(["opencode", "since", "json", "verbose", "junit", "markdown", "grader", "budget"]),
    )
    .option("--verbose", "print each conversation")
    .option("--json", "print one JSON document")
    .action(async (operands: string[], flags: AuditFlags) => {
      if (operands.length === 0 && !flags.opencode)
        throw new InputError("Name transcript files or folders, or pass --opencode.");
      const paths = operands.map((path) => resolve(typedIn(), path));
      if (flags.since !== undefined && !flags.opencode && !paths.some(isFolder))
        throw new InputError("--since goes with a folder or with --opencode.");
      await (flags.toScenario ? draft : audit)(await loadProject(typedIn()), paths, flags);
    });
  withExample(
    withGraderFlags(withReportFlags(command)),
    "conduct audit ~/.claude/projects/my-project --since 7d",
    "conduct audit --opencode --since 7d",
    "conduct audit --to-scenario session.jsonl evals/regression.yaml",
  );
}

async function audit(project: Project, paths: string[], flags: AuditFlags): Promise<void> {
  const own: OwnSessions = flags.opencode
    ? exportOwnSessions("opencode", project.root, flags.since ?? parseSince(DEFAULT_SINCE), (id) =>
        printAside(`Exporting ${id}`),
      )
    : { files: [], problems: [] };
  if (paths.length + own.files.length + own.problems.length === 0)
    throw new InputError("OpenCode has no session of this project from that time. Try a longer --since.");
  const run = await auditTranscripts(project, [...paths, ...own.files], {
    workdir: flags.workdir,
    since: flags.since,
    problems: own.problems,
    ...gradingOf(flags),
  }).finally(() => blotOutExports(own.files));
  printRun(run, project.root, flags);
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
