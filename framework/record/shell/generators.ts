// Generators, which choose their own files and print each one.
import { posix } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { SimpleCommand } from "./commands.ts";
import type { FileUse } from "./file-use.ts";
import { withoutInterpreter } from "./test-runners.ts";
import { UNKNOWN } from "./words.ts";

interface Generator {
  /** How its arguments start. */
  asked: RegExp;
  /** A line about one file. With no `verb`, the file is new. */
  line: RegExp;
}

const RAILS: Generator = {
  asked: /^(?:g|generate|d|destroy) \w/,
  line: /^ *(?<verb>create|remove|force|insert|append|prepend|gsub|subtract) {2,}(?<path>\S+)$/gm,
};
const DJANGO: Generator = { asked: /^makemigrations\b/, line: /^ +(?<path>\S*migrations\S+\.py):?$/gm };
const SCHEMATICS: Generator = { asked: /^(?:g|generate) \S/, line: /^(?<verb>CREATE|UPDATE|DELETE) (?<path>\S+)/gm };
const GENERATORS = new Map<string, Generator>([
  ["rails", RAILS],
  ...["manage.py", "django-admin"].map((name) => [name, DJANGO] as const),
  ...["nx", "ng", "nest"].map((name) => [name, SCHEMATICS] as const),
  ["alembic", { asked: /^revision\b/, line: /^ *Generating (?<path>\S+\.py) /gm }],
]);
const PRETENDS = /^(?:--(?:check|dry-?run|pretend|help)|-[hp])$/i;

/** The files that a generator changed, as far as its output names them. Nothing for any other program. */
export function generatedBy(command: SimpleCommand, output: string): FileUse | undefined {
  if (command.followed || command.taught?.changes) return undefined;
  const [program = "", ...args] = withoutInterpreter(command);
  const generator = GENERATORS.get(posix.basename(program));
  if (!generator?.asked.test(args.join(" "))) return undefined;
  if (args.some((arg) => PRETENDS.test(arg))) return { opaque: true };
  const lines = Array.from(stripVTControlCharacters(output).matchAll(generator.line), ({ groups = {} }) => groups);
  const pathsWhere = (verbs: RegExp): string[] =>
    lines.flatMap(({ verb = "create", path = "" }) => (verbs.test(verb) ? path : []));
  const isWhole = lines.length > 0 ? command.output === "shown" : output.includes("No changes detected");
  const rest = isWhole ? [] : [`${UNKNOWN}whatever ${posix.basename(program)} ${args[0]} changes`];
  const undoes = /^d/.test(args[0] ?? "");
  return {
    creates: pathsWhere(/^create/i),
    writes: [...pathsWhere(/^(?!create|remove|delete)/i), ...(undoes ? [] : rest)],
    deletes: [...pathsWhere(/^(?:remove|delete)/i), ...(undoes ? rest : [])],
    opaque: true,
  };
}
