import type { ImportedFile } from "./imported-file.ts";
import type { Json } from "./json.ts";

/** What reads one format of transcript. */
export type Importer = DocumentImporter | RecordImporter;

interface Format {
  /** The `source` of its timelines. */
  format: string;
  title: string;
  /** Whether a JSON value is a document, or a record, of this format. */
  recognises(value: Json): boolean;
  /** Text that only the start of such a file has, for telling a damaged one from a foreign file. */
  mark: RegExp;
  /** Globs of what the runtime keeps among its transcripts, and is none. */
  notTranscripts?: string[];
  /** The folder in which the runtime keeps more of this transcript, if there is one. */
  sideFolderOf?(path: string): string | undefined;
  /** Asks the user's own copy of the runtime for a project's sessions that were active after a time. */
  ownSessions?(root: string, since: number): SessionStore;
}

/** For a file that is one JSON document. */
export interface DocumentImporter extends Format {
  readDocument(document: Json, path: string): ImportedFile;
  /**
   * For a format in which any file may be a sub-agent's, known by its path: how such a file starts, and text that it
   * holds if it refers to others. One that refers to none need not be read until its family is known.
   */
  leaf?: { start: RegExp; reference: string };
}

/** For a file of one JSON record a line. */
export interface RecordImporter extends Format {
  readRecords(records: Iterable<Json>): ImportedFile;
}

/** Sessions that a runtime keeps in a place of its own, and can save as files. */
export interface SessionStore {
  /** Without those of sub-agents. */
  ids: string[];
  /** Where a session is to be saved. Nothing for an id that cannot be a session's. */
  pathFor(id: string): string | undefined;
  /** Whether the file there still holds all of the session. */
  isSaved(id: string, path: string): boolean;
  save(id: string, path: string): void;
}
