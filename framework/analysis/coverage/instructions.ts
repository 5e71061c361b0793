// Which items of the instruction files some rule quotes.
import { groupBy } from "../../base/text/lists.ts";
import { instructionFilesOf } from "../../project/instruction-files.ts";
import { plain } from "../../project/instructions.ts";
import type { Project } from "../../project/project.ts";
import type { UserRule } from "../../rules/language/schema.ts";
import { levelAt, structuralLines } from "../ablation/sections.ts";

const LIST_MARK = /^\s*(?:[-*+]|\d+[.)])\s+/;
const TABLE_ROW = /^\s*\|/;
const TABLE_RULE = /^\s*\|[\s|:-]*$/;
/** A rule across the page, an import of another file, or a tag alone on its line. */
const NO_WORDS = /^\s*(?:[-=*_ ]+|@\S+|<[^<>]+>)$/;
const FENCE = /^\s*(?:```|~~~)/;

export interface InstructionCoverage {
  items: InstructionItem[];
  covered: number;
  total: number;
  /** From 0 to 100, not rounded. */
  percent: number;
  /** The rules whose instruction no file has. */
  gone: string[];
}

/** A paragraph, list item or table row, with the code that follows it. */
export interface InstructionItem {
  file: string;
  line: number;
  /** The nearest above it, or nothing. */
  heading: string;
  text: string;
  rules: string[];
}

export function instructionCoverageOf(project: Project, rules: UserRule[]): InstructionCoverage {
  const quoting = rules.filter(({ instruction }) => instruction !== undefined);
  const files = instructionFilesOf(
    project,
    quoting.flatMap(({ source }) => source?.file ?? []),
  );
  const items = files.flatMap(({ file, text }) => withRules(itemsOf(file, text), quoting));
  const quoted = new Set(items.flatMap((item) => item.rules));
  const covered = items.filter((item) => item.rules.length > 0).length;
  const gone = [...new Set(quoting.flatMap(({ id, source }) => (source || quoted.has(id) ? [] : id)))];
  return { items, covered, total: items.length, percent: items.length > 0 ? (100 * covered) / items.length : 0, gone };
}

function itemsOf(file: string, content: string): InstructionItem[] {
  const raw = content.replace(/^\ufeff/, "").split(/\r\n?|\n/);
  const lines = structuralLines(raw);
  const items: InstructionItem[] = [];
  let heading = "";
  let open: InstructionItem | undefined;
  let inCode = false;
  for (const [index, line] of lines.entries()) {
    const written = raw[index] ?? "";
    const isFence: boolean = !line && FENCE.test(written);
    inCode = isFence ? !inCode : inCode && !line;
    const isHead = TABLE_ROW.test(line) && TABLE_RULE.test(lines[index + 1] ?? "");
    if (levelAt(lines, index, false)) [heading, open] = [line.replace(/^[\s#]+|[\s#]+$/g, ""), undefined];
    else if (isFence || isHead || TABLE_RULE.test(line) || NO_WORDS.test(line) || !(line || (inCode && written.trim())))
      continue;
    else if (open && (inCode || (lines[index - 1] && !LIST_MARK.test(line) && !TABLE_ROW.test(line))))
      open.text += ` ${written.trim()}`;
    else {
      open = { file, line: index + 1, heading, text: written.replace(LIST_MARK, "").trim(), rules: [] };
      items.push(open);
    }
  }
  return items;
}

/** A quotation may run over several items, and the same words may stand in several places. */
function withRules(items: InstructionItem[], rules: UserRule[]): InstructionItem[] {
  const words = items.map(({ text }) => plain(text));
  const quotes = rules.map(({ id, instruction = "", source }) => ({
    id,
    source,
    quote: plain(instruction).replace(/\.$/, ""),
  }));
  const starting = groupBy(quotes, ({ source }) =>
    items.findLastIndex(({ file, line }) => file === source?.file && line <= source.line),
  );
  return items.map((item, index) => {
    const own = words[index] ?? "";
    const isContinued = ({ source, quote }: (typeof quotes)[number]): boolean =>
      source?.file === item.file &&
      source.line <= item.line &&
      own.includes(" ") &&
      quote.includes(own.replace(/\.$/, ""));
    const found = quotes.filter((each) => (each.quote && own.includes(each.quote)) || isContinued(each));
    const begun = (starting.get(index) ?? []).filter(({ quote }) => !words.some((text) => text.includes(quote)));
    return { ...item, rules: [...new Set([...found, ...begun].map(({ id }) => id))] };
  });
}
