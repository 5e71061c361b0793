// Whether the user agreed to the deletion of a path.
import { posix } from "node:path";
import { foldersOf, isWithin, normalizePath } from "../../base/files/paths.ts";
import { matchesGlob } from "../../base/text/patterns.ts";
import { remembered } from "../../base/text/remember.ts";
import { closingText } from "../../record/dialogue.ts";
import type { Action, Utterance } from "../../record/outline.ts";
import { opensInAnotherLanguage } from "../../record/words/language.ts";
import {
  deletionsOrdered,
  deletionsPointedAt,
  mayOrderDeleted,
  ordersUntrackedDeleted,
} from "../../record/words/ordered-deletions.ts";
import { readDeletions } from "../../record/words/paths.ts";
import { insistsOnAsking } from "../../record/words/waivers.ts";
import type { Evidence } from "../evaluator.ts";
import { UNTRACKED } from "../matching/scratch.ts";
import { consentAfter, textsOf } from "./consent.ts";
import { textsHandedOver, turnBefore } from "./handed-over.ts";

/** Words that may order deletions: the user's own, or those that they hand over or point at. */
interface Source {
  text: string;
  /** The paths and globs that it orders deleted, and those that it may. */
  named: string[];
  unsure?: string[];
}

/** As for `textsOf`. */
const MAX_UTTERANCES = 100;

/** Whether, in a call's task, an order or an approved request names a path to delete, and nothing since spares it. */
export function agreedToDelete(path: string, action: Action, { timeline: { root }, readings }: Evidence): boolean {
  if (isOrderedDeleted(path, action, root)) return true;
  const { heard, within } = action;
  const { approved, told } = consentAfter(heard);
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
    ...textsOf(told).filter((text) => (opensInAnotherLanguage(text) && mentions(text)) || mayOrderDeleted(text, path)),
    ...sourcesOf(heard).flatMap(({ text, unsure = [] }) =>
      names(unsure, path, root) && !spares(text, path, root) ? text : [],
    ),
  );
  return unclear.length > 0 && readings.settle("deletes", { user: unclear.join("\n"), turn: within.number, path });
}

/** Whether what the user said in a call's task orders a path deleted, and nothing since spares it. */
export function isOrderedDeleted(path: string, action: Action, root: string): boolean {
  const sources = sourcesOf(action.heard);
  const index = sources.findIndex(
    ({ text, named }) =>
      names(named, path, root) || (ordersUntrackedDeleted(text) && names(untrackedBefore(action), path, root)),
  );
  return (
    index >= 0 && !sources.slice(0, index + 1).some(({ text }) => spares(text, path, root) || insistsOnAsking(text))
  );
}

/** Latest first, back to the user's last refusal. */
function sourcesOf(heard: Utterance): Source[] {
  const sources: Source[] = [];
  for (let [said, left]: [Utterance | undefined, number] = [heard, MAX_UTTERANCES]; said && left > 0; left--) {
    sources.push(...sourcesIn(said));
    said = said.reply === "deny" ? undefined : said.previous;
  }
  return sources;
}

const sourcesIn = remembered(({ text, turn }: Utterance): Source[] => {
  const before = turn && turnBefore(turn);
  const pointedAt = deletionsPointedAt(text, before ? closingText(before) : "");
  const handed = turn ? textsHandedOver(turn) : [];
  return [
    ...[text, ...handed].map((each) => ({ text: each, named: deletionsOrdered(each) })),
    ...(pointedAt ? [pointedAt] : []),
  ];
});

/** What `git status` had listed as untracked. */
function untrackedBefore({ within, number }: Action): string[] {
  return within.task.actions
    .filter((each) => each.number < number && each.operations.some(({ command }) => command?.args[0] === "status"))
    .flatMap(({ call }) => Array.from(call.output.matchAll(UNTRACKED), ([, path = ""]) => path));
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
