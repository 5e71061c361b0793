// A report as plain text in a few shapes, so that the terminal and Markdown show the same thing and each escapes once.
import colors from "picocolors";
import { escapeMarkdown } from "../base/text/escape.ts";
import { oneLine } from "../base/text/terminal.ts";

export type Block =
  | { title: string }
  | { heading: string }
  | { text: string }
  | { strong: string }
  | { items: string[] }
  | { columns: string[]; rows: string[][] };

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_MARKDOWN = 60_000;
const MAX_MARKDOWN_BLOCK = 20_000;
const MAX_PADDED = 60;

/** A list under its heading, or nothing when it is empty. */
export function section(heading: string, items: string[]): Block[] {
  return items.length > 0 ? [{ heading }, { items }] : [];
}

/** A table without the columns in which every cell is empty, or nothing when it has no row. */
export function table(columns: string[], rows: string[][]): Block[] {
  const filled = columns.map((_, index) => rows.some((row) => row[index]));
  const kept = (cells: string[]): string[] => cells.filter((_, index) => filled[index]);
  return rows.length > 0 ? [{ columns: kept(columns), rows: rows.map(kept) }] : [];
}

export function blocksAsText(blocks: Block[]): string {
  const texts = blocks.map((block) => {
    if ("title" in block) return `${colors.bold(oneLine(block.title))}\n`;
    if ("heading" in block) return colors.bold(oneLine(block.heading));
    if ("strong" in block) return `${colors.bold(oneLine(block.strong))}\n`;
    if ("text" in block) return `${oneLine(block.text)}\n`;
    const lines =
      "items" in block ? block.items.map((item) => `- ${oneLine(item)}`) : aligned([block.columns, ...block.rows]);
    return lines.map((line) => `  ${line}\n`).join("");
  });
  return texts.join("\n").trimEnd();
}

/** Long lists and tables are cut, and say so, so that the whole fits a pull-request comment. */
export function blocksAsMarkdown(blocks: Block[]): string {
  const long = blocks.filter((block) => "items" in block || "rows" in block).length;
  const room = Math.min(MAX_MARKDOWN_BLOCK, MAX_MARKDOWN / long);
  const line = (cells: string[]): string => `| ${cells.map((cell) => escapeMarkdown(cell)).join(" | ")} |`;
  const texts = blocks.map((block) => {
    if ("title" in block) return `## ${escapeMarkdown(block.title)}`;
    if ("heading" in block) return `### ${escapeMarkdown(block.heading)}`;
    if ("strong" in block) return `**${escapeMarkdown(block.strong)}**`;
    if ("text" in block) return escapeMarkdown(block.text);
    if ("items" in block)
      return fitted(
        block.items.map((item) => `- ${escapeMarkdown(item)}`),
        room,
      );
    return `${line(block.columns)}\n${line(block.columns.map(() => "---"))}\n${fitted(block.rows.map(line), room)}`;
  });
  return `${texts.join("\n\n")}\n`;
}

function fitted(lines: string[], room: number): string {
  let used = 0;
  const shown = lines.filter((line) => {
    used += line.length + 1;
    return used <= room;
  });
  return [...shown, ...(shown.length < lines.length ? [`\n… and ${lines.length - shown.length} more.`] : [])].join(
    "\n",
  );
}

/** Rows padded to columns. The first is the heading. */
export function aligned(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell)));
  const widths = (cells.at(-1) ?? []).map((_, column) =>
    Math.min(
      MAX_PADDED,
      cells.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? "")), 0),
    ),
  );
  const padded = (cell: string, column: number): string =>
    cell + " ".repeat(Math.max(0, (widths[column] ?? 0) - widthOf(cell)));
  return cells.map((row, index) => (index === 0 ? colors.dim : String)(row.map(padded).join("  ").trimEnd()));
}

/** The marks that reports use take two columns. */
function widthOf(text: string): number {
  return text.length + (text.match(/[✅❌]/g)?.length ?? 0);
}
