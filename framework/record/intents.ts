// Intents and ledger records, as plain data.

export interface IntentFacts {
  /** As they stood when the trial began. */
  intents: Intent[];
  /** What the trial added to the ledger. */
  records: TraceRecord[];
  unreadable: { line: number; message: string }[];
  /** Whether the ledger still starts with all that it held before. */
  earlierIntact: boolean;
  /** Of each file that changed; null for one that is gone. */
  finalHashes: Record<string, string | null>;
  /** The true hash of each range that a record names, by "FILE-HASH START-END"; null where there are no such lines. */
  rangeHashes: Record<string, string | null>;
}

/** One entry of the intents file, whichever way the file spells its keys. */
export interface Intent {
  id: string;
  name: string;
  status?: string;
  description?: string;
  owned_scope: string[];
  constraints: string[];
  acceptance_criteria: string[];
  /** Set where its records must be sealed. */
  sensitive?: true;
  /** For a sensitive intent: the age recipients that the file lists, valid or not. */
  encrypt_to?: string[];
}

/** One record of the ledger, whichever tool wrote it and however that tool spells its keys. */
export interface TraceRecord {
  /** Where it starts in the ledger. */
  line: number;
  id?: string;
  timestamp?: string;
  /** Absent too where its files are under different intents. Each file then has its own. */
  intent_id?: string;
  mutation_class?: string;
  req_id?: string;
  /** `ai` or `human`, in Conduct's own records. */
  contributor?: string;
  model?: string;
  /** The program that the agent ran in, where the record names its session as Conduct's do. */
  runtime?: string;
  revision?: string;
  tool?: string;
  /** Some tools record calls that failed too. */
  outcome?: string;
  /** Set where the call that it tells of changed nothing, and why not. */
  no_change?: NoChange;
  /** Set on an encrypted record. It has no `files` unless a key opened it. */
  sealed?: Seal;
  files: TracedFile[];
}

export type NoChange = "failed" | "denied" | "unfinished" | "read-only";

export interface Seal {
  /** The whole record, as an armoured age file. */
  age: string;
  files: SealedFile[];
}

/** Enough to tell whether a given path and hash are the ones recorded, and no more. */
export interface SealedFile {
  salt: string;
  digest: string;
  /** The same, with the hash of the change in place of the content's. */
  change_digest?: string;
  out_of_scope?: boolean;
}

export interface TracedFile {
  path: string;
  /** Of the whole file. A real SHA-256 is spelled `sha256:` and lower-case hex; anything else is left as written. */
  content_hash?: string;
  deleted?: boolean;
  /**
   * A hash of how the file differs from the last commit. It stays the same when git carries the change onto another
   * commit.
   */
  change_hash?: string;
  /** The intent did not allow this change. */
  out_of_scope?: boolean;
  /** These two are set only where the file's differ from the whole record's. */
  intent_id?: string;
  mutation_class?: string;
  ranges: TracedRange[];
}

export interface TracedRange {
  start_line: number;
  end_line: number;
  content_hash?: string;
}
