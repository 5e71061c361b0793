import { type Command, Option } from "commander";
import { DEFAULT_CAP } from "../analysis/gate/design.ts";
import { runGate } from "../analysis/gate/gate.ts";
import { InputError } from "../base/input/problem.ts";
import { findProjectRoot, loadProject } from "../project/project.ts";
import { runAsHtml } from "../report/html/run-page.ts";
import { findRuns } from "../store/merge.ts";
import type { Run } from "../store/run.ts";
import {
  outputFile,
  type PlayFlags,
  repeatOption,
  selectionOf,
  settingsOf,
  typedIn,
  withPlayFlags,
  withReportFlags,
} from "./flags.ts";
import { withExample } from "./help.ts";
import { printRun, writeOutput } from "./output.ts";
import { Progress } from "./progress.ts";

interface GateFlags extends PlayFlags {
  baselineRef?: string;
  changed?: boolean;
  merge?: string[];
  html?: string;
}

export default function addGateCommand(program: Command): void {
  const command = withReportFlags(
    withPlayFlags(program.command("gate").description("Play scenarios and compare them with the baseline")),
  )
    .argument("[patterns...]", "the same as --pattern (default: the baseline's own selection)")
    .addOption(
      repeatOption(`the most trials of one scenario (default: ${DEFAULT_CAP}, or more after baseline --detect)`),
    )
    .option("--html <file>", "write one self-contained page, with each trial's timeline", outputFile("HTML"))
    .option("--changed", "play only the scenarios that a change since the baseline can reach")
    .option("--baseline-ref <ref>", "take the baseline from this git commit, not from the working tree")
    .addOption(
      new Option(
        "--merge <runs...>",
        "play nothing, and give one verdict from the run folders of a gate's shards",
      ).conflicts(["pattern", "tag", "suite", "shard", "model", "runtime", "baselineRef"]),
    )
    .action(async (patterns: string[], flags: GateFlags) => {
      if (flags.merge) return merge(flags.merge, flags);
      const project = await loadProject(typedIn());
      const progress = new Progress();
      const request = {
        selection: selectionOf(flags, patterns),
        settings: settingsOf(flags),
        baselineRef: flags.baselineRef,
        changed: flags.changed,
      };
      await report(await progress.during(runGate(project, request, progress)), project.root, flags);
      process.exitCode = progress.exitCode ?? process.exitCode;
    });
  withExample(
    command,
    "conduct gate --changed --model anthropic/claude-sonnet-4-5 --baseline-ref origin/main",
    "conduct gate --merge shards/*",
  );
}

async function merge(names: string[], flags: GateFlags): Promise<void> {
  const root = findProjectRoot(typedIn());
  const run = findRuns(root, names, typedIn());
  if (run.kind !== "gate") throw new InputError(`--merge takes the runs of \`gate\`, not of \`${run.kind}\`.`);
  await report(run, root, flags);
}

async function report(run: Run, root: string, flags: GateFlags): Promise<void> {
  printRun(run, root, flags);
  if (flags.html) writeOutput(flags.html, await runAsHtml(run, root));
}
