// Programs that change files without naming them. A live run sees which; in a transcript it stays undecided.
import type { SimpleCommand } from "./commands.ts";
import { type FileUse, looksLikePath } from "./file-use.ts";
import { formattedBy } from "./formatters.ts";
import { isInterpreter } from "./interpreters.ts";
import { UNKNOWN } from "./words.ts";

const INLINE_FLAG = /^(?:-[cep]?|--eval|--print|-command)$/i;
const DELETING_CODE = /\b(?:unlink|rmtree|rmdir|rm|rimraf|removedirs|remove-item)(?:Sync|_rf?)?\b/i;
/** Lists and maps have a `remove` or a `delete` too, so these count only in code that names a file library. */
const REMOVING_CODE = /\b(?:remove|delete)(?:Sync|_\w+)?\b/i;
const FILE_LIBRARY = /\b(?:os|fs|fse|Deno|Bun|File|FileUtils|Dir|Directory)\b/;
const MOVING_CODE = /\b(?:rename|move|mv|os\.replace)(?:Sync)?\s*\(/;
const IMPORT = /\b(?:require|import)\(([^)]*)\)|\bfrom (\S+) import .*|\bimport .* from (\S+)|\bimport (\w[\w., ]*)/g;
const READING_LIBRARY = /^['"]?(?:(?:node:)?(?:fs|path)|json|sys|re|yaml|tomllib|collections|math|.*\.json)['"]?$/;
const ACTING_CODE =
  /write|append|dump|exec|spawn|eval|import_|\bopen(?:Sync)?\([^)]*,|\.(?!(?:read\w+|exists|l?stat)Sync)\w+Sync|promises|\bfs\.(?!read|exists|l?stat)/i;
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

/** Whether code uses only well-known libraries, and no part of them that writes or starts a program. */
function onlyComputes(code: string, program: string): boolean {
  const libraries = Array.from(code.matchAll(IMPORT), (found) => found.slice(1).join("").split(/, */)).flat();
  const rest = code.replace(
    /std(?:out|err)\.write|json\.dumps|\.append\(|, *(?:encoding=['"][\w-]+['"]|['"]r[bt]?['"])/g,
    "",
  );
  // Other languages reach files and programs with no library.
  const isKnown = libraries.length > 0 || (/^(?:node|python)/.test(program) && /console\.log|print\(/.test(code));
  return isKnown && libraries.every((name) => READING_LIBRARY.test(name)) && !ACTING_CODE.test(rest);
}

/** Whether code, in any of the usual languages, gives a sign of deleting files. */
export function deletesFiles(code: string): boolean {
  return DELETING_CODE.test(code) || (REMOVING_CODE.test(code) && FILE_LIBRARY.test(code));
}

/** The code that an interpreter is given on its command line or its standard input. */
export function inlineCodeOf({ program, args, standardInput }: SimpleCommand): string | undefined {
  if (!isInterpreter(program)) return undefined;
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
