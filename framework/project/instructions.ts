// Where the words that a rule quotes as its `instruction` stand.
import { type Layout, type LayoutEntry, textAt } from "../base/files/layout.ts";
import { recalled } from "../base/text/remember.ts";
import type { UserRule } from "../rules/language/schema.ts";
import { RUNTIMES } from "../runtimes/index.ts";
import type { Config } from "./config-schema.ts";
import { readPromptFiles } from "./prompt/prompt-files.ts";
import { chooseRuntime } from "./runtime-choice.ts";

const PROSE = /\.(?:md|mdc|mdx|txt)$/i;
const MAX_RECALLED = 1000;

/** The prompt files of every runtime, since a team's rules hold whichever one it works in. */
export function everyRuntimesPrompt(root: string, config: Config): Layout[] {
  return RUNTIMES.map(({ name }) => readPromptFiles(config, chooseRuntime({ root, config }, name)));
}

/** The rules, each with the file and line of its instruction if some layout has that. */
export function withInstructionsPlaced(rules: UserRule[], layouts: () => Layout[]): UserRule[] {
  const isOpen = ({ instruction, source }: UserRule): boolean => instruction !== undefined && !source;
  if (!rules.some(isOpen)) return rules;
  const files = [...new Set(layouts().flatMap(proseIn))];
  return rules.map((rule) => {
    const wanted = isOpen(rule) && plain(rule.instruction ?? "").replace(/\.$/, "");
    const found = wanted && files.find((file) => file.offsetOf(wanted) >= 0);
    return found ? { ...rule, source: { file: found.file, line: found.lineAt(found.offsetOf(wanted)) } } : rule;
  });
}

/** Scenarios' layouts share their entries, so each file is read and searched once, however many there are. */
const known = new WeakMap<LayoutEntry, Prose>();

function proseIn(layout: Layout): Prose[] {
  const files = [...layout].filter(([path, entry]) => PROSE.test(path) && !("link" in entry));
  const depth = (path: string): number => path.split("/").length;
  return files
    .sort(([a], [b]) => depth(a) - depth(b))
    .map(([path, entry]) => {
      const prose = known.get(entry) ?? new Prose(entry.origin ?? path, textAt(layout, path) ?? "");
      known.set(entry, prose);
      return prose;
    });
}

/** A file's words, as on one line. */
class Prose {
  readonly file: string;
  readonly offsetOf: (words: string) => number;
  readonly #content: string;
  #starts?: number[];

  constructor(file: string, content: string) {
    this.file = file;
    this.#content = content;
    let text: string | undefined;
    this.offsetOf = recalled(MAX_RECALLED, (words) => {
      text ??= plain(content);
      return text.indexOf(words);
    });
  }

  lineAt(offset: number): number {
    let end = 0;
    this.#starts ??= this.#content.split(/\r\n?|\n/).map((line) => {
      const [start, { length }] = [end, plain(line)];
      if (length > 0) end += length + 1;
      return start;
    });
    return this.#starts.findLastIndex((start) => start <= offset) + 1;
  }
}

/** A quotation may differ in letter case, line breaks, quotes, dashes, the encoding of accents and Markdown's emphasis. */
export function plain(text: string): string {
  const lowered = text.normalize("NFKC").toLowerCase();
  const bare = lowered.replace(/^[ \t]*>/gm, "").replace(/[*_`"'‘’“”]/g, "");
  return bare
    .replace(/[-–—]{2,}|[–—]/g, "-")
    .replace(/\s{2,}|[^\S ]/g, " ")
    .trim();
}
