import picomatch from "picomatch";
import { recalled } from "./remember.ts";

const MAX_CACHED = 5000;

const regexOf = recalled(MAX_CACHED, (glob) =>
  picomatch.makeRe(glob.endsWith("/") ? `${glob}**` : glob, { dot: true }),
);
const piecesOf = recalled(MAX_CACHED, (pattern) => pattern.split("*"));

/** Whether a `/`-separated path matches a glob. Dot files are ordinary, and `src/` means everything under it. */
export function matchesGlob(path: string, glob: string): boolean {
  return path === glob || (path !== "" && regexOf(glob).test(path));
}

/** Whether all of `text` matches a pattern in which `*` stands for anything, slashes and line breaks included. */
export function matchesWildcard(text: string, pattern: string): boolean {
  const pieces = piecesOf(pattern);
  if (pieces.length === 1) return text === pattern;
  const first = pieces[0] ?? "";
  if (!text.startsWith(first)) return false;
  const last = pieces.at(-1) ?? "";
  let position = first.length;
  for (const piece of pieces.slice(1, -1)) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}
