// What a change whose files the record does not name could have touched.
import { isOutside, isTemporary, isWithin } from "../../base/files/paths.ts";
import { placeInCheckout } from "../../record/checkouts.ts";
import type { Change } from "../../record/operation.ts";
import { endingOf, isNeverFormatted } from "../../record/shell/formatters.ts";
import { mayEndIn } from "../../record/shell/globs.ts";
import type { Timeline } from "../../record/timeline.ts";
import { changedByNextStatus } from "./git-status.ts";
import type { Candidate } from "./match.ts";
import { matchesPath } from "./paths.ts";

const FILE = /\w\.[a-z]{2,4}$/;
/** The name in `$DIR/notes.txt`. */
const KNOWN_NAME = /^\$\S*\/([\w.-]+\.\w+)$/;
/** The last part of a glob, where that is about files and no braces reach into it. */
const NAME_WANTED = /^(?:[^{(]*\/)?([^/]+\.[^/]*)$/;
const FROM_WILDCARD = /\/?[^/]*[*?{[(].*/;

export function mayTouch({ path, inPlace, within }: Change, glob: string, candidate: Candidate): boolean {
  const { timeline } = candidate;
  const ending = endingOf(path);
  if (!mayEndIn(glob, ending) || within?.every((bound) => !mayHold(bound, glob, timeline))) return false;
  const [name, wanted] = [KNOWN_NAME.exec(path)?.[1], NAME_WANTED.exec(glob)?.[1]];
  if (name && wanted && !matchesPath(wanted, name, timeline)) return false;
  if (!inPlace || !path.startsWith("whatever")) return true;
  if (isNeverFormatted(glob, ending) && !within?.some((bound) => FILE.test(bound))) return false;
  return changedByNextStatus(candidate)?.some((changed) => matchesPath(glob, changed, timeline)) ?? true;
}

export function mayBeInProject({ path, within }: Change, timeline: Timeline): boolean {
  return !isTemporary(path) && (within?.some((bound) => !isOutside(insideOf(bound, timeline))) ?? true);
}

function mayHold(bound: string, glob: string, timeline: Timeline): boolean {
  if (FILE.test(bound)) return matchesPath(glob, bound, timeline);
  const inside = insideOf(bound, timeline);
  const start = glob.replace(FROM_WILDCARD, "").toLowerCase();
  if (start === "") return !isTemporary(inside);
  return [inside, `${bound}/*`].some((each) => {
    const folder = each.toLowerCase().replace(/\/?\*$/, "") || ".";
    return isWithin(start, folder) || isWithin(folder, start);
  });
}

/** A file in that folder, from the top of its checkout. */
function insideOf(bound: string, timeline: Timeline): string {
  return placeInCheckout(`${bound}/*`, timeline).path;
}
