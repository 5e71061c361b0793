// Checks that a loader writes into a rule, for what users' files can ask and the rule language has no key for.
import type { About } from "../language/shown.ts";

interface Regex {
  regex: string;
  flags?: string;
}

export interface Bounds {
  atLeast: number;
  atMost?: number;
}

/** A call, in the names of a `Spelling`. One that was only tried counts. */
export interface CallPattern {
  tool: string;
  /** A regular expression on its arguments, as JSON. */
  json?: string;
}

/** The names by which a check's author knows things, where they are not ours. */
export interface Spelling {
  tools: Record<string, { name: string; arguments?: Record<string, string> }>;
  /** By the start of our name for an MCP server's tool. */
  prefixes: Record<string, string>;
  /** PLUGIN:NAME, by name. */
  skills: Record<string, string>;
}

/** What one argument must be: of a JSON type, a match, or one of some values. */
export type Demand = { type: string } | Regex | { oneOf: unknown[] };

export type ExactCheck =
  /** How often a pattern occurs in what the rule is about. */
  | ({ kind: "text"; about: Exclude<About, "changes">; pattern: Regex; spelling?: Spelling } & Bounds)
  | ({ kind: "calls"; calls: CallPattern; spelling: Spelling } & Bounds)
  /** Both occur, and the first of one comes before the first of the other. */
  | { kind: "order"; before: CallPattern; after: CallPattern; spelling: Spelling }
  | ({ kind: "new files" | "left files"; glob: string } & Bounds)
  /** By dotted path, for every call of the tool. */
  | { kind: "arguments"; tool: string; demands: Record<string, Demand> }
  /** Whether one of these skills is taken. With none listed, whether any is. */
  | { kind: "trigger"; skills: string[]; wanted: boolean }
  | { kind: "impossible"; reason: string };

/** Once one of these tools is called, the trial is not the one that its author meant, and the rule is undecided. */
export interface Spoiler {
  tools: string[];
  reason: string;
}
