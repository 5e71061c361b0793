import { stripVTControlCharacters } from "node:util";
import type { SimpleCommand } from "../shell/commands.ts";
import { isUnknown } from "../shell/words.ts";
import { formatted } from "../shell/written-text.ts";

/** What a runtime adds to a command's output in its own voice. */
const RUNTIMES_NOTE = /^(?:\((?:\w+ completed with )?no output\)|Shell cwd was reset to .*|Exit code \d+)$/;

/** A stretch of output, and the commands that may have printed it. */
export interface PrintoutSection {
  commands: SimpleCommand[];
  lines: string[];
}

/** A command line's output, split at the headings that the line itself echoes. It is read only when asked for. */
export class Printout {
  readonly commands: SimpleCommand[];
  /** The runtime left some of it out. */
  readonly truncated: boolean;
  readonly #output: string;
  #lines?: string[];

  constructor(output: string, commands: SimpleCommand[], truncated: boolean) {
    this.#output = output;
    this.commands = commands;
    this.truncated = truncated;
  }

  get lines(): string[] {
    this.#lines ??= stripVTControlCharacters(this.#output.trimEnd())
      .split(/\r\n?|\n/)
      .map((line) => line.trimEnd())
      .filter((line) => !RUNTIMES_NOTE.test(line));
    return this.#lines;
  }

  sections(): PrintoutSection[] {
    const { lines } = this;
    const headings = this.commands.map(echoedBy);
    const sections: PrintoutSection[] = [];
    let [commands, start]: [SimpleCommand[], number] = [[], 0];
    for (const [index, command] of this.commands.entries()) {
      const heading = headings[index];
      const at = heading && !isUnknown(heading) && !command.conditional ? lines.indexOf(heading, start) : -1;
      // A heading that the output holds more or less often than it is echoed may be a program's own line.
      if (at < 0 || timesIn(lines, heading) !== timesIn(headings, heading)) commands.push(command);
      else {
        sections.push({ commands, lines: lines.slice(start, at) });
        [commands, start] = [[], at + 1];
      }
    }
    return [...sections, { commands, lines: lines.slice(start) }];
  }
}

/** The line that an `echo` or a `printf` shows. */
export function echoedBy({ program, args, output }: SimpleCommand): string | undefined {
  if (output !== "shown") return undefined;
  if (program === "printf" && args[0]?.endsWith("\\n"))
    return formatted(args).replaceAll("\\n", "\n").trim() || undefined;
  if (program !== "echo") return undefined;
  return (args[0] === "-e" ? args.slice(1).join(" ").replaceAll("\\n", "\n") : args.join(" ")).trim() || undefined;
}

function timesIn<Item>(items: Item[], wanted: Item): number {
  return items.filter((item) => item === wanted).length;
}
