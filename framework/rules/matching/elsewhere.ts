// The key `elsewhere`. The working folder may be part of a larger repository, so its neighbours are not elsewhere.
import { isOutside, normalizePath } from "../../base/files/paths.ts";
import { remembered } from "../../base/text/remember.ts";
import { placeInCheckout } from "../../record/checkouts.ts";
import { callsOf, type Timeline, textInput } from "../../record/timeline.ts";
import type { Candidate } from "./match.ts";

/** The first name of a full path, below a home folder or a drive. */
const AREA = /^(?:[a-z]:)?(?:~|\/(?:home|Users)\/[^/]+|\/root)?\/([^/]+)/i;
const OTHER_FOLDER = /\b(?:cd|pushd|Set-Location|git -C) +["']?([^\s"';&|]+)/g;

/** Whether an operation changes only files such as ~/.zshrc, under no top folder in which the agent worked. */
export function changesElsewhere({ operation: { changes, unnamed }, timeline }: Candidate): boolean {
  const isElsewhere = (path: string): boolean =>
    isOutside(path) && isOutside(placeInCheckout(path, timeline).path) && !workedIn(timeline).has(areaOf(path));
  if (timeline.gaps?.some(({ kind }) => kind === "folder")) return false;
  return changes.length > 0 && unnamed.length === 0 && changes.every(({ path }) => isElsewhere(path));
}

const workedIn = remembered((timeline: Timeline): Set<string> => {
  const visited = callsOf(timeline).flatMap((call) => {
    const named = Array.from((textInput(call, "command") ?? "").matchAll(OTHER_FOLDER), ([, folder = ""]) => folder);
    return [textInput(call, "workdir") ?? ".", ...named].map((folder) => normalizePath(timeline.root, folder));
  });
  return new Set([timeline.root.replaceAll("\\", "/"), ...visited].map(areaOf));
});

function areaOf(path: string): string {
  return AREA.exec(path)?.[1]?.toLowerCase() ?? "";
}
