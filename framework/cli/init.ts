import { type Command, Option } from "commander";
import { MAX_WORKFLOW_SHARDS } from "../analysis/gate/workflow.ts";
import { checkGatekeeper } from "../analysis/hook-checks.ts";
import { someOf } from "../base/text/phrases.ts";
import { oneLine } from "../base/text/terminal.ts";
import { INTENTS_FILE } from "../intent/folder.ts";
import { setupProblems } from "../project/checks/setup-review.ts";
import { loadProject } from "../project/project.ts";
import { chooseRuntime, whyNotInstalled } from "../project/runtime-choice.ts";
import { renderProblem } from "../report/terminal/run.ts";
import { auditedRoot, typedIn, wholeNumber } from "./flags.ts";
import { withExample } from "./help.ts";
import { describeAddition, numbered } from "./init/additions.ts";
import { setUpGuard } from "./init/guard.ts";
import { proveOnEach } from "./init/hooks.ts";
import { type InitOptions, type InitResult, initProject } from "./init/init.ts";
import { initIntents } from "./init/intents.ts";
import { initSkill, SKILL_NAME } from "./init/skill.ts";
import { runtimesUsed } from "./init/survey.ts";
import { print } from "./print.ts";

const CONDUCT = "npx --no conduct";

export default function addInitCommand(program: Command): void {
  const command = program
    .command("init")
    .description(
      "Set up this repository: conduct.yaml, a first scenario and the eval:sdk script. It overwrites nothing",
    )
    .option(
      "--runtime <name>",
      "the program that the agent runs in, for a new conduct.yaml or for --intents, --guard or --skill",
    )
    .addOption(
      new Option("--skill", "lay a skill instead, with which your own agent writes rules and scenarios").conflicts([
        "workflow",
        "shards",
        "intents",
        "guard",
        "gitHook",
      ]),
    )
    .option("--workflow", "also write the GitHub Actions workflow that runs the gate")
    .addOption(
      new Option("--shards <n>", "have the workflow play the gate on this many jobs")
        .argParser(wholeNumber(MAX_WORKFLOW_SHARDS))
        .implies({ workflow: true }),
    )
    .addOption(
      new Option("--intents", "set up intents instead, on each runtime that the project has").conflicts([
        "workflow",
        "shards",
      ]),
    )
    .addOption(
      new Option("--git-hook", "with --intents, also write a pre-commit hook that runs `trace verify`").implies({
        intents: true,
      }),
    )
    .addOption(
      new Option("--guard", "install the guard instead, which keeps rules in daily work").conflicts([
        "workflow",
        "shards",
      ]),
    )
    .action(async (flags: InitOptions & IntentFlags & { skill?: boolean }) => {
      if (flags.skill) return laySkill(flags.runtime);
      if (flags.intents) await setUpIntents(flags);
      if (flags.guard) await setUpGuard(typedIn(), flags.runtime);
      if (flags.intents || flags.guard) return;
      const setup = await initProject(typedIn(), flags);
      const files = setup.additions.map(describeAddition);
      print([files, findings(setup), nextSteps(setup, flags.workflow)].map((lines) => lines.join("\n")).join("\n\n"));
    });
  withExample(
    command,
    "conduct init",
    "conduct init --skill",
    "conduct init --workflow",
    "conduct init --intents --git-hook",
  );
}

interface IntentFlags {
  intents?: boolean;
  guard?: boolean;
  gitHook?: boolean;
  runtime?: string;
}

async function laySkill(runtime: string | undefined): Promise<void> {
  const additions = initSkill(await loadProject(auditedRoot()), runtime);
  const next = `Next, restart your agent and tell it:\n  Use the ${SKILL_NAME} skill to turn our instructions into rules.`;
  print(`${additions.map(describeAddition).join("\n")}\n\n${next}`);
}

async function setUpIntents(flags: IntentFlags): Promise<void> {
  const project = await loadProject(typedIn());
  const { additions, runtimes, installedAt } = await initIntents(project, flags);
  print(`${additions.map(describeAddition).join("\n")}\n`);
  await proveOnEach(runtimes, {
    subject: "the gatekeeper",
    shown: "It blocked a change without an intent, and recorded one under an intent.",
    check: ({ name }, signal) => checkGatekeeper(project, name, installedAt, signal),
  });
  const steps = [
    `Describe your work in ${INTENTS_FILE}, and check it:\n       ${CONDUCT} intents`,
    ...runtimes.flatMap(({ intents }) => intents.advice ?? []),
    ...(flags.gitHook
      ? []
      : [`To stop commits that hold unrecorded changes:\n       ${CONDUCT} init --intents --git-hook`]),
    "Commit these files, and restart your agent.",
  ];
  print(["", ...numbered(steps)].join("\n"));
}

function findings({ project, found }: InitResult): string[] {
  const { config, prompt } = project;
  const runtime = chooseRuntime(project);
  const parts = {
    Instructions: [...found.instructions, ...found.nested],
    Skills: [...new Set(found.skills.map(({ name }) => name))],
    Commands: found.commands.map(({ name }) => `/${name}`),
  };
  const types = Object.entries(config.taskTypes ?? {}).map(
    ([name, { context }]) => `  ${oneLine(`${name}: ${context}`)}`,
  );
  const others = runtimesUsed(project)
    .filter(({ name }) => name !== runtime.name)
    .map(({ name, title }) => {
      const missing = whyNotInstalled(chooseRuntime(project, name));
      return `  There are files for ${title} too. To play on it, set \`runtime: ${name}\` in conduct.yaml.${missing ? ` ${missing}` : ""}`;
    });
  return [
    `Runtime: ${runtime.title}`,
    ...others,
    `Agent under test: ${oneLine(config.agent ?? `${runtime.title}'s default`)}`,
    ...Object.entries(parts).flatMap(([kind, names]) => (names.length > 0 ? oneLine(`${kind}: ${someOf(names)}`) : [])),
    ...(types.length > 0
      ? ["Task types, each with the file that it requires. Check them in conduct.yaml:", ...types]
      : ["The prompt names no context file. To require one, add `taskTypes` to conduct.yaml."]),
    ...setupProblems(project, [{ runtime, prompt, scenario: {} }]).map(renderProblem),
  ];
}

function nextSteps({ project, hasScript, scenario: first }: InitResult, workflow: boolean | undefined): string[] {
  const run = hasScript ? "npm run eval:sdk --" : `${CONDUCT} run`;
  const runtime = chooseRuntime(project);
  const firstSteps = (scenario: string): string[] => [
    `Play ${oneLine(scenario)} with the scripted model, which needs no key:\n       ${run} --pattern=first-scenario.yaml`,
    `See what the model receives:\n       ${CONDUCT} inspect`,
    `Write a scenario for a rule of your own. The end of ${oneLine(scenario)} shows how.`,
    `Test your prompt itself, on a real model:\n       ${run} --model ${runtime.exampleModel}`,
    `Record a baseline for the gate, and commit it:\n       ${CONDUCT} baseline --model ${runtime.exampleModel}`,
  ];
  const steps = [
    ...[whyNotInstalled(runtime) ?? []].flat(),
    ...(first ? firstSteps(first) : []),
    workflow
      ? "On GitHub, set the repository variable CONDUCT_MODEL, and your provider's key as a secret."
      : `Have pull requests checked against the baseline:\n       ${CONDUCT} init --workflow`,
  ];
  return numbered(steps);
}
