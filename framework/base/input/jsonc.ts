import {
  applyEdits,
  findNodeAtLocation,
  type JSONPath,
  modify,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { type Layout, textAt } from "../files/layout.ts";
import { InputError } from "./problem.ts";

/** The keys of a JSON file that may have comments and trailing commas. An empty one has none. */
export function parseJsonc(text: string, name: string): Record<string, unknown> {
  const errors: ParseError[] = [];
  const value: unknown = parse(text.replace(/^\ufeff/, " "), errors, {
    allowTrailingComma: true,
    allowEmptyContent: true,
  });
  const [error] = errors;
  if (!error) return { ...(value as object) };
  const line = text.slice(0, error.offset).split("\n").length;
  throw InputError.at(name, line, `is not valid JSON: ${printParseErrorCode(error.error)}`);
}

/** The keys of one of a layout's JSON files, or none where it is absent. */
export function jsonAt(layout: Layout, path: string): Record<string, unknown> {
  return parseJsonc(textAt(layout, path) ?? "", layout.get(path)?.origin ?? path);
}

/** The text with a value set at `path`, or added to a list where `path` ends in -1. Comments and layout stay. */
export function addToJsonc(text: string, path: JSONPath, value: unknown): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const formattingOptions = { insertSpaces: indent[0] === " ", tabSize: indent.length, eol };
  const whole = text.trim() === "" ? `{}${eol}` : text;
  return applyEdits(whole, modify(whole, path, value, { formattingOptions }));
}

/** Like `addToJsonc`, but it changes no other character, so that `removeFromJsonc` gives the text back. */
export function insertInJsonc(text: string, path: JSONPath, value: unknown): string {
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const whole = text.trim() === "" ? `{}${eol}` : text;
  const indent = /^[ \t]+(?=")/m.exec(whole)?.[0] ?? "  ";
  const depth = path.findIndex((_, index) => !nodeAt(whole, path.slice(0, index + 1)));
  const [key, ...below] = path.slice(depth);
  const parent = nodeAt(whole, path.slice(0, depth));
  if (parent?.type !== (key === -1 ? "array" : "object")) throw new Error(path.slice(0, depth).join(".") || "its top");
  const nested = below.reduceRight((inner, each) => (each === -1 ? [inner] : { [each]: inner }), value);
  const entry = `\n${key === -1 ? "" : `"${key}": `}${JSON.stringify(nested, null, indent)}`;
  const last = parent.children?.at(-1);
  const indented = entry.replaceAll("\n", eol + indent.repeat(depth + 1));
  const offset = last ? last.offset + last.length : parent.offset + 1;
  const content = last ? `,${indented}` : indented + eol + indent.repeat(depth);
  return applyEdits(whole, [{ offset, length: 0, content }]);
}

/** The text without a value, and without the keys that this leaves empty. */
export function removeFromJsonc(text: string, path: JSONPath): string {
  const found = nodeAt(text, path);
  const node = found?.parent?.type === "property" ? found.parent : found;
  const siblings = node?.parent?.children;
  if (!node || !siblings) return path.length === 0 ? "{}" : text;
  const [before, after] = [siblings[siblings.indexOf(node) - 1], siblings[siblings.indexOf(node) + 1]];
  if (before) return text.slice(0, before.offset + before.length) + text.slice(node.offset + node.length);
  return after ? text.slice(0, node.offset) + text.slice(after.offset) : removeFromJsonc(text, path.slice(0, -1));
}

/** The text with another value in the place of one that it has. */
export function editJsonc(text: string, path: JSONPath, value: string): string {
  const node = nodeAt(text, path);
  return node ? applyEdits(text, [{ offset: node.offset, length: node.length, content: JSON.stringify(value) }]) : text;
}

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const top = parseTree(text.replace(/^\ufeff/, " "), [], { allowTrailingComma: true });
  return top && findNodeAtLocation(top, path);
}
