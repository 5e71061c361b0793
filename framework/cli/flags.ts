import { existsSync, realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { findProjectRoot } from "../project/project.ts";
import type { Selection } from "../project/scenarios/selection.ts";
import { MOST } from "../run/settings.ts";
import { RUNTIMES } from "../runtimes/index.ts";
import type { RunSettings } from "../store/run.ts";
import { holderOfRuns } from "../store/run-folder.ts";
import { checkOutputFile, type OutputKind } from "./output-file.ts";

const CORE_SUITE = "core-suite";
const MAX_SHARDS = 1000;

export interface SelectionFlags {
  pattern?: string[];
  tag?: string[];
  agent?: string;
  subagent?: string;
  suite?: string;
  core?: boolean;
  shard?: Selection["shard"];
}

export interface ReportFlags {
  junit?: string;
  markdown?: string;
}

export interface PlayFlags extends SelectionFlags, RunSettings, ReportFlags {
  json?: boolean;
  verbose?: boolean;
  debug?: boolean;
}

/** The project in which the command was typed. Where nothing marks one, it is the whole repository, as for an audit. */
export function auditedRoot(): string {
  return holderOfRuns(findProjectRoot(typedIn()));
}

/** The folder that the user typed the command in. `npm run` moves to the package's own, and leaves this behind. */
export function typedIn(): string {
  const { INIT_CWD, npm_config_local_prefix } = process.env;
  return INIT_CWD && npm_config_local_prefix === process.cwd() && INIT_CWD.startsWith(process.cwd())
    ? INIT_CWD
    : process.cwd();
}

export function withSelectionFlags(command: Command): Command {
  return command
    .option(
      "--pattern <glob>",
      "scenario files, relative to the scenario folder or the current one (repeatable)",
      collect,
    )
    .option("--tag <tag>", "only scenarios with this tag (repeatable)", collect)
    .option("--agent <name>", "the agent under test; also selects its folder under evals/agents")
    .addOption(
      new Option("--subagent <name>", "the same, for a sub-agent, which is then spoken to directly").conflicts("agent"),
    )
    .option("--suite <name>", "the scenarios that config/<name>.json lists")
    .addOption(new Option("--core", `the same as --suite ${CORE_SUITE}`).conflicts("suite"))
    .option("--shard <i/n>", "take the i-th of n shares of the scenarios", parseShard);
}

export function withPlayFlags(command: Command): Command {
  withSelectionFlags(command)
    .option("--runtime <name>", `the program that the agent runs in: ${RUNTIMES.map(({ name }) => name).join(", ")}`)
    .option(
      "--model <model>",
      'a real model, such as provider/model; "scripted", or "pinned" for each scenario\'s own',
    );
  return withTrialFlags(command);
}

/** How trials are played, whatever their runtime and model. */
export function withTrialFlags(command: Command): Command {
  return command
    .addOption(graderOption())
    .option("--prompt-variant <name>", "use .opencode/prompts/<group>/<agent>/<name>.md as the agent's prompt")
    .option("--timeout <ms>", "the time for each turn", wholeNumber(MOST.timeout))
    .option("--concurrency <n>", "trials at once (default: 4, or fewer when scripted)", wholeNumber(MOST.concurrency))
    .option("--budget <dollars>", "start no more trials once this is spent", parseDollars)
    .option("--max-trials <n>", "start no more than this many trials", wholeNumber())
    .option("--sandbox", "confine the agent's commands, or refuse to run (the default on a real model)")
    .option("--no-sandbox", "let the agent's commands run with your rights")
    .option("--keep", "store a copy of each trial's final workspace")
    .option("--json", "print one JSON document");
}

/** For the commands that judge what is already recorded. */
export function withGraderFlags(command: Command): Command {
  return command
    .addOption(graderOption())
    .option("--budget <dollars>", "ask the grader about no more trials once this is spent", parseDollars);
}

function graderOption(): Option {
  return new Option(
    "--grader <model>",
    'the model that answers judge rules and reads unclear words, as [RUNTIME:]MODEL, or "none"',
  );
}

export function withReportFlags(command: Command): Command {
  return command
    .option("--junit <file>", "write JUnit XML", outputFile("JUnit XML"))
    .option("--markdown <file>", "write Markdown, for a pull-request comment or a job summary", outputFile("Markdown"));
}

/** Reads the absolute path of a file to write. It is checked now, not after the trials have been paid for. */
export function outputFile(kind: OutputKind): (value: string) => string {
  return (value) => {
    if (value.startsWith("--")) throw new InvalidArgumentError("It must be a file's name.");
    const path = resolve(typedIn(), value);
    checkOutputFile(path, kind);
    return path;
  };
}

/** A typed path as the project spells it. It starts from the current folder if it is there, else from the project's. */
export function projectPath(root: string, typed: string): string {
  const path = typed.replaceAll("\\", "/");
  const fromHere = resolve(realpathSync(typedIn()), path);
  return relative(root, existsSync(fromHere) ? fromHere : resolve(root, path)) || ".";
}

export function repeatOption(description: string): Option {
  return new Option("--repeat <n>", description).argParser(wholeNumber(MOST.repeat));
}

export function selectionOf(
  { pattern = [], tag, agent, subagent, suite, core, shard }: SelectionFlags,
  operands: string[] = [],
): Selection {
  const patterns = pattern.length + operands.length > 0 ? [...pattern, ...operands] : undefined;
  const from = patterns && (relative(findProjectRoot(typedIn()), typedIn()) || undefined);
  return { patterns, from, tags: tag, agent: agent ?? subagent, suite: core ? CORE_SUITE : suite, shard };
}

export function settingsOf(flags: PlayFlags): RunSettings {
  const {
    runtime,
    model,
    agent,
    subagent,
    promptVariant,
    timeout,
    repeat,
    concurrency,
    budget,
    maxTrials,
    keep,
    debug,
    evaluators,
  } = flags;
  return {
    runtime: runtime?.toLowerCase(),
    model,
    grader: flags.grader,
    agent: agent ?? subagent,
    promptVariant,
    timeout,
    repeat,
    concurrency,
    budget,
    maxTrials,
    sandbox: flags.sandbox,
    keep: keep ?? debug,
    evaluators,
  };
}

export function collect(value: string, earlier: string[] = []): string[] {
  if (value.trim() === "") throw new InvalidArgumentError("It must not be empty.");
  return [...earlier, value];
}

export function wholeNumber(most: number = Number.MAX_SAFE_INTEGER): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= 1 && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(
      `It must be a whole number from 1${most < Number.MAX_SAFE_INTEGER ? ` to ${most}` : " up"}.`,
    );
  };
}

function parseDollars(value: string): number {
  const dollars = Number(value.replace(/^\$/, ""));
  if (dollars > 0 && Number.isFinite(dollars)) return dollars;
  throw new InvalidArgumentError("It must be an amount above zero, such as 2.50.");
}

function parseShard(value: string): Selection["shard"] {
  const [, index = 0, total = 0] = (/^(\d+)\/(\d+)$/.exec(value) ?? []).map(Number);
  if (index >= 1 && index <= total && total <= MAX_SHARDS) return { index, total };
  throw new InvalidArgumentError(`It must be i/n with i from 1 to n and n at most ${MAX_SHARDS}, such as 1/3.`);
}
