// A project may be checked out in several folders. A path counts from the checkout that holds it.
import { posix } from "node:path";
import { isOutside, normalizePath } from "../base/files/paths.ts";
import { remembered } from "../base/text/remember.ts";
import { type Effects, effectsOf } from "./effects.ts";
import { parseOptions } from "./shell/options.ts";
import { joinFolder } from "./shell/scope.ts";
import { placeTemporary } from "./shell/temporary.ts";
import { isUnknown } from "./shell/words.ts";
import { gitSubcommand } from "./shell/wrappers.ts";
import { callsOf, type Timeline, textInput } from "./timeline.ts";

/** Where runtimes and their users keep worktrees, which a record need not show being made. */
const USUAL_WORKTREE =
  /^(?:.*\/)?(?:\.claude\/worktrees|\.worktrees|(?:\.codex\/worktrees|opencode\/worktree)\/[^/]+)\/[^/]+(?=\/)/;

const MAIN_CHECKOUT = /^(.+?)[\\/](?:\.claude[\\/]|\.)worktrees[\\/][^\\/]+$/;

export interface Placed {
  /** From the top of its checkout. One that lies in none stays as it was. */
  path: string;
  /** The checkout, unless it is the working folder. */
  checkout?: string;
}

/** Places a path that is normalized against the timeline's working folder. */
export function placeInCheckout(path: string, timeline: Timeline): Placed {
  const known = checkoutsOf(timeline);
  if (known.length === 0 && !path.includes("worktree")) return { path };
  const root = normalizePath("/nowhere", timeline.root.replaceAll("\\", "/"));
  const inFull = (each: string): string => (isOutside(each) ? each : posix.join(root, each));
  const full = inFull(path);
  const usual = USUAL_WORKTREE.exec(full)?.[0];
  const holders = [...known.map(inFull), ...(usual && isThisProjects(usual, root) ? [usual] : [])];
  const [top] = holders.filter((folder) => full.startsWith(`${folder}/`)).sort((a, b) => b.length - a.length);
  if (top === undefined || top === root) return { path };
  return { path: full.slice(top.length + 1), checkout: normalizePath(timeline.root, top) };
}

/** A session may visit another project's worktree. One that holds the working folder may hold a whole monorepo. */
function isThisProjects(worktree: string, root: string): boolean {
  if (root.startsWith(`${worktree}/`)) return false;
  const main = MAIN_CHECKOUT.exec(worktree)?.[1];
  if (main === undefined)
    return (
      !isOutside(normalizePath(root, worktree)) ||
      posix.basename(worktree) === posix.basename(root) ||
      worktree.includes("opencode/")
    );
  return overlaps(normalizePath(root, main), root);
}

/** Whether a normalized folder lies in the working folder, or holds it. */
function overlaps(folder: string, root: string): boolean {
  return !isOutside(folder) || !isOutside(normalizePath(folder, root.replaceAll("\\", "/")));
}

const checkoutsOf = remembered((timeline: Timeline): string[] => {
  const { root, disk } = timeline;
  const added = callsOf(timeline)
    .filter((call) => call.status !== "refused" && textInput(call, "command")?.includes("worktree"))
    .flatMap((call) => worktreesAddedBy(effectsOf(call, root), root));
  const main = MAIN_CHECKOUT.exec(root)?.[1];
  return [...(disk.checkouts ?? []), ...added, ...(main ? [normalizePath(root, main)] : [])];
});

/** The folders in which a call's `git worktree` commands put a checkout. */
export function worktreesAddedBy({ operations }: Effects, root: string): string[] {
  return operations.flatMap(({ command }) => {
    if (command?.program !== "git" || command.remote) return [];
    const { words, folder = "." } = gitSubcommand(command.args);
    const start = joinFolder(command.folder, folder);
    if (!isUnknown(start) && !overlaps(normalizePath(root, start), root)) return [];
    const [subcommand, verb = "", first, second] = parseOptions(words, "b B reason").operands;
    const target =
      subcommand !== "worktree" ? undefined : verb === "add" ? first : verb === "move" ? second : undefined;
    const path = target && placeTemporary(joinFolder(start, target));
    return !path || isUnknown(path) ? [] : normalizePath(root, path);
  });
}
