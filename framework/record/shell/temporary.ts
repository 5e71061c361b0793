// Temporary files whose names only the shell knew. They are known to lie outside the project.
import { parseOptions } from "./options.ts";

/** How the path of such a file starts. */
const PLACE = "/tmp/$";
const VARIABLE = /^\0\$(?:(?:TMPDIR|TEMP)\b|\{(?:TMPDIR|TEMP)(?::?-\/tmp\/?)?\})/;
const MKTEMP = /^\0(?:\$\(|`) *mktemp\b([^()`|;&]*)[)`]/;

/** A word that starts with `$TMPDIR` or `$(mktemp)` as a path under /tmp. Any other word stays as it is. */
export function placeTemporary(word: string): string {
  if (!word.startsWith("\0")) return word;
  const made = MKTEMP.exec(word);
  const start = made && makesTemporary((made[1] ?? "").replace(/["']/g, "").split(" ").filter(Boolean)) ? made : null;
  const [known] = start ?? VARIABLE.exec(word) ?? [];
  if (known === undefined) return word;
  return `${PLACE}${start ? "(mktemp)" : "TMPDIR"}${word.slice(known.length).replaceAll("\0", "")}`;
}

/** Whether a path is one that `placeTemporary` gave. The shell takes it from the trial's own folder for such files. */
export function isShellsTemporary(path: string): boolean {
  return path.startsWith(PLACE);
}

/** Whether `mktemp` makes its file in the system's folder, and not where a template or an option says. */
export function makesTemporary(args: string[]): boolean {
  const options = parseOptions(args, "p suffix");
  const [folder] = options.values("p", "tmpdir");
  const place = folder ?? (options.has("t", "tmpdir") ? undefined : options.operands[0]);
  return place === undefined || /^(?:\/tmp\b|\0?\$\{?TMPDIR\b)/.test(place);
}
