import { type Command, InvalidArgumentError, Option } from "commander";
import { accept, findGate } from "../analysis/gate/accept.ts";
import { DEFAULT_BASELINE_TRIALS, DEFAULT_DETECT } from "../analysis/gate/design.ts";
import { whyIncomparable } from "../analysis/gate/gate.ts";
import { DETECT_RANGE } from "../analysis/gate/power.ts";
import {
  baselineOf,
  filesToRenew,
  playBaseline,
  type Renewal,
  renew,
  whyIncomplete,
  withoutGone,
} from "../analysis/gate/take-baseline.ts";
import { InputError } from "../base/input/problem.ts";
import { count, someOf } from "../base/text/phrases.ts";
import { oneLine } from "../base/text/terminal.ts";
import { modelOf } from "../project/plan.ts";
import { loadProject, type Project } from "../project/project.ts";
import { chooseRuntime } from "../project/runtime-choice.ts";
import type { Selection } from "../project/scenarios/selection.ts";
import { unguardedBlocks } from "../report/baseline.ts";
import { type Block, blocksAsText, section } from "../report/blocks.ts";
import { baselineAsJson, unguardedAsJson } from "../report/json/gate.ts";
import { JSON_VERSION } from "../report/json/parts.ts";
import { runAsJson } from "../report/json/run.ts";
import { ratesTable, reasonsOf } from "../report/summary.ts";
import { summaryOf } from "../report/terminal/run.ts";
import { type Baseline, baselineFile, readBaseline, writeBaseline } from "../store/baseline.ts";
import { findRuns } from "../store/merge.ts";
import { EXIT, type Run } from "../store/run.ts";
import { collect, type PlayFlags, repeatOption, selectionOf, settingsOf, typedIn, withPlayFlags } from "./flags.ts";
import { withExample } from "./help.ts";
import { print, printJson } from "./print.ts";
import { Progress } from "./progress.ts";

interface BaselineFlags extends PlayFlags {
  update?: string[];
  accept?: boolean;
}

export default function addBaselineCommand(program: Command): void {
  const command = withPlayFlags(
    program.command("baseline").description("Measure pass rates, and write evals/baseline.json for the gate"),
  )
    .argument("[runs...]", "make it from these stored runs, such as a run's shards, and play nothing")
    .addOption(repeatOption(`trials of each scenario (default: ${DEFAULT_BASELINE_TRIALS}, or 1 when scripted)`))
    .option(
      "--detect <points>",
      `take enough trials for the gate to find a fall of so many percentage points (default: ${DEFAULT_DETECT})`,
      points,
    )
    .addOption(
      new Option("--update <pattern>", "renew only these scenarios (repeatable)")
        .argParser(collect)
        .conflicts(["pattern", "tag", "agent", "subagent", "suite", "core", "shard", "promptVariant", "detect"]),
    )
    .option(
      "--accept",
      "take the prompt that a gate passed into the baseline, and play nothing (default: the latest gate)",
    )
    .action(async (names: string[], flags: BaselineFlags) => {
      const project = await loadProject(typedIn());
      if (flags.accept) return acceptGate(project, names, flags);
      if (names.length > 0) {
        const playFlag = Object.keys(flags).find((name) => name !== "json" && name !== "detect");
        if (playFlag)
          throw new InputError(
            "Stored runs are taken as they are, so only --json and --detect go with them. Choose scenarios to play with --pattern.",
          );
        const run = findRuns(project.root, names, typedIn());
        const { detect = run.settings.detect } = flags;
        return conclude(project, { ...run, settings: { ...run.settings, detect } }, undefined, flags);
      }
      if (flags.update) return update(project, flags);
      await play(project, selectionOf(flags), undefined, flags);
    });
  withExample(
    command,
    "conduct baseline --model anthropic/claude-sonnet-4-5",
    "conduct baseline --model anthropic/claude-sonnet-4-5 --detect 25",
    'conduct baseline --model anthropic/claude-sonnet-4-5 --update "ctx-docs-*"',
    "conduct baseline shards/*",
    "conduct baseline --accept",
  );
}

function points(value: string): number {
  const { least, most } = DETECT_RANGE;
  if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
  throw new InvalidArgumentError(`It must be a whole number of percentage points, from ${least} to ${most}.`);
}

