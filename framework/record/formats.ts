// What Conduct stores is read through this file. A new optional field needs nothing here. Any other change raises the
// format's version and adds a migration.
import { InputError } from "../base/input/problem.ts";
import { timelineFrom1, trialFrom1 } from "./migrations.ts";

/** The version of each format that is written today. */
export const VERSIONS = { run: 1, trial: 2, timeline: 2, baseline: 2, ledger: 1 } as const;

export const FORMAT_1_RUNTIME = "opencode";

export type Format = keyof typeof VERSIONS;
type Fields = Record<string, unknown>;

export interface Migration {
  format: Format;
  /** It turns this version into the next. */
  from: number;
  /** The value is as the file holds it, and not yet checked. */
  apply(stored: Fields): Fields;
}

/** Oldest first. */
export const MIGRATIONS: Migration[] = [
  { format: "trial", from: 1, apply: trialFrom1 },
  { format: "timeline", from: 1, apply: timelineFrom1 },
  // Format 1 knew one runtime. The `conductVersion` that it lacks tells the gate how little else it recorded.
  { format: "baseline", from: 1, apply: (stored) => ({ ...stored, runtime: FORMAT_1_RUNTIME }) },
];

/** Brings the fields of a value that was stored in `version` up to date. */
export function migrate(format: Format, stored: Fields, version: number): Fields {
  return MIGRATIONS.reduce(
    (value, step) => (step.format === format && step.from >= version ? step.apply(value) : value),
    stored,
  );
}

/** A file's value in today's format. One without a valid `version` is returned as it is, for its reader to refuse. */
export function upToDate(format: Format, stored: unknown, file: string, versionLine: number = 1): unknown {
  const version = (stored as Fields | null | undefined)?.version;
  if (typeof version !== "number") return stored;
  if (version > VERSIONS[format])
    throw InputError.at(file, versionLine, `has format ${version}, from a newer Conduct. Upgrade to read it.`);
  if (!Number.isInteger(version) || version < 1) return stored;
  return { ...migrate(format, stored as Fields, version), version: VERSIONS[format] };
}
