import { type FileHandle, open, stat } from "node:fs/promises";
import { join } from "node:path";
import { isUnder } from "../../base/files/globs.ts";
import { InputError, messageOf, type Problem } from "../../base/input/problem.ts";
import { MEGABYTE } from "../../base/input/text-file.ts";
import type { TraceRecord } from "../../record/intents.ts";
import { LEDGER_FILE } from "../folder.ts";
import { Repository } from "../git/repository.ts";
import { isUnopened, partUnder, toRecord } from "./record.ts";
import { type Opener, openerFor } from "./sealing.ts";
import { filesSetAside } from "./set-aside.ts";
import { valuesIn } from "./values.ts";

const CHUNK = MEGABYTE / 16;
/** The most that may lie between two records that each start a line. */
const MAX_STRETCH = 32 * MEGABYTE;
/** A filtered query reads a ledger up to this size whole, and so reports every broken record in it. */
const FULLY_CHECKED = 8 * MEGABYTE;
const TAIL = MEGABYTE / 2;
const NEWLINE = 0x0a;
const SPACE = 0x20;
const COMMENT = 0x23;
const OPEN = 0x7b;
const CLOSE = 0x7d;

export interface LedgerQuery {
  intent?: string;
  /** A file, a folder or a glob, from the project's root. */
  file?: string;
  /** Files of age private keys, which open sealed records. */
  identities?: string[];
  /** Told of each sealed record that no key opens, even if `file` then leaves it out. */
  onSealed?: (record: TraceRecord) => void;
  /** Told of each record that cannot be read. The rest are read all the same. */
  onProblem?: (problem: Problem) => void;
}

/** Streams the records of the ledger at `root` in the order written. A project without a ledger has none. */
export function readLedger(root: string, query: LedgerQuery = {}): AsyncGenerator<TraceRecord> {
  return readLedgerFiles(filesOfLedger(root), LEDGER_FILE, query);
}

/** The ledger's own file, and those of its records that are set aside while git works. */
export function filesOfLedger(root: string): string[] {
  return [join(root, LEDGER_FILE), ...filesSetAside(new Repository(root))];
}

/** Streams the records of some files that make one ledger. `name` is what problems call it. */
export async function* readLedgerFiles(paths: string[], name: string, query: LedgerQuery): AsyncGenerator<TraceRecord> {
  const opener = query.identities?.length ? await openerFor(query.identities) : undefined;
  for (const path of paths) yield* readPart(path, name, query, opener);
}

async function* readPart(path: string, name: string, query: LedgerQuery, opener?: Opener): AsyncGenerator<TraceRecord> {
  const { intent, file, onSealed } = query;
  const onProblem = (problem: Problem): void => query.onProblem?.({ ...problem, file: name });
  const ledger = await openLedger(path, name);
  if (!ledger) return;
  try {
    const mention = ledger.size > FULLY_CHECKED ? plainPartOf(intent ?? file ?? "") : undefined;
    for (let start = 0, line = 1, length = CHUNK; start < ledger.size; ) {
      const bytes = await readAt(ledger.handle, start, length);
      const end = bytes.length < length ? bytes.length : lastBreakIn(bytes);
      if (bytes.length === 0) return;
      const hidesPaths = intent === undefined && bytes.includes('"sealed"');
      const text = bytes.toString("utf8", 0, Math.max(end, 0));
      const records = recordsIn(text, { intent, onProblem }, line, hidesPaths ? undefined : mention);
      let next = records.next();
      for (; !next.done; next = records.next()) {
        const record = next.value.sealed && opener ? await opened(next.value, opener) : next.value;
        if (isUnopened(record)) onSealed?.(record);
        if (file === undefined || record.files.some((each) => isUnder(each.path, file))) yield record;
      }
      line = next.value;
      [start, length] = end > 0 ? [start + end, CHUNK] : [start, widened(length, line, name)];
    }
  } finally {
    await ledger.handle.close();
  }
}

async function opened(record: TraceRecord, opener: Opener): Promise<TraceRecord> {
  const { sealed, line } = record;
  const [inside] = recordsIn((sealed && (await opener(sealed))) ?? "", {}, line);
  return inside ? { ...inside, sealed } : record;
}

