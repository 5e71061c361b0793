import { remembered } from "../../base/text/remember.ts";
import type { SimpleCommand } from "./commands.ts";
import { parseOptions } from "./options.ts";
import { VIEWERS } from "./viewers.ts";

/** Lines of a file, counted from 1. An `end` of Infinity is the file's end; a negative `start` counts from the end. */
export interface LineRange {
  start: number;
  end: number;
}

/** What a command that only prints files sends to its standard output. */
export interface Printed {
  path: string;
  lines: LineRange;
}

export const WHOLE_FILE: LineRange = { start: 1, end: Number.POSITIVE_INFINITY };
const DEFAULT_LINES = "10";

interface Printer {
  files: string[];
  ranges: LineRange[];
}

/** The files and lines that a command prints, following a pipe such as `cat FILE | head -20` back to its source. */
export const printedBy: (command: SimpleCommand) => Printed[] | undefined = remembered(findPrinted);

function findPrinted(command: SimpleCommand): Printed[] | undefined {
  const printer = printerOf(command);
  if (!printer) return undefined;
  const named = printer.files.filter((file) => file !== "-");
  const files = named.length > 0 ? named : command.inputs;
  if (files.length > 0) return files.flatMap((path) => printer.ranges.map((lines) => ({ path, lines })));

  const source = command.pipedFrom?.output === "piped" ? printedBy(command.pipedFrom) : undefined;
  const [only, ...others] = source ?? [];
  if (!only) return undefined;
  if (printer.ranges[0] === WHOLE_FILE) return source;
  if (others.length > 0) return [];
  return printer.ranges.flatMap((range) => narrow(only.lines, range).map((lines) => ({ path: only.path, lines })));
}

/** How many lines a `head` or a `tail` lets through. It is zero where that is not known. */
export function linesPassedBy({ program, args }: SimpleCommand): number {
  const [range] = program === "head" || program === "tail" ? (endPrinter(program, args)?.ranges ?? []) : [];
  return Math.max(0, program === "head" ? (range?.end ?? 0) : -(range?.start ?? 0));
}

function narrow(outer: LineRange, inner: LineRange): LineRange[] {
  if (outer.start < 0 || inner.start < 0) return outer === WHOLE_FILE ? [inner] : [];
  return [{ start: outer.start + inner.start - 1, end: Math.min(outer.end, outer.start + inner.end - 1) }];
}

function printerOf({ program, args }: SimpleCommand): Printer | undefined {
  switch (program) {
    case "cat":
      return { files: parseOptions(args).operands, ranges: [WHOLE_FILE] };
    case "less":
    case "more":
    case "bat":
      return { files: VIEWERS[program]?.(args).reads ?? [], ranges: [WHOLE_FILE] };
    case "nl":
      return { files: parseOptions(args, "b n s v w i").operands, ranges: [WHOLE_FILE] };
    case "head":
    case "tail":
      return endPrinter(program, args);
    case "awk":
      return /^(?:1|\{ ?print(?: \$0)? ?\})$/.test(args[0] ?? "")
        ? { files: args.slice(1), ranges: [WHOLE_FILE] }
        : undefined;
    case "sed":
      return sedPrinter(args);
    default:
      return undefined;
  }
}

function endPrinter(program: "head" | "tail", args: string[]): Printer | undefined {
  const modern = args.map((arg, index) => (/^-\d+$/.test(arg) && args[index - 1] !== "-n" ? `-n${arg.slice(1)}` : arg));
  const options = parseOptions(modern, "n c lines bytes");
  const amount = options.values("n", "lines").at(-1) ?? DEFAULT_LINES;
  if (options.has("f", "F", "follow")) return undefined;
  if (options.has("c", "bytes") || !/^\+?\d+$/.test(amount) || Number(amount) === 0)
    return { files: options.operands, ranges: [] };
  const lines = Number(amount);
  const range =
    program === "head" ? { start: 1, end: lines } : { ...WHOLE_FILE, start: amount.startsWith("+") ? lines : -lines };
  return { files: options.operands, ranges: [range] };
}

/** A sed command's scripts and files, and whether it edits them in place. */
export function sedArguments(args: string[]): { scripts: string[]; files: string[]; inPlace: boolean; quiet: boolean } {
  // `-i.bak` carries a suffix, and BSD's `-i ''` an empty word.
  const plain = args
    .map((arg) => arg.replace(/^(-[nrEsuz]*i).+/, "$1"))
    .filter((arg, index) => arg !== "" || args[index - 1] !== "-i");
  const options = parseOptions(plain, "e f expression file");
  const given = options.has("e", "f", "expression", "file");
  return {
    scripts: given ? options.values("e", "f", "expression", "file") : options.operands.slice(0, 1),
    files: options.operands.slice(given ? 0 : 1),
    inPlace: options.has("i", "in-place"),
    quiet: options.has("n", "quiet", "silent"),
  };
}

function sedPrinter(args: string[]): Printer | undefined {
  const { scripts, files, inPlace, quiet } = sedArguments(args);
  if (inPlace) return undefined;
  const quitsAt = /^(\d+)q$/.exec(scripts.join(";"))?.[1];
  if (!quiet) return quitsAt ? { files, ranges: [{ start: 1, end: Number(quitsAt) }] } : undefined;
  const ranges: LineRange[] = [];
  for (const instruction of scripts.flatMap((script) => script.split(";")).filter((piece) => piece.trim())) {
    const match = /^(?:(\d+)(?:,(\+?\d+|\$))?)?\s*p$/.exec(instruction.trim());
    if (!match) return undefined;
    const [, start, end = start] = match;
    ranges.push(
      start === undefined
        ? WHOLE_FILE
        : {
            start: Number(start),
            end: end === "$" ? WHOLE_FILE.end : Number(end) + (end?.startsWith("+") ? Number(start) : 0),
          },
    );
  }
  return { files, ranges };
}
