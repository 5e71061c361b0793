/** A part of a prompt that can be taken out whole, with the sections inside it. */
export interface Section {
  /** A heading with its # marks, an element's opening tag, or a paragraph's first line. */
  title: string;
  /** Its first and last lines in the file, counted from 1. */
  firstLine: number;
  lastLine: number;
  /** How many other sections hold it. */
  depth: number;
  characters: number;
}

type Span = Pick<Section, "title" | "firstLine" | "lastLine">;

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})(.*)$/;
const HEADING = /^(\s*)(#{1,6})[ \t]+\S/;
const UNDERLINE = /^ {0,3}(=+|-+)\s*$/;
const LIST_ITEM = /^(?:[-*+]|\d+[.)])\s/;
const NOT_A_PARAGRAPH = /^\s*(?:$|[-*+>|<#]|\d+[.)]\s)/;
// Prompts are not well-formed XML, so tags are only paired by name, and those without a partner are text.
const TAG = /<(\/?)([\p{L}_][\p{L}\d_.:-]*)(\s(?:[^<>"]|"[^"]*")*)?>/gu;

/**
 * The sections of a prompt, in order: each Markdown heading's, and each XML element that has its lines to itself. Where
 * that leaves the prompt in one piece, each paragraph and list item is a section too.
 */
export function sectionsOf(prompt: string): Section[] {
  const raw = linesOf(prompt);
  const lines = structuralLines(raw);
  const elements = elementsOf(lines);
  const marked = [...elements, ...headingsOf(lines, elements)].sort((a, b) => a.firstLine - b.firstLine);
  const spans = marked.length > 1 || elements.length > 0 ? marked : withParagraphs(lines, raw, marked[0]);
  let holders: Span[] = [];
  return spans.map((span) => {
    holders = [...holders.filter(({ lastLine }) => lastLine >= span.firstLine), span];
    return {
      ...span,
      depth: holders.length - 1,
      characters: raw.slice(span.firstLine - 1, span.lastLine).join("").length,
    };
  });
}

export function without(prompt: string, { firstLine, lastLine }: Section): string {
  return linesOf(prompt)
    .toSpliced(firstLine - 1, lastLine - firstLine + 1)
    .join("");
}

function linesOf(text: string): string[] {
  return text.split(/(?<=\n)/);
}

/** The lines, with front matter, fenced code and comments blanked: what looks like a heading or a tag there is none. */
export function structuralLines(raw: string[]): string[] {
  const lines = raw.map((line) => line.trimEnd());
  const frontMatterEnd = lines[0] === "---" ? lines.indexOf("---", 1) : -1;
  let fence: string | undefined;
  let inComment = false;
  return lines.map((line, index) => {
    if (index <= frontMatterEnd) return "";
    if (!fence && (inComment || line.trimStart().startsWith("<!--"))) {
      inComment = !line.includes("-->");
      return "";
    }
    const [, marks, rest] = FENCE.exec(line) ?? [];
    if (!fence && !marks) return line;
    if (!fence) fence = marks;
    else if (marks?.startsWith(fence) && !rest) fence = undefined;
    return "";
  });
}

function elementsOf(lines: string[]): Span[] {
  const open: { name: string; title: string; firstLine: number; startsLine: boolean }[] = [];
  const openCounts = new Map<string, number>();
  const tally = (name: string, change: number): void => void openCounts.set(name, (openCounts.get(name) ?? 0) + change);
  const spans: Span[] = [];
  for (const [index, line] of lines.entries()) {
    const bare = line.trimStart().replace(/`[^`]*`/g, (code) => "_".repeat(code.length));
    const tags = [...bare.matchAll(TAG)].filter(([tag]) => !tag.endsWith("/>"));
    const lastClosed = new Map(tags.filter(([, slash]) => slash).map((tag) => [tag[2], tag.index]));
    for (const { 0: tag, 1: slash, 2: name = "", index: column } of tags) {
      // A tag in mid-sentence, as in "follow <rules>", names an element and opens none, unless its line closes it.
      if (!slash && (column === 0 || (lastClosed.get(name) ?? 0) > column)) {
        open.push({ name, title: tag, firstLine: index + 1, startsLine: column === 0 });
        tally(name, 1);
      }
      if (!slash || !openCounts.get(name)) continue;
      const closed = open.splice(open.findLastIndex((each) => each.name === name));
      for (const each of closed) tally(each.name, -1);
      const [opened] = closed;
      if (opened?.startsLine && column + tag.length === bare.length)
        spans.push({ title: opened.title, firstLine: opened.firstLine, lastLine: index + 1 });
    }
  }
  return spans;
}

/** A heading's section runs to the next heading of its level or above in the same element, or to that element's end. */
function headingsOf(lines: string[], elements: Span[]): Span[] {
  const headings = lines.flatMap((line, index) => {
    const firstLine = index + 1;
    // Inner elements close first, so the first that holds the line is the innermost.
    const holder = elements.find((each) => each.firstLine < firstLine && firstLine < each.lastLine);
    const level = levelAt(lines, index, holder !== undefined);
    return level ? { title: line.trim(), firstLine, level, holder } : [];
  });
  return headings.map(({ title, firstLine, level, holder }, index) => {
    const next = headings.find((each, later) => later > index && each.holder === holder && each.level <= level);
    return { title, firstLine, lastLine: (next?.firstLine ?? holder?.lastLine ?? lines.length + 1) - 1 };
  });
}

/** A paragraph or list item takes along what is indented under it, and the code that follows it. */
function withParagraphs(lines: string[], raw: string[], heading: Span | undefined): Span[] {
  const starts = lines.flatMap((line, index) => {
    const before = lines[index - 1];
    const opens = !before || index === heading?.firstLine || LIST_ITEM.test(line) || UNDERLINE.test(before);
    return /^\S/.test(line) && !UNDERLINE.test(line) && (opens || index + 1 === heading?.firstLine) ? index + 1 : [];
  });
  const spans = starts.map((firstLine, index): Span => {
    if (firstLine === heading?.firstLine) return heading;
    return { title: lines[firstLine - 1] ?? "", firstLine, lastLine: (starts[index + 1] ?? raw.length + 1) - 1 };
  });
  // A heading over one paragraph is the same cut twice.
  return heading && spans.length < 3 && spans[0] === heading ? [heading] : spans;
}

/** The level of the heading at a line, if there is one. */
export function levelAt(lines: string[], index: number, inElement: boolean): number | undefined {
  const line = lines[index] ?? "";
  const [, indentation = "", marks] = HEADING.exec(line) ?? [];
  // Four spaces make code in Markdown, but an element's content is often indented.
  if (marks) return inElement || indentation.length < 4 ? marks.length : undefined;
  const underline = UNDERLINE.exec(lines[index + 1] ?? "")?.[1];
  if (!underline || NOT_A_PARAGRAPH.test(line) || UNDERLINE.test(line) || lines[index - 1]) return undefined;
  return underline.startsWith("=") ? 1 : 2;
}
