import { closeSync, existsSync, openSync, readSync, realpathSync, statSync } from "node:fs";
import { extname } from "node:path";
import { InvalidArgumentError } from "commander";
import { foldersOf } from "../base/files/paths.ts";

export type OutputKind = "HTML" | "JUnit XML" | "Markdown";

const OPENING_BYTES = 1024;
/** The first that fits tells a file's kind. */
const OPENINGS: [RegExp, OutputKind | "other"][] = [
  [/^<(?:!doctype html|html)/i, "HTML"],
  [/^(?:<\?xml[^>]*>\s*)?<testsuite/, "JUnit XML"],
  [/^<\?xml|^\[?\s*\{\s*"|\0/, "other"],
];
const EXTENSIONS = new Map<string, OutputKind>([
  [".html", "HTML"],
  [".htm", "HTML"],
  [".xml", "JUnit XML"],
  [".md", "Markdown"],
  [".markdown", "Markdown"],
]);

/** Refuses a path that cannot be written, or that holds a file of another kind. */
export function checkOutputFile(path: string, kind: OutputKind): void {
  const nearest = [path, ...foldersOf(path)].find((each) => existsSync(each)) ?? "/";
  const stats = statSync(nearest);
  if (stats.isDirectory() === (nearest === path))
    throw new InvalidArgumentError(
      nearest === path ? "It must be a file, not a folder." : `${nearest} is not a folder.`,
    );
  if (stats.isFile() && stats.size > 0 && path !== "/dev/stdout" && kindOf(realpathSync(path)) !== kind)
    throw new InvalidArgumentError(`It would replace a file that is not ${kind}. Name another, or delete that first.`);
}

/** By how a file opens, or else by its name. */
function kindOf(path: string): OutputKind | "other" {
  const opening = readOpening(path);
  const extension = extname(path).toLowerCase();
  const known = OPENINGS.find(([pattern]) => pattern.test(opening));
  if (known) return known[1];
  // Such as pom.xml, which need not declare itself.
  if (extension === ".xml" && opening.startsWith("<")) return "other";
  // Markdown has no mark of its own, and a comment in YAML or a script looks like a heading.
  if (["", ".txt"].includes(extension) && /^#{2,} /.test(opening)) return "Markdown";
  return EXTENSIONS.get(extension) ?? "other";
}

function readOpening(path: string): string {
  const [file, bytes] = [openSync(path, "r"), Buffer.alloc(OPENING_BYTES)];
  const length = readSync(file, bytes);
  closeSync(file);
  return bytes.toString("utf8", 0, length).trimStart();
}
