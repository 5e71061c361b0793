// Inline code that plainly changes no file.

const IMPORT = /\b(?:require|import)\(([^)]*)\)|\bfrom (\S+) import .*|\bimport .* from (\S+)|\bimport (\w[\w., ]*)/g;
const READING_LIBRARIES = new Set(
  `fs path url util crypto assert json sys re yaml tomllib collections math datetime decimal fractions itertools functools
  csv ast hashlib base64 textwrap string statistics time random uuid pprint typing platform glob os.path urllib.parse
  xml.etree.ElementTree importlib.metadata`.split(/\s+/),
);
const ACTING_CODE =
  /write|append|dump|exec|spawn|eval|import_|\bopen(?:Sync)?\([^)]*,|\.(?!(?:read\w+|exists|l?stat)Sync)\w+Sync|promises|\bfs\.(?!read|exists|l?stat)/i;
/** A statement that imports, prints, asserts or only keeps a value. */
const ASKS =
  /^(?:$|#|-\w+$|-$|(?:import|from|require|require_relative|assert|puts|pp?) |p?print\(|console\.log\(|(?:const |let )?[\w{}, ]+=)/;
/** Libraries that reach files and programs, and the usual names of functions that are called for their effect. */
const HAS_EFFECTS = [
  /`|%x|\b(?:os|subprocess|shutil|pathlib|fileinput|child_process|fs|File|FileUtils|Dir|IO|Bun|Deno|system|p?open)\b/,
  /(?:\b|_)(?:main|run|save|gen|generate|build|export|create|update|sync|fix|format|download|extract|to)(?:_\w+|[A-Z]\w*)?\(/,
];

/** Whether code uses only the reading parts of well-known libraries, or calls other code only to show its result. */
export function onlyComputes(code: string, program: string): boolean {
  const rest = code.replace(
    /std(?:out|err)\.write|json\.dumps|\.append\(|, *(?:encoding=['"][\w-]+['"]|['"]r[bt]?['"])/g,
    "",
  );
  if (ACTING_CODE.test(rest)) return false;
  const libraries = Array.from(code.matchAll(IMPORT), (found) => found.slice(1).join("").split(/, */)).flat();
  // Other languages reach files and programs with no library.
  const isKnown = libraries.length > 0 || (/^(?:node|python)/.test(program) && /console\.log|print\(/.test(code));
  return (isKnown && libraries.every(onlyReads)) || onlyAsks(code);
}

function onlyReads(library: string): boolean {
  const name = library.replace(/['";]|node:| as \w+/g, "");
  return READING_LIBRARIES.has(name) || name.endsWith(".json");
}

function onlyAsks(code: string): boolean {
  return (
    /\b(?:print\(|puts |console\.log\(|assert )/.test(code) &&
    code.split(/[;\n]/).every((statement) => ASKS.test(statement.trim())) &&
    !HAS_EFFECTS.some((sign) => sign.test(code))
  );
}
