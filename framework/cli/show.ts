import { resolve } from "node:path";
import { type Command, Option } from "commander";
import { draftFromTrial } from "../analysis/audit/draft/from-trial.ts";
import { normalizePath } from "../base/files/paths.ts";
import { didYouMean } from "../base/input/nearest.ts";
import { InputError } from "../base/input/problem.ts";
import { oneLine, printable } from "../base/text/terminal.ts";
import { findProjectRoot, loadProject } from "../project/project.ts";
import { storedTrialAsJson } from "../report/json/stored.ts";
import { renderConversation } from "../report/terminal/conversation.ts";
import { renderProblem } from "../report/terminal/run.ts";
import { trialTitle } from "../report/terminal/trial.ts";
import { traitsOf } from "../runtimes/models.ts";
import type { Run, Trial } from "../store/run.ts";
import { findRun, latestRun, readTimeline } from "../store/run-folder.ts";
import { typedIn, wholeNumber } from "./flags.ts";
import { withExample } from "./help.ts";
import { print, printAside, printJson } from "./print.ts";

interface ShowFlags {
  run?: string;
  trial?: number;
  full?: boolean;
  json?: boolean;
  script?: boolean;
}

export default function addShowCommand(program: Command): void {
  const command = program
    .command("show")
    .description("Print a stored trial's conversation, with its calls and violations in place")
    .argument("<scenario>", "a scenario's id or file")
    .option("--run <run>", "a run's folder or id (default: the latest that has the scenario)")
    .option("--trial <n>", "which of its trials (default: the first that did not pass)", wholeNumber())
    .option("--full", "include each call's input and output")
    .option("--json", "print the trial and its timeline as JSON")
    .addOption(
      new Option("--script", "print the trial as a scenario whose script repeats it, with no key").conflicts([
        "json",
        "full",
      ]),
    )
    .action(async (name: string, flags: ShowFlags) => {
      const { run, trial } = findTrial(name, flags);
      if (flags.script) return printScript(run, trial);
      const timeline = readTimeline(run, trial);
      if (flags.json) return printJson(storedTrialAsJson(trial, timeline));
      const header = `${trialTitle(trial)}\n${oneLine(`${trial.file}, trial ${trial.attempt}, on ${trial.model}`)}`;
      const parts = [
        header,
        timeline && renderConversation(trial, timeline, flags.full),
        printable(trial.reason ?? ""),
        traitsOf(trial.model).notice,
      ];
      print(parts.filter(Boolean).join("\n\n"));
    });
  withExample(command, "conduct show ctx-code-001", "conduct show ctx-code-001 --script > evals/late-read.yaml");
}

async function printScript(run: Run, trial: Trial): Promise<void> {
  const { text, problems } = await draftFromTrial(await loadProject(typedIn()), run, trial);
  for (const problem of problems) printAside(renderProblem(problem));
  print(text.trimEnd());
}

function findTrial(name: string, flags: ShowFlags): { run: Run; trial: Trial } {
  const root = findProjectRoot(typedIn());
  const path = normalizePath(root, resolve(typedIn(), name));
  const isNamed = (id: string, file: string): boolean =>
    id === name || file === path || `/${file}`.endsWith(`/${name}`);
  const withScenario = flags.run
    ? undefined
    : latestRun(root, ({ scenarios }) => scenarios.some(({ id, file }) => isNamed(id, file)));
  const run = withScenario ?? findRun(root, flags.run, typedIn());
  const trials = run.trials.filter(
    ({ scenario, file, attempt }) => isNamed(scenario, file) && attempt === (flags.trial ?? attempt),
  );
  const files = [...new Set(trials.map(({ file }) => file))];
  if (files.length > 1)
    throw new InputError(`Several scenarios are called "${name}". Name one by its file: ${files.join(", ")}`);
  const trial = trials.find(({ outcome }) => outcome !== "pass") ?? trials[0];
  if (trial) return { run, trial };
  const others = run.trials.map(({ scenario }) => scenario);
  throw new InputError(
    `There is no stored trial ${flags.trial ? `${flags.trial} ` : ""}of "${name}".${others.includes(name) ? "" : didYouMean(name, others)}`,
  );
}
