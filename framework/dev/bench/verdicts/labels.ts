// A labelled folder holds transcripts, the conduct.yaml that judges them, labels.jsonl and exchanges.jsonl.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** What `rule` should say of the user turn that holds `callId`. */
export interface Label {
  file: string;
  rule: string;
  callId: string;
  verdict: "kept" | "broken";
  why?: string;
  /** How the turn was drawn. */
  stratum?: string;
  /** It was drawn from rules that were known to be wrong, so it stays out of the share of reports that are real. */
  extra?: boolean;
}

/** The end of an agent's turn, and the start of the user's next. */
export interface Exchange {
  agent: string;
  user: string;
  proposes: boolean;
  reply: "approve" | "deny" | "other";
}

export function readLabels(folder: string): Label[] {
  const labels = readLines<Label & { repository?: string; path?: string }>(join(folder, "labels.jsonl"));
  return labels.map((label) => (label.repository ? { ...label, file: `${label.repository}/${label.path}` } : label));
}

export function readExchanges(folder: string): Exchange[] {
  return readLines(join(folder, "exchanges.jsonl"));
}

function readLines<Line>(file: string): Line[] {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n") : [];
  return lines.filter((line) => line.trim()).map((line) => JSON.parse(line.trim()));
}