/** An intent's latest records of changes, newest first. Reads from the end, and only as far back as it must. */
export async function recentRecords(root: string, intent: string, most: number): Promise<Omit<TraceRecord, "line">[]> {
  const ledger = await openLedger(join(root, LEDGER_FILE));
  if (!ledger) return [];
  const mention = plainPartOf(intent);
  let found: TraceRecord[] = [];
  try {
    for (let end = ledger.size, length = TAIL; end > 0 && found.length < most; ) {
      const start = Math.max(0, end - length);
      const bytes = await readAt(ledger.handle, start, end - start);
      const first = start === 0 ? 0 : firstBreakIn(bytes);
      if (first >= 0 && bytes.includes(mention ?? ""))
        found = [...recordsIn(bytes.toString("utf8", first), { intent }, 1, mention), ...found].filter(
          ({ no_change }) => !no_change,
        );
      [end, length] = first >= 0 ? [start + first, TAIL] : [end, widened(length, 0)];
    }
  } finally {
    await ledger.handle.close();
  }
  const timeOf = ({ timestamp = "" }: TraceRecord): number => Date.parse(timestamp) || 0;
  return found
    .reverse()
    .sort((a, b) => timeOf(b) - timeOf(a))
    .slice(0, most)
    .map(({ line: _withinTail, ...record }) => record);
}

/** The records in some of a ledger's text, whose first line is `line`. Returns the line on which it ends. */
export function* recordsIn(
  text: string,
  { intent, onProblem }: Pick<LedgerQuery, "intent" | "onProblem"> = {},
  line: number = 1,
  mention?: string,
): Generator<TraceRecord, number> {
  const values = valuesIn(text, line, mention);
  for (let next = values.next(); ; next = values.next()) {
    if (next.done) return next.value;
    const found = next.value;
    const record = "problem" in found ? found.problem : toRecord(found.value, found.line);
    if (typeof record === "string")
      onProblem?.({ file: LEDGER_FILE, line: found.line, severity: "warning", message: record });
    else {
      const part = intent === undefined ? record : partUnder(intent, record);
      if (part) yield part;
    }
  }
}

/** Text that any line about this name must hold, so others can be skipped unparsed. It has no wildcard, and nothing that JSON escapes. */
function plainPartOf(name: string): string | undefined {
  const [literal = ""] = name.split(/[[{(!]/);
  return literal.match(/[\w-]+/g)?.sort((a, b) => b.length - a.length)[0];
}

/** In valid JSON no `{` follows a `}`, so a line break between the two lies between records. */
function isBreak(bytes: Buffer, newline: number): boolean {
  let [before, after] = [newline, newline + 1];
  while (bytes[after] !== NEWLINE && (bytes[after] ?? OPEN) <= SPACE) after++;
  if (bytes[after] !== OPEN && bytes[after] !== COMMENT) return false;
  while ((bytes[before] ?? OPEN) <= SPACE) before--;
  return bytes[before] === CLOSE;
}

function firstBreakIn(bytes: Buffer): number {
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1))
    if (isBreak(bytes, at)) return at + 1;
  return -1;
}

function lastBreakIn(bytes: Buffer): number {
  for (let at = bytes.lastIndexOf(NEWLINE); at > 0; at = bytes.lastIndexOf(NEWLINE, at - 1))
    if (isBreak(bytes, at)) return at + 1;
  return -1;
}

function widened(length: number, line: number, name: string = LEDGER_FILE): number {
  if (length < MAX_STRETCH) return length * 2;
  throw InputError.at(
    name,
    line,
    `runs on for more than the limit of ${MAX_STRETCH / MEGABYTE} MB without a record that starts a line`,
  );
}

async function readAt(handle: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

async function openLedger(
  path: string,
  name: string = LEDGER_FILE,
): Promise<{ handle: FileHandle; size: number } | undefined> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) throw new Error("it is not a file");
    return { handle: await open(path), size: stats.size };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw InputError.at(name, 1, `cannot be read: ${messageOf(error)}`);
  }
}
