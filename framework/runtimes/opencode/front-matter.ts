// Many skills and agents have front matter that is not YAML: `description: Use when: asked`. OpenCode mends such a
// line when its parser fails. But the parser remembers each text, so a server that reads the file again, for another
// workspace or set-up, gets no error and no front matter. So workspaces get the line already mended.

import { readFileSync } from "node:fs";
import { parseDocument } from "yaml";
import { entryAt, type Layout, type LayoutEntry, textEntry } from "../../base/files/layout.ts";
import { remembered } from "../../base/text/remember.ts";
import { frontMatterOf } from "../agents.ts";
import type { RuntimeSettings } from "../runtime.ts";
import { ownFiles, skillFiles } from "./setup-contents.ts";

type SavedFile = Exclude<LayoutEntry, { link: string }>;

const VALUE_WITH_COLON = /^([a-zA-Z_]\w*)[ \t]*:[ \t]*([^\s"'].*:.*|:.*)$/gm;

const mendedEntry = remembered((entry: SavedFile): LayoutEntry | undefined => {
  const text = savedText(entry);
  const better = mended(text);
  return better === text ? undefined : textEntry(better, entry.origin);
});

/** The files of a layout that need it, mended. */
export function mendedFiles(layout: Layout, project: RuntimeSettings): [string, LayoutEntry][] {
  const others = ["agent", "mode", "command"].flatMap((kind) => ownFiles(layout, project, kind));
  const paths = [
    ...skillFiles(layout, project),
    ...others.map(({ path }) => path).filter((path) => path.endsWith(".md")),
  ];
  return paths.flatMap((path) => {
    const entry = entryAt(layout, path);
    const better = entry && mendedEntry(entry);
    return better ? [[path, better]] : [];
  });
}

/** Whether OpenCode can read a file's front matter. */
export function isReadable(layout: Layout, path: string): boolean {
  const entry = entryAt(layout, path);
  return !entry || isYaml(frontMatterOf(mended(savedText(entry)).replace(/^\ufeff/, "")) ?? "");
}

/** With its byte-order mark, after which OpenCode mends nothing. */
function savedText(entry: SavedFile): string {
  return String("content" in entry ? entry.content : readFileSync(entry.copyOf));
}

function mended(text: string): string {
  const written = frontMatterOf(text);
  if (written === undefined || isYaml(written)) return text;
  const quoted = written.replace(
    VALUE_WITH_COLON,
    (_, key: string, value: string) => `${key}: ${JSON.stringify(value.trim())}`,
  );
  return text.replace(written, () => quoted);
}

function isYaml(text: string): boolean {
  return parseDocument(text).errors.length === 0;
}
