// Programs that change files without naming them. A live run sees which; in a transcript it stays undecided.
import type { SimpleCommand } from "./commands.ts";
import { type FileUse, looksLikePath } from "./file-use.ts";
import { formattedBy } from "./formatters.ts";
import { isInterpreter } from "./interpreters.ts";
import { onlyComputes } from "./reading-code.ts";
import { UNKNOWN } from "./words.ts";

const INLINE_FLAG = /^(?:-[cep]?|--eval|--print|-command)$/i;
const DELETING_CODE = /\b(?:unlink|rmtree|rmdir|rm|rimraf|removedirs|remove-item)(?:Sync|_rf?)?\b/i;
/** Lists and maps have a `remove` or a `delete` too, so these count only in code that names a file library. */
const REMOVING_CODE = /\b(?:remove|delete)(?:Sync|_\w+)?\b/i;
const FILE_LIBRARY = /\b(?:os|fs|fse|Deno|Bun|File|FileUtils|Dir|Directory)\b/;
const MOVING_CODE = /\b(?:rename|move|mv|os\.replace)(?:Sync)?\s*\(/;
const QUOTED_WORD = /(?<=['"`])[\w./~*-]+(?=['"`])/g;

/** What a program that we know nothing else about gives a sign of doing to files. */
export function unnamedUseOf(command: SimpleCommand): FileUse {
  const code = inlineCodeOf(command);
  const text = code ?? "";
  const formatted = formattedBy(command);
  const whatever = (verb: string): string[] => [`${UNKNOWN}whatever ${command.program} ${verb}`];
  return {
    mayRead: text.match(QUOTED_WORD)?.filter(looksLikePath),
    writes:
      (code !== undefined && !onlyComputes(code, command.program)) || unpacks(command)
        ? whatever("changes")
        : (formatted ?? []),
    rewrites: formatted !== undefined,
    deletes: deletesFiles(text) ? whatever("deletes") : [],
    moves: MOVING_CODE.test(text) ? whatever("moves") : [],
  };
}

/** Whether code, in any of the usual languages, gives a sign of deleting files. */
export function deletesFiles(code: string): boolean {
  return DELETING_CODE.test(code) || (REMOVING_CODE.test(code) && FILE_LIBRARY.test(code));
}

/** The code that an interpreter is given on its command line or its standard input. */
export function inlineCodeOf({ program, args, standardInput }: SimpleCommand): string | undefined {
  if (!isInterpreter(program)) return undefined;
  if (args[0]?.endsWith("manage.py") && args[1] === "shell") return [...args.slice(2), standardInput ?? ""].join("\n");
  // From a script or a module on, the options are that script's.
  const script = args.findIndex((arg) => !arg.startsWith("-") || arg === "-m");
  const own = script < 0 ? args : args.slice(0, script);
  if (own.some((arg) => /^(?:-[vV]|--version|--test|--help)$/.test(arg))) return undefined;
  return script < 0 || own.some((arg) => INLINE_FLAG.test(arg)) ? [...args, standardInput ?? ""].join("\n") : undefined;
}

function unpacks({ program, args }: SimpleCommand): boolean {
  if (program === "tar") return /^-?[a-z]*x/.test(args[0] ?? "") || args.includes("--extract") || args.includes("-x");
  return program === "unzip" && !args.some((arg) => /^-[lptv]$/.test(arg));
}
