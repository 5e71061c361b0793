import { foldersOf } from "../../base/files/paths.ts";
import { matchesGlob } from "../../base/text/patterns.ts";

/** Tells whether some code or settings may mean a file: by the end of its path, by a folder, or by a glob. */
export function namedIn(texts: string[]): (path: string) => boolean {
  const words = new Set(texts.flatMap((text) => text.replace(/\\[nrt]/g, " ").match(/[\p{L}\p{N}_.*/-]+/gu) ?? []));
  const paths = [...words].filter((word) => /[./]/.test(word)).map((word) => word.replace(/^[./]*\/|[./]+$/g, ""));
  // A path may start with a variable, as in $ROOT/context/a.md, so each of its tails of two parts or more is tried.
  const tails = new Set(
    paths.flatMap((path) =>
      path.split("/").flatMap((_, at, parts) => (at > 0 && at === parts.length - 1 ? [] : parts.slice(at).join("/"))),
    ),
  );
  const globs = [...tails].filter((tail) => /^[^*/]+\/.*\*/.test(tail));
  if (tails.size === 0) return () => false;
  return (path) =>
    path.split("/").some((_, at, parts) => tails.has(parts.slice(at).join("/"))) ||
    foldersOf(path).some((folder) => tails.has(folder)) ||
    globs.some((glob) => matchesGlob(path, glob));
}