async function acceptGate(project: Project, names: string[], flags: BaselineFlags): Promise<void> {
  if (Object.keys(flags).some((name) => name !== "json" && name !== "accept"))
    throw new InputError("--accept takes a gate's run as it is, so only --json goes with it.");
  const { baseline, files, dropped, unmeasured } = await accept(project, findGate(project.root, names, typedIn()));
  const file = baselineFile(project, baseline.runtime);
  writeBaseline(project, baseline);
  const notes = [
    files.length > 0 ? `Accepted ${someOf(files)}.` : "No file differs from the baseline.",
    dropped.length > 0 && `Dropped, since they are gone: ${someOf(dropped)}.`,
    unmeasured.length > 0 && `There are no counts yet for ${someOf(unmeasured)}. Take them with --update.`,
    `Wrote ${file}, with its old counts. Commit it.`,
  ].flatMap((note) => note || []);
  if (flags.json) printJson({ version: JSON_VERSION, baseline: baselineAsJson(file, baseline), notes });
  else print(notes.map((note) => oneLine(note)).join("\n"));
}

async function update(project: Project, flags: BaselineFlags): Promise<void> {
  const runtime = chooseRuntime(project, flags.runtime).name;
  const file = baselineFile(project, runtime);
  const old = readBaseline(project, runtime);
  const files = old && filesToRenew(project, old, selectionOf({ pattern: flags.update }));
  if (old && files?.length === 0) {
    const { baseline, gone } = withoutGone(project, old);
    writeBaseline(project, baseline);
    const note = `Dropped ${someOf(gone.map(({ id }) => id))} from ${file}.`;
    return flags.json
      ? printJson({ version: JSON_VERSION, baseline: baselineAsJson(file, baseline), notes: [note] })
      : print(oneLine(note));
  }
  const obstacle = whyIncomparable({ baseline: old, source: file }, { runtime, model: modelOf(project, flags) });
  if (obstacle) throw new InputError(obstacle);
  const kept = { agent: old?.selection.agent, promptVariant: old?.promptVariant, detect: old?.detect };
  await play(project, { files }, old, { ...flags, ...kept });
}

async function play(
  project: Project,
  selection: Selection,
  old: Baseline | undefined,
  flags: BaselineFlags,
): Promise<void> {
  const progress = new Progress();
  const settings = { ...settingsOf(flags), detect: flags.detect };
  const others = old?.scenarios.filter(({ file }) => !selection.files?.includes(file)).length;
  conclude(project, await progress.during(playBaseline(project, selection, settings, progress, others)), old, flags);
  process.exitCode = progress.exitCode ?? process.exitCode;
}

function conclude(project: Project, run: Run, old: Baseline | undefined, { json }: BaselineFlags): void {
  const { code, notes, written } = save(project, run, old);
  if (json) {
    const baseline = written && {
      ...baselineAsJson(baselineFile(project, run.runtime), written),
      ...unguardedAsJson(written),
    };
    printJson({ ...runAsJson(run, project.root), baseline, notes });
  } else {
    const results = [
      ...ratesTable(run),
      ...section("Errors", reasonsOf(run, "error")),
      ...section("Left out", reasonsOf(run, "skip")),
    ];
    const closing: Block[] = [...(written ? unguardedBlocks(written) : []), ...notes.map((strong) => ({ strong }))];
    print([blocksAsText(results), summaryOf(run, project.root).join("\n"), blocksAsText(closing)].join("\n\n"));
  }
  process.exitCode = code;
}

function save(
  project: Project,
  run: Run,
  old: Baseline | undefined,
): { code: number; notes: string[]; written?: Baseline } {
  const file = baselineFile(project, run.runtime);
  const { baseline, dropped, stale }: Renewal = old
    ? renew(project, old, run)
    : { baseline: baselineOf(run), dropped: [], stale: [] };
  const hole = whyIncomplete(run);
  if (hole) return { code: EXIT.inconclusive, notes: [`${file} was not written. ${hole}.`] };
  if (run.selection.shard)
    return {
      code: EXIT.passed,
      notes: [`One shard makes no baseline. Give every shard's run folder to: conduct baseline RUN…`],
    };
  if (baseline.scenarios.length === 0)
    return { code: EXIT.badInput, notes: [`${file} was not written. No scenario could be measured.`] };
  writeBaseline(project, baseline);
  const notes = [
    dropped.length > 0 && `Dropped, since their files are gone: ${someOf(dropped)}.`,
    stale.length > 0 &&
      `${someOf(stale)} changed since the other scenarios were measured, and the gate will say so until all are renewed.`,
    `Wrote ${file}, with ${count(baseline.scenarios.length, "scenario")}. Commit it.`,
  ];
  return { code: EXIT.passed, notes: notes.flatMap((note) => note || []), written: baseline };
}
