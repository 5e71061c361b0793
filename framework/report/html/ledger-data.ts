// What the ledger's page is drawn from.

export interface LedgerPage {
  page: "ledger";
  source: string;
  notices: string[];
  /** Newest first. */
  mutations: ChartedChange[];
}

/** One record's change to one file. */
export interface ChartedChange {
  /** In milliseconds. Absent when the record has no time that can be read. */
  time?: number;
  intent: string;
  /** What the intents file calls it. */
  intentName?: string;
  outOfScope?: boolean;
  file: string;
  class: string;
  /** Such as "lines 1-12, 40" or "deleted". */
  extent: string;
  details: [name: string, value: string][];
}
