import { posix } from "node:path";
import { groupBy } from "../../base/text/lists.ts";
import { migrate, VERSIONS } from "../../record/formats.ts";
import type { Seal, TracedFile, TracedRange, TraceRecord } from "../../record/intents.ts";
import { type Fields, mapsIn, textIn } from "./fields.ts";
import { noChangeIn } from "./outcomes.ts";

export const MUTATION_CLASSES = ["AST_REFACTOR", "INTENT_EVOLUTION"] as const;
export type MutationClass = (typeof MUTATION_CLASSES)[number];

type Labels = Pick<TracedFile, "intent_id" | "mutation_class">;

const PATH_KEYS =
  "relative_path path file_path relativePath filePath relative_file_path relativeFilePath file target".split(" ");
const HASH_KEYS = ["content_hash", "contentHash", "newContentHash", "sha256"];

export function isMutationClass(value: unknown): value is MutationClass {
  return MUTATION_CLASSES.some((name) => name === value);
}

/** Reads one JSON value of the ledger. If it is no record, returns the reason as a string. */
export function toRecord(value: unknown, line: number): TraceRecord | string {
  const [stored] = Array.isArray(value) ? [] : mapsIn(value);
  if (!stored) return "a record must be a JSON object";
  // The version of what Conduct adds to an Agent Trace record. Other tools' records have none, and need no migration.
  const version = Number(mapsIn(stored.metadata)[0]?.conduct_format);
  if (version > VERSIONS.ledger)
    return "this record is in a newer format than this Conduct reads. Upgrade agent-conduct.";
  const record = version >= 1 ? migrate("ledger", stored, version) : stored;

  const metadata = mapsIn(record.metadata);
  const listed = Array.isArray(record.files)
    ? record.files.flatMap((file) => mapsIn(typeof file === "string" ? { path: file } : file))
    : [];
  const files = listed.length > 0 ? listed : [record];
  const conversations = files.flatMap((file) => mapsIn(file.conversations));
  const levels = [record, ...listed, ...conversations, ...metadata];
  const contributors = levels.flatMap((level) => mapsIn(level.contributor));
  const ranges = [...files, ...conversations].flatMap((level) => mapsIn(level.ranges));
  const outer = [record, ...metadata];
  const traced = files.flatMap((file) => toFiles(file, outer));
  const common = (key: keyof Labels, elsewhere: () => string | undefined): string | undefined => {
    const value = traced.length > 0 ? traced[0]?.[key] : elsewhere();
    if (traced.some((file) => file[key] !== value)) return undefined;
    for (const file of traced) file[key] = undefined;
    return value;
  };
  const tool = textIn(outer, ["tool_name", "toolName", "tool", "endpoint", "operation"]);
  return {
    line,
    id: textIn([record], ["id", "trace_id"]),
    timestamp: timeOf(record.timestamp ?? record.ts),
    intent_id: common("intent_id", () => intentIn(levels)),
    mutation_class: common("mutation_class", () => classIn([...levels, ...ranges])),
    req_id: textIn(levels, ["req_id", "reqId"]) ?? relatedAs("request", levels),
    contributor: textIn(contributors, ["type", "entity_type"])?.toLowerCase(),
    model: textIn([...contributors, record], ["model_id", "model_identifier", "modelId"]),
    runtime: /^urn:([\w-]+):session:/.exec(textIn(conversations, ["url"]) ?? "")?.[1],
    revision: textIn(mapsIn(record.vcs), ["revision", "revision_id"]),
    tool,
    outcome: textIn([record], ["outcome", "status"]),
    // Conduct records only changes, by whatever tool.
    no_change: version >= 1 ? undefined : noChangeIn(outer, tool),
    sealed: version >= 1 ? sealIn(metadata) : undefined,
    files: traced,
  };
}

function intentIn(levels: Fields[]): string | undefined {
  return (
    textIn(levels, ["intent_id", "intentId"]) ??
    relatedAs("intent", levels) ??
    relatedAs("specification", levels) ??
    textIn(levels, ["spec_id"])
  );
}

function classIn(levels: Fields[]): string | undefined {
  return textIn(levels, ["mutation_class", "mutationClass"]);
}

function relatedAs(type: string, levels: Fields[]): string | undefined {
  const related = levels.flatMap((level) => mapsIn(level.related));
  return textIn(
    related.filter((item) => String(item.type).toLowerCase() === type),
    ["value"],
  );
}

