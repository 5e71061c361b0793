// What a run's page is drawn from. It is worked out beforehand, so the browser judges nothing.
import type { Outcome, Violation } from "../../rules/judge.ts";
import type { Counts, Interval } from "../../store/statistics.ts";

export interface RunPage {
  page: "run";
  id: string;
  /** The command that made the run, and its model. */
  about: string[];
  startedAt: string;
  /** What one of its trials is called. */
  noun: "trial" | "transcript";
  verdict: { tone: Outcome; headline: string; reasons: string[] };
  /** Set when the model was scripted. */
  scripted?: string;
  notices: string[];
  counts: Record<Standing, number>;
  durationMs?: number;
  usage?: string;
  /** The grader's calls and cost, which `usage` leaves out. */
  grading?: string;
  trials: TrialRow[];
  /** A comparison's page has `comparison` in place of `rates`. */
  rates?: RateTable;
  comparison?: ComparisonTable;
  /** What an audit's page opens on. */
  audit?: AuditRules;
  tables: TextTable[];
  /** Oldest first, ending with this run. */
  trend: TrendPoint[];
}

/** A trial of any outcome may also have an undecided rule. */
export type Standing = Outcome | "undecided";

export interface TrialRow {
  /** Names it in the page's address. */
  key: string;
  /** Its id, with its file where another has that id too. */
  scenario: string;
  name: string;
  file: string;
  attempt: number;
  /** When a transcript began, in milliseconds. */
  startedAt?: number;
  /** What a search sees besides: each finding and warning, and what a transcript's user said. */
  searched: string;
  outcome: Outcome;
  reason?: string;
  /** The first of each kind of violation that made it fail. */
  causes: Cause[];
  /** The first finding of each rule that the record cannot decide. */
  undecided: Cause[];
  /** The first of each kind of violation that only warns. */
  warnings: Cause[];
  /** The counts in the page's tables that it is one of. */
  groups: string[];
  /** Such as "broke context-loading" and "kept approval-gate". */
  rules: string[];
  taskTypes: string[];
  /** In a comparison, its side's letter and label. */
  side?: string;
  runtime?: string;
  agent?: string;
  model: string;
  toolCalls: number;
  durationMs: number;
  usage?: string;
  /** The grader's calls and cost, which `usage` leaves out. */
  grading?: string;
  packed?: PackPlace;
  /** In a gate's run: its scenario's place in the gate's order, and whether its failures were taken for noise. */
  gated?: { rank: number; noise: boolean };
}

export type Cause = Pick<Violation, "rule" | "type" | "message">;

/** Where in the page a trial's detail lies. */
export interface PackPlace {
  pack: number;
  index: number;
}

export type PassRate = Counts & Interval;

/** What leads from a row, or a count in it, to its trials. */
export type RowFilter = Partial<Record<"scenario" | "group", string>>;

export interface RateTable {
  title: string;
  hint: string;
  subject: string;
  /** The heading of the shares. */
  measure: string;
  footnote?: string;
  rows: RateRow[];
}

export interface RateRow {
  label: string;
  filter: RowFilter;
  /** Absent when nothing was judged. */
  share?: PassRate;
  baseline?: PassRate;
  note?: string;
  tags: Tag[];
}

export interface AuditRules {
  hint: string;
  rows: RuleRow[];
  notes: string[];
  /** Their Mondays, oldest first, with none left out. */
  weeks: string[];
  commits: InstructionCommit[];
}

export interface RuleRow extends Record<"broken" | "undecided", number> {
  rule: string;
  /** Absent for a rule whose occasions are not known. */
  kept?: number;
  /** The calls that the guard refused. */
  stopped?: number;
  /** Its instruction, or else its description. */
  words?: string;
  place?: string;
  share?: PassRate;
  /** What stands for a share where it has none. */
  figure: string;
  latest?: { trial: string; text: string; broken: boolean };
  /** One for each of the audit's weeks. */
  weekly: (PassRate | null)[];
}

export interface InstructionCommit {
  hash: string;
  /** In milliseconds. */
  at: number;
  subject: string;
  files: string[];
}

export interface ComparisonTable {
  hint: string;
  rows: { label: string; sides: ComparedSide[] }[];
}

/** One side, in one scenario or in all. */
export interface ComparedSide {
  letter: string;
  label: string;
  filter: RowFilter;
  share?: PassRate;
  /** Against the first side, from -1 to 1. */
  difference?: Interval & { estimate: number; text: string; verdict: Tag };
}

export interface TextTable {
  title: string;
  hint: string;
  heads: string[];
  rows: { filter?: RowFilter; cells: Cell[] }[];
}

export type Cell = string | Tag;

export interface Tag {
  text: string;
  tone: Outcome;
  filter?: RowFilter;
}

export interface TrendPoint {
  startedAt: string;
  share: PassRate;
  /** The prompt files that differ from the run before. */
  changed: string[];
}
