// Whether each program of a shell command ran and succeeded. The call's exit code speaks for only some of them.

import { type CommandLine, commandsOf, type SimpleCommand } from "../shell/commands.ts";
import { printedBy } from "../shell/printing.ts";
import { isIncidental } from "../shell/programs.ts";
import type { Call } from "../timeline.ts";
import { keptPartsOf } from "../trimmed-output.ts";
import { readEchoes } from "./echoes.ts";
import { readMissingFiles } from "./missing.ts";
import { notePrinted, type ProgramOutcome } from "./outcome.ts";
import { Printout } from "./printout.ts";
import { readExitCodes } from "./recorded.ts";
import { readReports } from "./reports.ts";

type Ending = Partial<Pick<Call, "status" | "output" | "exitCode" | "exits" | "truncated">>;

/** The outcome of each command of a line. Recorded exit codes come first, and what was printed fills in the rest. */
export function outcomesOf(line: CommandLine, call: Ending): Map<SimpleCommand, ProgramOutcome> {
  const { commands } = line;
  if (call.status === "refused") return new Map(commands.map((each) => [each, { ran: false, succeeded: false }]));
  const outcomes = byCallsExitCode(line, call);
  const { output, exits } = call;
  if (output === undefined || (call.status === "unknown" ? output === "" : commands.length < 2)) return outcomes;
  if (exits) readExitCodes(call, line, outcomes);
  if (!line.loops) readMissingFiles(output, commands, outcomes);
  creditGuards(outcomes);
  followGuards(outcomes);
  const isOpen = ([command, { succeeded }]: [SimpleCommand, ProgramOutcome]): boolean =>
    succeeded === undefined && !isIncidental(command);
  if (line.loops || keptPartsOf(output) || ![...outcomes].some(isOpen)) return outcomes;
  const printout = new Printout(output, commands, call.truncated === true);
  readEchoes(printout, outcomes);
  readReports(printout, outcomes);
  creditHosts(commands, outcomes);
  creditGuards(outcomes);
  followGuards(outcomes);
  return outcomes;
}

function byCallsExitCode(
  { commands, success }: CommandLine,
  { status, output }: Ending,
): Map<SimpleCommand, ProgramOutcome> {
  const vouchedFor = new Set(status === "ok" ? commandsOf(success) : []);
  // With no exit code, a file was printed unless something complained.
  const hasNoComplaint = status === "unknown" && !/No such file|Permission denied|Is a directory/.test(output ?? "");
  const outcomeOf = (command: SimpleCommand): ProgramOutcome => {
    const held = (guard: SimpleCommand): boolean =>
      isIncidental(guard) || vouchedFor.has(guard) || (hasNoComplaint && printedBy(guard) !== undefined);
    const certain = !command.conditional && commandsOf(command.guard).every(held);
    const failed = status === "failed" && success?.command === command;
    return {
      ran: (certain && (status !== "unknown" || Boolean(output))) || vouchedFor.has(command) || undefined,
      succeeded: failed ? false : vouchedFor.has(command) || undefined,
    };
  };
  return new Map(commands.map((command) => [command, outcomeOf(command)]));
}

/** `docker exec` and `ssh` end as the one command does that they run, which comes just before them. */
function creditHosts(commands: SimpleCommand[], outcomes: Map<SimpleCommand, ProgramOutcome>): void {
  for (const [index, command] of commands.entries()) {
    const [host, { knownBy, succeeded } = {}] = [commands[index + 1], outcomes.get(command)];
    if (command.remote && !commands[index - 1]?.remote && host && !host.remote && knownBy && succeeded)
      notePrinted(outcomes, [host], true);
  }
}

/** A command whose report was printed did run, so those that it waited on had succeeded. */
function creditGuards(outcomes: Map<SimpleCommand, ProgramOutcome>): void {
  for (const [{ guard }, { ran, knownBy }] of outcomes)
    if (ran && knownBy === "output") notePrinted(outcomes, commandsOf(guard), true);
}

/** Works out, from the outcomes that are known, which of the commands that waited on them ran. */
function followGuards(outcomes: Map<SimpleCommand, ProgramOutcome>): void {
  if (![...outcomes.values()].some(({ knownBy }) => knownBy)) return;
  const of = (command: SimpleCommand): ProgramOutcome => outcomes.get(command) ?? {};
  for (const [{ guard, fallbackFor = [], conditional }, outcome] of outcomes) {
    if (outcome.knownBy) continue;
    const guards = commandsOf(guard).filter((each) => of(each).knownBy || !isIncidental(each));
    const stopped = guards.map(of).find(({ knownBy, succeeded }) => knownBy && succeeded === false);
    const needless = fallbackFor.length > 0 && fallbackFor.every((each) => of(each).succeeded ?? isIncidental(each));
    const knownBy =
      stopped?.knownBy ?? (needless ? fallbackFor.map(of).find((each) => each.knownBy)?.knownBy : undefined);
    if (knownBy) Object.assign(outcome, { ran: false, succeeded: false, knownBy });
    else if (!conditional && guards.every((each) => of(each).succeeded)) outcome.ran = true;
  }
}
