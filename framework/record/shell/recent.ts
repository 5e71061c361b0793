import { parseCommandLine } from "./command-line.ts";
import type { CommandLine, TaughtProgram } from "./commands.ts";
import type { WrittenFiles } from "./written-files.ts";

const MAX_LINES = 100;
const MAX_LENGTH = 500;
const recent = new Map<string, CommandLine>();

/** A parsed command line, which callers share and must not alter. Agents repeat commands, and a timeline is read often. */
export function recentlyParsed(
  text: string,
  folder: string,
  ignoresSetE: boolean,
  written?: WrittenFiles,
  programs?: TaughtProgram[],
): CommandLine {
  if (programs || text.length > MAX_LENGTH || written?.isNamedIn(text))
    return parseCommandLine(text, folder, ignoresSetE, written, programs);
  const key = `${ignoresSetE}\0${folder}\0${text}`;
  if (recent.size > MAX_LINES) recent.clear();
  const line = recent.get(key) ?? parseCommandLine(text, folder, ignoresSetE);
  recent.set(key, line);
  return line;
}
