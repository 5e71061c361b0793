import { resolve } from "node:path";
import { InputError } from "../../base/input/problem.ts";
import { MEGABYTE, readTextFile } from "../../base/input/text-file.ts";
import { parseYaml } from "../../base/input/yaml-file.ts";
import { type Json, objectOf } from "../../runtimes/transcripts/json.ts";
import type { Place } from "./translation.ts";

export interface MarkdownFile {
  keys: Json;
  body: string;
  place: Place;
}

/** Only the first pair of `---` lines holds front matter, since a body may have more. */
export function readMarkdownFile(root: string, file: string): MarkdownFile {
  const text = readTextFile(resolve(root, file), 4 * MEGABYTE, file).replace(/\r\n?/g, "\n");
  const [whole = "", front = ""] = /^(\s*---[ \t]*\n(?:.*?\n)??)---[ \t]*(?:\n|$)/s.exec(text) ?? [];
  if (!whole && /^---[ \t]*\n/.test(text)) throw InputError.at(file, 1, "its front matter has no closing ---");
  const place = parseYaml(front, file);
  return { keys: objectOf(place.value), body: text.slice(whole.length).trim(), place };
}
