import colors from "picocolors";
import { oneLine } from "../text/terminal.ts";
import { ALL_TYPES, type Share } from "./shares.ts";

const HEADER = ["Rule", "Task type", "Kept", "Share", "Undecided"];
const TEXT_COLUMNS = 2;

/** The table of shares, for a terminal. */
export function renderShares(shares: Share[]): string {
  const rows = shares.map(({ rule, taskType, kept, broken, undecided, share }) => [
    taskType === ALL_TYPES ? oneLine(rule) : "",
    oneLine(taskType),
    `${kept}/${kept + broken}`,
    // Rounded down, so that 100% means every task.
    share === null ? "-" : `${Math.floor((kept * 100) / (kept + broken))}%`,
    String(undecided),
  ]);
  const widths = HEADER.map((_, column) => Math.max(...[HEADER, ...rows].map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]): string =>
    `  ${row.map((cell, column) => cell[column < TEXT_COLUMNS ? "padEnd" : "padStart"](widths[column] ?? 0)).join("  ")}`;
  return [colors.bold("Tasks that kept each rule:"), colors.dim(line(HEADER)), ...rows.map(line)].join("\n");
}
