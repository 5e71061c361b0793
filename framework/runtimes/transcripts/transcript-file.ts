import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { type ParseErrorCode, printParseErrorCode, visit } from "jsonc-parser";
import { InputError, type Problem } from "../../base/input/problem.ts";
import { MEGABYTE, readTextFile } from "../../base/input/text-file.ts";
import { count } from "../../base/text/phrases.ts";
import type { ImportedFile } from "./imported-file.ts";
import type { Importer, RecordImporter } from "./importer.ts";
import { IMPORTERS } from "./importers.ts";
import { decoded, type Json } from "./json.ts";
import { headOf, linesOf, MAX_BYTES, MAX_VALUE_BYTES } from "./lines.ts";

/** How many lines may pass before one that shows the format. */
const MAX_SNIFFED = 200;
const EXPORT_AGAIN = "Export it again, straight to a file: a pipe can cut an export short.";
const DOCUMENT_IMPORTERS = IMPORTERS.filter((importer) => "readDocument" in importer);
const RECORD_IMPORTERS = IMPORTERS.filter((importer) => "readRecords" in importer);
const TITLES = IMPORTERS.map(({ title }) => title);

/** A file that is no transcript at all, as against a damaged one. */
export class ForeignFile extends InputError {}

/** Reads one transcript, telling its format by its content. `name` is how messages call it. */
export function readTranscript(path: string, name: string): { imported: ImportedFile; problems: Problem[] } {
  if (statSync(path).size > MAX_BYTES) throw new InputError(`is larger than the limit of ${MAX_BYTES / MEGABYTE} MB`);
  const { importer, document, head } = sniff(path);
  if (importer) return readRecords(path, name, importer);
  const whole =
    document ?? (hasMark(DOCUMENT_IMPORTERS, head) || /^\s*\{\s*$/m.test(head) ? readDocument(path, name, head) : {});
  const reader = DOCUMENT_IMPORTERS.find((each) => each.recognises(whole));
  if (reader) return { imported: reader.readDocument(whole, path), problems: [] };
  if (hasMark(RECORD_IMPORTERS, head)) throw new InputError("is cut off, or is not saved as one JSON record a line");
  if (head.includes("\0")) throw new ForeignFile("is not UTF-8 text. If it is a transcript, save it as UTF-8.");
  throw new ForeignFile(
    head.trim() ? `is not a transcript of ${TITLES.slice(0, -1).join(", ")} or ${TITLES.at(-1)}` : "is empty",
  );
}

/** Whether a file may be another's sub-agent, and has none of its own. It takes no parsing to tell. */
export function isLeaf(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > MAX_VALUE_BYTES) return false;
  const head = headOf(path);
  return DOCUMENT_IMPORTERS.some(({ leaf }) => leaf?.start.test(head) && !readFileSync(path).includes(leaf.reference));
}

function hasMark(importers: Importer[], text: string): boolean {
  return importers.some(({ mark }) => mark.test(text));
}

function sniff(path: string): { importer?: RecordImporter; document?: Json; head: string } {
  let head = "";
  let seen = 0;
  for (const line of linesOf(path)) {
    const text = line.toString();
    const value = decoded(text.trim()) ?? {};
    head += `${text.slice(0, 2000)}\n`;
    if (DOCUMENT_IMPORTERS.some((each) => each.recognises(value)))
      return { document: statSync(path).size - line.length < 200 ? value : undefined, head };
    const importer = RECORD_IMPORTERS.find((each) => each.recognises(value));
    if (importer) return { importer, head };
    if (text.trim() === "{" || ++seen >= MAX_SNIFFED) break;
  }
  return { head };
}

function readDocument(path: string, name: string, head: string): Json {
  const text = readTextFile(path, MAX_VALUE_BYTES, name);
  // Piped output may start with a status line.
  const start = Math.max(text.indexOf("{"), 0);
  try {
    return JSON.parse(text.slice(start));
  } catch {
    if (!hasMark(DOCUMENT_IMPORTERS, head + text.slice(0, 2000))) return {};
    const { offset, length, cause } = firstFault(text.slice(start));
    const line = text.slice(0, start + offset).split("\n").length;
    const isCut =
      cause !== "EndOfFileExpected" &&
      start + offset + length >= text.trimEnd().length - 1 &&
      !text.trimEnd().endsWith("\n}");
    throw InputError.at(name, line, isCut ? `is cut off. ${EXPORT_AGAIN}` : `is not valid JSON (${cause})`);
  }
}

/** JSON.parse does not always say where it failed. */
function firstFault(text: string): { offset: number; length: number; cause: string } {
  let fault: ReturnType<typeof firstFault> | undefined;
  const onError = (code: ParseErrorCode, offset: number, length: number): void => {
    fault ??= { offset, length, cause: printParseErrorCode(code) };
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // It recurses, and JSON.parse does not.
  }
  return fault ?? { offset: 0, length: 0, cause: "nested too deeply to say where" };
}

function readRecords(
  path: string,
  name: string,
  importer: RecordImporter,
): { imported: ImportedFile; problems: Problem[] } {
  const unreadable: number[] = [];
  let last = 0;
  function* records(): Generator<Json> {
    let number = 0;
    for (const line of linesOf(path)) {
      number++;
      const text = line.toString().trim();
      if (!text) continue;
      last = number;
      const record = isUtf8(line) ? decoded(text) : undefined;
      if (record) yield record;
      else unreadable.push(number);
    }
  }
  const imported = importer.readRecords(records());
  const [line] = unreadable;
  if (line === undefined) return { imported, problems: [] };
  imported.gaps.push({ kind: line === last ? "ending" : "damage" });
  const fault =
    line === last
      ? "is cut off at this line"
      : `has ${count(unreadable.length, "line")} that cannot be read as JSON in UTF-8, starting here`;
  return {
    imported,
    problems: [{ file: name, line, severity: "warning", message: `${fault}. The rest is judged, but cannot pass.` }],
  };
}
