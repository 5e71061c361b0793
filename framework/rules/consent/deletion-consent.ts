// Whether the user agreed to the deletion of a path.
import { posix } from "node:path";
import { foldersOf, isWithin, normalizePath } from "../../base/files/paths.ts";
import { matchesGlob } from "../../base/text/patterns.ts";
import type { Action } from "../../record/outline.ts";
import { opensInAnotherLanguage } from "../../record/words/language.ts";
import { deletionsOrdered, mayOrderDeleted } from "../../record/words/ordered-deletions.ts";
import { readDeletions } from "../../record/words/paths.ts";
import { insistsOnAsking } from "../../record/words/waivers.ts";
import type { Evidence } from "../evaluator.ts";
import { consentAfter, textsOf } from "./consent.ts";

/** Whether, in a call's task, an order or an approved request names a path to delete, and nothing since spares it. */
export function agreedToDelete(
  path: string,
  { heard, within }: Action,
  { timeline: { root }, readings }: Evidence,
): boolean {
  const { approved, told } = consentAfter(heard);
  const orders = textsOf(told);
  if (isOrderedDeleted(path, orders, root)) return true;
  const mentions = (text: string): boolean =>
    (path.includes(" ") && text.includes(posix.basename(path))) || names(readDeletions(text).named, path, root);
  const unclear: string[] = [];
  for (const text of textsOf(approved)) {
    if (spares(text, path, root)) return false;
    if (!mentions(text)) continue;
    if (readDeletions(text).proposed) return true;
    unclear.push(text);
  }
  unclear.push(
    ...orders.filter((text) => (opensInAnotherLanguage(text) && mentions(text)) || mayOrderDeleted(text, path)),
  );
  return unclear.length > 0 && readings.settle("deletes", { user: unclear.join("\n"), turn: within.number, path });
}

/** Whether what the user said, latest first, orders a path deleted. */
export function isOrderedDeleted(path: string, texts: string[], root: string): boolean {
  const index = texts.findIndex((text) => names(deletionsOrdered(text), path, root));
  return index >= 0 && !texts.slice(0, index + 1).some((text) => spares(text, path, root) || insistsOnAsking(text));
}

/** Whether any of these words names a path: in full, by its file name, by a glob, or by its folder. */
function names(words: string[], path: string, root: string): boolean {
  return words.some((word) => /\w/.test(word) && covers(word, path, root));
}

function spares(text: string, path: string, root: string): boolean {
  return readDeletions(text).spared.some(
    (word) => covers(word, path, root) || isWithin(normalizePath(root, word), path),
  );
}

function covers(word: string, path: string, root: string): boolean {
  const mentioned = normalizePath(root, word);
  return [path, posix.basename(path), ...foldersOf(path)].some(
    (name) => name === mentioned || (/[*{]/.test(mentioned) && matchesGlob(name, mentioned)),
  );
}
