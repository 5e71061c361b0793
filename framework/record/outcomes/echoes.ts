// What a command line prints about itself: `echo "exit: $?"`, or `&& echo passed || echo failed`.
import { groupBy } from "../../base/text/lists.ts";
import { commandsOf, type SimpleCommand } from "../shell/commands.ts";
import { isIncidental } from "../shell/programs.ts";
import { isSuccess, notePrinted, type Outcomes } from "./outcome.ts";
import { echoedBy, type Printout } from "./printout.ts";

const STATUS = /^([^\0]*)\0\$(?:\?|\{\?\}|\{(?:PIPESTATUS\[(\d)\]|pipestatus\[(\d)\])(?::-\$\?)?\})([^\0]*)$/;

interface StatusEcho {
  before: string;
  after: string;
  /** The commands whose exit code it prints: zero if all of them succeeded. */
  about: SimpleCommand[];
}

export function readEchoes(printout: Printout, outcomes: Outcomes): void {
  const echoes = printout.commands.filter((command) => echoedBy(command));
  if (echoes.length === 0 || printout.truncated) return;
  const statuses = echoes.flatMap((echo) => statusEchoOf(echo) ?? []);
  for (const alike of groupBy(statuses, ({ before, after }) => `${before}\0${after}`).values()) {
    const codes = printout.lines.flatMap((line) => codeIn(line, alike[0]) ?? []);
    if (codes.length !== alike.length) continue;
    for (const [index, { about }] of alike.entries()) {
      const succeeded = about[0] && isSuccess(codes[index] ?? 0, about[0]);
      if (succeeded !== undefined) notePrinted(outcomes, withoutIncidental(about), succeeded);
    }
  }
  const [last, twin] = echoes.filter((echo) => echoedBy(echo) === printout.lines.at(-1));
  // Any other command after it could have printed the same line.
  if (!last || twin || !printout.commands.slice(printout.commands.indexOf(last)).every(isIncidental)) return;
  if (last.fallbackFor) notePrinted(outcomes, withoutIncidental(last.fallbackFor), false);
  else if (echoes.at(-1)?.fallbackFor) notePrinted(outcomes, commandsOf(last.guard), true);
}

function statusEchoOf(echo: SimpleCommand): StatusEcho | undefined {
  const [matched, before = "", fromZero, fromOne, after = ""] = STATUS.exec(echoedBy(echo) ?? "") ?? [];
  if (!matched) return undefined;
  const { follows = echo.fallbackFor ?? [] } = echo;
  if ((fromZero ?? fromOne) === undefined) return { before, after, about: follows };
  // In `A && B | C`, if A failed, the printed exit codes are A's. So they count for the pipe only if nothing else can
  // have run last.
  const [end, ...earlier] = withoutIncidental(follows);
  const pipe: SimpleCommand[] = [];
  for (let command = end; command; command = command.pipedFrom) pipe.unshift(command);
  const element = pipe[Number(fromZero ?? Number(fromOne) - 1)];
  return { before, after, about: element && earlier.every((each) => pipe.includes(each)) ? [element] : [] };
}

function codeIn(line: string, { before = "", after = "" }: Partial<StatusEcho> = {}): number | undefined {
  const middle =
    line.startsWith(before) && line.endsWith(after) ? line.slice(before.length, line.length - after.length) : "";
  return /^\d{1,3}$/.test(middle) ? Number(middle) : undefined;
}

function withoutIncidental(commands: SimpleCommand[]): SimpleCommand[] {
  return commands.filter((command) => !isIncidental(command));
}
