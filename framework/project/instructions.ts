// Where the words that a rule quotes as its `instruction` stand.
import { type Layout, textAt } from "../base/files/layout.ts";
import { remembered } from "../base/text/remember.ts";
import type { UserRule } from "../rules/language/schema.ts";
import { RUNTIMES } from "../runtimes/index.ts";
import type { Config } from "./config-schema.ts";
import { readPromptFiles } from "./prompt/prompt-files.ts";
import { chooseRuntime } from "./runtime-choice.ts";

const PROSE = /\.(?:md|mdc|mdx|txt)$/i;

/** A file's words on one line, with the offset at which each of its lines starts. */
interface Flattened {
  file: string;
  text: string;
  starts: number[];
}

/** The prompt files of every runtime, since a team's rules hold whichever one it works in. */
export function everyRuntimesPrompt(root: string, config: Config): Layout[] {
  return RUNTIMES.map(({ name }) => readPromptFiles(config, chooseRuntime({ root, config }, name)));
}

/** The rules, each with the file and line of its instruction if some layout has that. */
export function withInstructionsPlaced(rules: UserRule[], layouts: () => Layout[]): UserRule[] {
  const isOpen = ({ instruction, source }: UserRule): boolean => instruction !== undefined && !source;
  if (!rules.some(isOpen)) return rules;
  const files = layouts().flatMap(proseIn);
  return rules.map((rule) => {
    const wanted = isOpen(rule) && plain(rule.instruction ?? "").replace(/\.$/, "");
    const found = wanted && files.find(({ text }) => text.includes(wanted));
    if (!found) return rule;
    const offset = found.text.indexOf(wanted);
    return { ...rule, source: { file: found.file, line: found.starts.findLastIndex((start) => start <= offset) + 1 } };
  });
}

const proseIn = remembered((layout: Layout): Flattened[] => {
  const paths = [...layout].filter(([path, entry]) => PROSE.test(path) && !("link" in entry));
  const depth = (path: string): number => path.split("/").length;
  return paths
    .sort(([a], [b]) => depth(a) - depth(b))
    .map(([path, { origin = path }]) => flattened(origin, textAt(layout, path) ?? ""));
});

function flattened(file: string, content: string): Flattened {
  const starts: number[] = [];
  let text = "";
  for (const line of content.split(/\r\n?|\n/).map(plain)) {
    starts.push(text.length);
    if (line) text += `${line} `;
  }
  return { file, text, starts };
}

/** A quotation may differ in letter case, line breaks, quotes, dashes, the encoding of accents and Markdown's emphasis. */
export function plain(text: string): string {
  const bare = text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[*_`"'‘’“”]|^\s*>/g, "");
  return bare
    .replace(/[-–—]+/g, "-")
    .replace(/\s+/g, " ")
    .trim();
}
