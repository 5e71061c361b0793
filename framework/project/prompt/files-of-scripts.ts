// The files that scripts take in with no call to show it, as when a hook prints the team's rules.
import { posix, resolve } from "node:path";
import { type Layout, type LayoutEntry, textAt } from "../../base/files/layout.ts";
import { groupBy } from "../../base/text/lists.ts";
import { matchesGlob } from "../../base/text/patterns.ts";
import { filesIn, findSetupFiles, topOf, workspacePath } from "../../runtimes/setup-files.ts";

const PROSE = /\.(?:md[cx]?|txt|rst|adoc)$/i;
const SCRIPT = /\.(?:[cm]?[jt]s|py|rb|pl|(?:ba|z)?sh)$/;
const SETTINGS = /\.(?:jsonc?|toml)$/;
const SECRETS = /(?:^|\/)\.env[^/]*$|\.(?:pem|key)$/;
/** A script names other files for many reasons, such as to protect them. It takes one in on a line like these. */
const READS = /\b(?:cat|head|tail|sed|awk|jq|yq|source|exec|open|read\w*|Bun\.file)\b|<\s*["'$\w./]/;
const RUNS = /\b(?:(?:ba|z)?sh|node|tsx|bun|deno|python3?|uv|ruby|perl|import|require|from)\b/;
const COMMENT = /^\s*(?:#|\/\/|\/?\* )/;
const COMMAND_SETTING = /\bcommand"?\s*[:=]\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)')/g;
const VARIABLE = /\$\{[^}]*\}|\$\w+/g;
/** Between the parts of `join("docs", "a.md")` or `root / "docs" / "a.md"`. */
const JOINT = /["']\s*[,/]\s*["']/g;
const WORD = /[\p{L}\p{N}_.*/-]+/gu;

export interface Script {
  /** Its path in a workspace, where it is a file. */
  path?: string;
  text: string;
}

/** What runs of a file that acts by itself: a script's text, or the commands of some settings. */
export function scriptIn(path: string, text: string): Script[] {
  if (PROSE.test(path) || text.includes("\0")) return [];
  if (!SETTINGS.test(path)) return [{ path, text }];
  return Array.from(text.matchAll(COMMAND_SETTING), ([, escaped, plain = ""]) => ({
    text: escaped?.replaceAll('\\"', '"') ?? plain,
  }));
}

/** Finds the files of `folder` that scripts take in, through other scripts too. What git ignores is never one. */
export function scriptReader(root: string, folder: string): (scripts: Script[]) => Layout {
  let byName: Map<string, string[]> | undefined;
  const filesNamed = (name: string): string[] => {
    const top = folder === root ? topOf(root) : folder;
    byName ??= groupBy(
      findSetupFiles(top, (path) => !SECRETS.test(path)).map((path) => workspacePath(folder, resolve(top, path))),
      (path) => posix.basename(path),
    );
    return name.includes("*") ? [...byName.values()].flat() : (byName.get(name) ?? []);
  };
  return (scripts) => {
    const found = new Map<string, LayoutEntry>();
    const waiting = [...scripts];
    for (const script of waiting)
      for (const [path, entry] of filesIn(root, folder, pathsIn(script, filesNamed))) {
        if (found.has(path)) continue;
        found.set(path, entry);
        if (SCRIPT.test(path)) waiting.push({ path, text: textAt(found, path) ?? "" });
      }
    return found;
  };
}

function pathsIn({ path = "", text }: Script, filesNamed: (name: string) => string[]): string[] {
  const lines = text
    .split("\n")
    .filter((line) => !COMMENT.test(line))
    .map((line) => line.replace(VARIABLE, " "));
  const wordsIn = (line: string): string[] => `${line} ${line.replace(JOINT, "/")}`.match(WORD) ?? [];
  const parts = new Set(lines.flatMap(wordsIn).flatMap((word) => word.split("/")));
  const named = lines.flatMap((line) => {
    const [reads, runs] = [READS.test(line), RUNS.test(line)];
    const isRun = (word: string): boolean => runs && SCRIPT.test(word) && !word.includes("*");
    // A bare `*.md` is a test of a name more often than a list of files.
    return wordsIn(line).filter((word) => !/^[./]*\*/.test(word) && (reads || PROSE.test(word) || isRun(word)));
  });
  return [...new Set(named)].flatMap((word) => {
    const tail = word.replace(/^[./]*\//, "");
    const beside = posix.join(posix.dirname(path), word);
    return filesNamed(posix.basename(word)).filter((file) => {
      if ([tail, beside].some((glob) => matchesGlob(file.replace(/^(?:\.\.\/)+/, ""), glob))) return true;
      // Its folder may be in a variable, and is then written elsewhere in the script.
      return file.endsWith(`/${tail}`) && parts.has(posix.basename(file.slice(0, -tail.length)));
    });
  });
}
