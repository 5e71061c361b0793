import { type Command, Option } from "commander";
import { InputError } from "../base/input/problem.ts";
import { oneLine } from "../base/text/terminal.ts";
import { modelOf } from "../project/plan.ts";
import { loadProject, type Project } from "../project/project.ts";
import { sourceExists } from "../project/scenarios/cases.ts";
import type { Selection } from "../project/scenarios/selection.ts";
import { resumeRun } from "../run/resume.ts";
import { runScenarios } from "../run/run-scenarios.ts";
import { playedProject, type Run } from "../store/run.ts";
import { latestRun } from "../store/run-folder.ts";
import {
  type PlayFlags,
  repeatOption,
  selectionOf,
  settingsOf,
  typedIn,
  withPlayFlags,
  withReportFlags,
} from "./flags.ts";
import { withExample } from "./help.ts";
import { printRun } from "./output.ts";
import { Progress } from "./progress.ts";

interface RunFlags extends PlayFlags {
  failed?: boolean;
  resume?: boolean;
}

export default function addRunCommand(program: Command): void {
  const command = withReportFlags(
    withPlayFlags(program.command("run").description("Play scenarios on a real agent and judge them")),
  )
    .argument("[patterns...]", "the same as --pattern")
    .addOption(repeatOption("trials of each scenario"))
    .option("--failed", "only the scenarios that failed or had an error in the latest run")
    .addOption(new Option("--resume", "finish the latest run").conflicts("failed"))
    .option("--no-evaluators", "play and record, but judge nothing")
    .option("--verbose", "print each conversation")
    .option("--debug", "the same as --verbose --keep")
    .action(async (patterns: string[], flags: RunFlags) => {
      const project = await loadProject(typedIn());
      const progress = new Progress();
      const run = await progress.during(play(project, selectionOf(flags, patterns), flags, progress));
      printRun(run, project.root, { ...flags, verbose: flags.verbose ?? flags.debug });
      process.exitCode = progress.exitCode ?? process.exitCode;
    });
  withExample(
    command,
    'conduct run --pattern="developer/ctx-*.yaml"',
    "conduct run --model anthropic/claude-sonnet-4-5 --repeat 5",
  );
}

async function play(project: Project, selection: Selection, flags: RunFlags, progress: Progress): Promise<Run> {
  const settings = settingsOf(flags);
  if (flags.resume) return resumeRun(project, settings, progress);
  if (!flags.failed) return runScenarios(project, selection, settings, progress);

  const latest = latestRun(project.root, playedProject);
  const failures = (latest?.trials ?? []).filter(
    ({ outcome, file }) => (outcome === "fail" || outcome === "error") && sourceExists(project.root, file),
  );
  if (!latest || failures.length === 0)
    throw new InputError(
      latest ? "Nothing failed in the latest run." : "There is no stored run to take failures from.",
    );
  // The runtime and the agent carry over. The model does not, since nothing is billed unasked.
  const {
    runtime = latest.settings.runtime,
    agent = latest.settings.agent,
    promptVariant = latest.settings.promptVariant,
  } = settings;
  const model = modelOf(project, { ...settings, runtime });
  if (model !== latest.model)
    progress.say(
      `These failed on ${oneLine(latest.model)}, and are now played on ${oneLine(model)}. Pass --model to choose.`,
    );
  return runScenarios(
    project,
    { ...selection, files: [...new Set(failures.map(({ file }) => file))] },
    { ...settings, runtime, agent, promptVariant },
    progress,
  );
}
