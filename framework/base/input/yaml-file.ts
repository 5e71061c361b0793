import {
  Composer,
  CST,
  Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  Parser,
  type Scalar,
  visit,
} from "yaml";
import { InputError, messageOf } from "./problem.ts";
import { MEGABYTE, readTextFile } from "./text-file.ts";

const MAX_BYTES = 4 * MEGABYTE;
const MAX_DEPTH = 64;
const MAX_ALIASES = 1000;
/** What pasting leaves on a line, for which the library's message is no help. */
const SLIPS: [sign: RegExp, cause: string][] = [
  [/\u00a0/, "this line has a no-break space. Type an ordinary one."],
  [/^\s*```/, "this line is a Markdown fence. Remove it."],
  [/^\s*\/[/*]/, "it cannot have a comment of this form. Remove this line."],
];

type Refuse = (offset: number, message: string) => never;

/** The keys and indexes that lead to a value. */
export type KeyPath = readonly (string | number)[];

/** A YAML (or JSON) file that remembers where each value stood. */
export interface YamlFile {
  name: string;
  value: unknown;
  /** The line of the value at `path`, or of its nearest ancestor in the file. */
  lineOf(path: KeyPath): number;
  /** The scalar at `path` as it was typed, which for `002` is not what it reads as. */
  typedAt(path: KeyPath): string | undefined;
}

export function readYamlFile(path: string, name: string = path): YamlFile {
  return parseYaml(readTextFile(path, MAX_BYTES, name), name);
}

export function parseYaml(saved: string, name: string): YamlFile {
  // YAML counts a lone CR as a line break. The library does not, and would take the whole file for its first comment.
  const text = saved.replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => Math.max(1, lineCounter.linePos(offset).line);
  const refuse = (offset: number, message: string): never => {
    throw InputError.at(name, lineAt(offset), message);
  };

  // The library's own check for repeated keys is quadratic, so `checkShape` does it.
  const composer = new Composer({ merge: true, uniqueKeys: false, logLevel: "error" });
  let document = new Document();
  for (const each of composer.compose(tokensOf(text, lineCounter, refuse), true, text.length)) {
    // A line of `---` with nothing but comments after it starts a document that holds nothing.
    if (each.errors.length === 0 && (each.contents === null || (isScalar(each.contents) && isBlank(each.contents))))
      continue;
    if (document.range) refuse(each.range[0], "holds a second YAML document. Keep one to a file.");
    document = each;
  }
  const [error] = document.errors;
  if (error) {
    const line = text.split("\n")[lineAt(error.pos[0]) - 1] ?? "";
    const cause = SLIPS.find(([sign]) => sign.test(line))?.[1] ?? error.message;
    refuse(error.pos[0], `is not valid ${/\.json$/i.test(name) ? "JSON" : "YAML"}: ${cause}`);
  }
  checkShape(document, refuse);

  const typedAt = (path: KeyPath): string | undefined => {
    const { node, isFound } = placeOf(document, path);
    return isFound && isScalar(node) ? node.source : undefined;
  };
  try {
    const value: unknown = document.toJS({ maxAliasCount: MAX_ALIASES });
    return { name, value, lineOf: (path) => lineAt(placeOf(document, path).offset), typedAt };
  } catch (failure) {
    const message = messageOf(failure);
    return refuse(0, /alias count/.test(message) ? `its aliases expand past the limit of ${MAX_ALIASES}` : message);
  }
}

function isBlank({ value, source }: Scalar): boolean {
  return value === null && !source;
}

/** Depth is checked as the text is read, because composing a deep document can end the process. */
function* tokensOf(text: string, lineCounter: LineCounter, refuse: Refuse): Generator<CST.Token> {
  const parser = new Parser(lineCounter.addNewLine);
  lineCounter.addNewLine(0);
  let previous = "";
  for (const lexeme of new Lexer().lex(text)) {
    // The library drops a tag that it does not know, so `!dist/**` would be read as no text at all.
    if (previous !== CST.SCALAR && /^!(?!!)/.test(lexeme))
      refuse(parser.offset, `YAML takes ${lexeme} for a tag. Put a value that starts with ! in quotes.`);
    previous = lexeme;
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH && parser.stack.filter(CST.isCollection).length > MAX_DEPTH)
      refuse(parser.offset, `is nested deeper than the limit of ${MAX_DEPTH} levels`);
  }
  yield* parser.end();
}

function checkShape(document: Document, refuse: Refuse): void {
  const anchors = new Map<string, unknown>();
  let aliases = 0;
  visit(document, {
    Node(_key, node, ancestors) {
      const offset = node.range?.[0] ?? 0;
      if (isAlias(node)) {
        const target = anchors.get(node.source);
        if (++aliases > MAX_ALIASES) refuse(offset, `has more aliases than the limit of ${MAX_ALIASES}`);
        if (!target) refuse(offset, `*${node.source} names no anchor. Put a value that starts with * in quotes.`);
        if (ancestors.some((ancestor) => ancestor === target)) refuse(offset, `*${node.source} refers to itself`);
      } else if (node.anchor) anchors.set(node.anchor, node);
      if (!isMap(node)) return;
      const seen = new Set<string>();
      for (const { key } of node.items) {
        if (!isScalar(key) || typeof key.value === "symbol") continue;
        if (seen.has(String(key.value))) refuse(key.range?.[0] ?? offset, `the key "${key.value}" appears twice`);
        seen.add(String(key.value));
      }
    },
  });
}

/** The value at `path`, or else its nearest ancestor in the file. Keys may be in any letter case. */
function placeOf(document: Document, path: KeyPath): { node: unknown; offset: number; isFound: boolean } {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const segment of path) {
    const wanted = String(segment).toLowerCase();
    const pairs = isMap(node) ? node.items.filter(({ key }) => String(key).toLowerCase() === wanted) : [];
    const pair = pairs.find(({ key }) => String(key) === segment) ?? pairs[0];
    const marker: unknown = isSeq(node) ? node.items[Number(segment)] : pair?.key;
    if (!isNode(marker)) return { node, offset, isFound: false };
    offset = marker.range?.[0] ?? offset;
    node = pair ? pair.value : marker;
  }
  return { node, offset, isFound: true };
}