function sealIn(metadata: Fields[]): Seal | undefined {
  const [seal] = metadata.flatMap((level) => mapsIn(level.sealed));
  return (
    seal && {
      age: String(seal.age),
      files: mapsIn(seal.files).map((file) => ({
        salt: String(file.salt),
        digest: String(file.digest),
        change_digest: textIn([file], ["change_digest"]),
        out_of_scope: file.out_of_scope === true || undefined,
      })),
    }
  );
}

/** One entry for each intent that the file's conversations name. */
function toFiles(file: Fields, outer: Fields[]): TracedFile[] {
  const conversations = mapsIn(file.conversations);
  const ofFile = (): string | undefined => intentIn([file, ...conversations, ...outer]);
  if (conversations.length < 2) return toFile(file, conversations, outer, ofFile());
  const byIntent = groupBy(conversations, (conversation) => intentIn([conversation, file, ...outer]) ?? ofFile());
  return [...byIntent].flatMap(([intent_id, own]) => toFile(file, own, outer, intent_id));
}

function toFile(file: Fields, conversations: Fields[], outer: Fields[], intent_id: string | undefined): TracedFile[] {
  const path = textIn([file], PATH_KEYS);
  if (path === undefined) return [];
  const ranges = [file, ...conversations].flatMap((level) => mapsIn(level.ranges));
  const numbered = ranges.flatMap((range): TracedRange[] => {
    const [start_line, end_line] = [
      Number(range.start_line ?? range.startLine),
      Number(range.end_line ?? range.endLine),
    ];
    return start_line >= 0 && end_line >= 0 ? [{ start_line, end_line, content_hash: hashIn([range]) }] : [];
  });
  return [
    {
      path: posix.normalize(path.replaceAll("\\", "/")),
      // A range without line numbers stands for the whole file.
      content_hash: hashIn(numbered.length > 0 ? [file] : [file, ...ranges]),
      deleted: file.deleted === true || undefined,
      change_hash: textIn([file], ["change_hash"]),
      out_of_scope: file.out_of_scope === true || undefined,
      intent_id,
      mutation_class: classIn([file, ...conversations, ...outer, ...ranges]),
      ranges: numbered,
    },
  ];
}

function hashIn(maps: Fields[]): string | undefined {
  return textIn(maps, HASH_KEYS)?.replace(/^(?:sha256:)?([\da-f]{64})$/i, (_, hex) => `sha256:${hex.toLowerCase()}`);
}

/** Tells a time in seconds from one in milliseconds: as seconds this is past the year 5000, and as milliseconds it is in 1973. */
const FIRST_MILLISECOND_TIME = 1e11;

function timeOf(value: unknown): string | undefined {
  if (typeof value !== "number") return typeof value === "string" ? value : undefined;
  return new Date(value < FIRST_MILLISECOND_TIME ? value * 1000 : value).toJSON() ?? undefined;
}

/** The part of a record that is under an intent, if any is. */
export function partUnder(intent: string, record: TraceRecord): TraceRecord | undefined {
  if (record.intent_id === intent) return record;
  const files = record.files.filter((file) => file.intent_id === intent);
  return files.length > 0 ? { ...record, intent_id: intent, files } : undefined;
}

/** The intents or classes of files that differ in them, for people: "INT-1, INT-2". */
export function labelsOf(files: TracedFile[], key: keyof Labels): string | undefined {
  return [...new Set(files.flatMap((file) => file[key] ?? []))].join(", ") || undefined;
}

/** Whether a record is encrypted, and no key has opened it. */
export function isUnopened({ sealed, files }: Pick<TraceRecord, "sealed" | "files">): boolean {
  return sealed !== undefined && files.length === 0;
}

/** Whether a record that no key has opened tells of a change out of scope, which its seal does not hide. */
export function isSealedOutOfScope(record: TraceRecord): boolean {
  return isUnopened(record) && Boolean(record.sealed?.files.some(({ out_of_scope }) => out_of_scope));
}

/** A file's ranges for people: "1-4, 9". */
export function describeRanges({ ranges }: TracedFile): string {
  return ranges.map(({ start_line: start, end_line: end }) => (start === end ? start : `${start}-${end}`)).join(", ");
}

/** "src/a.ts:1-4, 9". */
export function describeFile(file: TracedFile): string {
  const lines = describeRanges(file);
  return `${file.path}${file.deleted ? " deleted" : lines && `:${lines}`}`;
}
