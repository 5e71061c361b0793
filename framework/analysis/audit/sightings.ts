// What is kept of each finding so that an audit can date it, and group it with those that went the same way.
import { posix } from "node:path";
import { listOf } from "../../base/text/lists.ts";
import { oneLine } from "../../base/text/terminal.ts";
import type { Operation } from "../../record/operation.ts";
import type { Action } from "../../record/outline.ts";
import type { SimpleCommand } from "../../record/shell/commands.ts";
import { failedWithin } from "../../rules/built-in/failures.ts";
import { type Evidence, UNDECIDED } from "../../rules/evaluator.ts";
import type { Violation } from "../../rules/judge.ts";
import { matches } from "../../rules/matching/matcher.ts";
import { plausible } from "./weeks.ts";

const WIDTH = 120;
/** Words after which the next one says what is run. */
const LEADING = new Set(["run", "exec", "stash", "pr"]);

export interface Sighting {
  /** In milliseconds. */
  at?: number;
  /** What happened, without what differs from one time to the next: "git commit, after a change". */
  pattern: string;
}

export function sightingOf(found: Violation, evidence: Evidence, starts: Map<number, number | undefined>): Sighting {
  const [action, cause] = [found.call, found.cause].map((number = 0) => evidence.actions[number - 1]);
  const at = plausible(action?.call.startedAt) ?? starts.get(found.task ?? 0);
  if (found.type === UNDECIDED) return { at, pattern: oneLine(reasonIn(found.message), WIDTH) };
  const what = action ? kindOf(action, offending(action, found, evidence)) : found.type.replaceAll("-", " ");
  const after = cause && cause !== action && causeOf(cause);
  return { at, pattern: oneLine(after ? `${what}, after ${after}` : what, WIDTH) };
}

/** The last clause of a doubt gives its reason. Quotations, places, numbers and a parser's complaint are what differs. */
function reasonIn(message: string): string {
  const bare = message
    .replace(/(?<=cannot be followed): .*/, "")
    .replace(/"[^"]*"|\([^()]*\)/g, "…")
    .replace(/\d+/g, "N");
  return (bare.split(/: |, (?:and|but) /).at(-1) ?? bare).replace(/\.$/, "");
}

/** The part of a call that a rule is about. */
function offending(action: Action, { rule }: Violation, { expectations, timeline }: Evidence): Operation | undefined {
  const { never, every } = expectations.userRules.find(({ id }) => id === rule) ?? {};
  const isMeant = (operation: Operation): boolean =>
    listOf(never ?? every).some((matcher) => matches(matcher, { action, operation, timeline }) === true);
  return action.operations.find(isMeant) ?? weightiest(action);
}

function weightiest({ operations }: Action): Operation | undefined {
  return (
    operations.find(({ changes }) => changes.length > 0) ?? operations.find(({ opaque }) => opaque) ?? operations.at(-1)
  );
}

/** A call that neither failed nor changed anything is only a near miss, which differs each time. */
function causeOf(action: Action): string | undefined {
  const [failed] = failedWithin(action);
  if (failed) return `a failed ${commandKind(failed)}`;
  const operation = weightiest(action);
  if (action.call.status === "failed") return `a failed ${kindOf(action, operation)}`;
  return operation?.changes.length ? "a change" : undefined;
}

function kindOf({ call }: Action, operation: Operation | undefined): string {
  if (operation?.command?.program) return commandKind(operation.command);
  const path = operation?.changes[0]?.path ?? operation?.reads[0];
  if (path === undefined) return call.tool;
  const { dir, ext, base } = posix.parse(path);
  return `${call.tool} ${posix.join(dir, ext && dir && !base.startsWith(".") ? `*${ext}` : base)}`;
}

/** A program with its subcommand and its first long flag: "git push --force". */
function commandKind({ program, args, spellings }: SimpleCommand): string {
  const [, first = "", second = ""] = (spellings.at(-1) ?? "").split(" ", 3);
  const named = (LEADING.has(first) ? [first, second] : [first]).filter((word) => /^[a-z][\w:-]*$/.test(word));
  return [program, ...named, ...listOf(args.find((word) => /^--[a-z-]+$/.test(word)))].join(" ");
}
