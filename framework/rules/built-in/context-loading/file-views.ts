import { posix } from "node:path";
import { matchesGlob } from "../../../base/text/patterns.ts";
import type { Operation } from "../../../record/operation.ts";
import type { Order } from "../../../record/order.ts";
import type { Action, PlacedTurn } from "../../../record/outline.ts";
import { isGlob } from "../../../record/shell/globs.ts";
import { type LineRange, WHOLE_FILE } from "../../../record/shell/printing.ts";
import { isIncidental, isProbe } from "../../../record/shell/programs.ts";
import { type Call, type LinesShown, lookUp, type Timeline } from "../../../record/timeline.ts";
import { subjectOf, toolOf } from "../../../record/tools.ts";
import type { Evidence } from "../../evaluator.ts";
import { requirableFiles } from "../../expectations.ts";
import { changedPaths, realPathOf } from "../../matching/paths.ts";

/** Some of a file, put in front of the model. */
export interface FileView extends Seen {
  within: PlacedTurn;
  order: Order;
  compactions: number;
  /** Absent when the file came with the turn itself. */
  action?: Action;
}

interface Seen {
  /** Its real path. */
  file: string;
  lines: LineRange;
  total?: number;
  /** Why the record cannot show what was seen. */
  doubt?: string;
  /** The runtime gave it, whatever the agent chose. */
  unasked?: boolean;
}

interface KnownFile {
  file: string;
  /** As the expectations name it. */
  name: string;
  lines?: string[];
  /** Whether `lines` is certainly what the agent's own copy held. */
  exact: boolean;
}

/** A runtime fills these in as it loads a skill, so the model does not get the file word for word. */
const PLACEHOLDER = /\$(?:\{CLAUDE_|ARGUMENTS)/;
const NO_LINES: LineRange = { start: 1, end: 0 };

/** Everything that put a file before a model, in forward order. */
export function fileViewsOf(evidence: Evidence): FileView[] {
  const { timeline, turns, actions } = evidence;
  const known = knownFiles(evidence);
  const fromTurns = turns.flatMap((within) => {
    const attached = (within.turn.attachments ?? []).flatMap(({ path, lines }) =>
      wholeLinesOf(realPathOf(path, timeline), lines ?? WHOLE_FILE),
    );
    const { order, compactions } = within;
    return [...attached, ...quotedIn(within.turn.expanded ?? within.turn.text, known)].map((seen) => ({
      ...seen,
      within,
      order,
      compactions,
    }));
  });
  const fromCalls = actions.flatMap((action) => {
    const { within, order, compactions } = action;
    const added = wholeFiles(action.call.loaded ?? [], timeline);
    return [...seenBy(action, known, timeline), ...added].map(({ file, lines, total, doubt, unasked }) => ({
      file,
      lines,
      total,
      doubt,
      unasked,
      within,
      order,
      compactions,
      action,
    }));
  });
  return [...standingViews(evidence), ...fromTurns, ...fromCalls].sort((a, b) => a.order.forward - b.order.forward);
}

/** What one call showed, of files whose text the record does not hold. */
export function viewsBy(action: Action, timeline: Timeline): FileView[] {
  const { within, order, compactions } = action;
  return seenBy(action, [], timeline).map((seen) => ({ ...seen, within, order, compactions, action }));
}

/**
 * The files that the runtime itself keeps before the model, which no task need read again: the session's instructions
 * always, and those that it added to a result until the next compaction.
 */
function standingViews({ timeline, turns, actions }: Evidence): FileView[] {
  const added = new Map<string, Set<string>>();
  const reached = new Map<PlacedTurn, number>();
  const places = [...turns.map((within) => ({ ...within, within, call: undefined })), ...actions];
  return places
    .sort((a, b) => a.order.forward - b.order.forward)
    .flatMap(({ within, compactions, call }) => {
      const key = `${compactions} ${within.session.id}`;
      const earlier = added.get(key) ?? new Set();
      const files = reached.get(within) === compactions ? [] : [...(within.session.instructions ?? []), ...earlier];
      reached.set(within, compactions);
      for (const file of call?.loaded ?? []) added.set(key, earlier.add(file));
      return wholeFiles(files, timeline).map((seen) => ({ ...seen, within, order: within.order, compactions }));
    });
}

function wholeFiles(paths: string[], timeline: Timeline): Seen[] {
  return paths.map((path) => ({ file: realPathOf(path, timeline), lines: WHOLE_FILE, unasked: true }));
}

function knownFiles({ timeline, expectations, actions }: Evidence): KnownFile[] {
  const changed = new Set(actions.flatMap(({ operations }) => operations.flatMap(changedPaths)));
  return requirableFiles(expectations).map((name) => {
    const file = realPathOf(name, timeline);
    const text = lookUp(timeline.disk.contextTexts, name);
    const exact = text !== undefined && timeline.source === "live" && !changed.has(file) && !changed.has(name);
    return { file, name, exact, lines: text === undefined ? undefined : splitLines(text) };
  });
}

function seenBy(action: Action, known: KnownFile[], timeline: Timeline): Seen[] {
  const { call, operations, undecoded } = action;
  if (call.status === "refused") return [];
  const mentioned = undecoded
    ? known.filter(({ name }) => JSON.stringify(call.input).includes(posix.basename(name)))
    : [];
  const doubtful = mentioned.map(({ file }) => ({ file, lines: NO_LINES, doubt: undecoded }));
  const tool = toolOf(call.tool);
  if (tool.starts) return [...quotedIn(call.output, known), ...skillLoadedBy(call, known)];
  if (tool.reads !== "file")
    return [
      ...doubtful,
      ...operations.flatMap((each) => printedBy(action, each, known, timeline)),
      ...shownOtherwise(action, known),
    ];

  const [path] = operations[0]?.reads ?? [];
  if (path === undefined || call.status === "failed" || call.shown === "folder") return doubtful;
  const file = realPathOf(path, timeline);
  if (call.status === "ok" && call.shown) return wholeLinesOf(file, call.shown);
  return [{ file, lines: NO_LINES, doubt: "the record does not show which lines the read returned" }];
}

/** The stretches of a read between the lines that were cut short. */
function wholeLinesOf(file: string, { start, end, total, cut = [] }: LinesShown): Seen[] {
  return [start - 1, ...cut].map((before, index) => ({
    file,
    lines: { start: before + 1, end: (cut[index] ?? end + 1) - 1 },
    total,
  }));
}

/** A skill may have been reworded since a transcript was made, so its folder has to tell that it is the same one. */
function skillLoadedBy(call: Call, known: KnownFile[]): Seen[] {
  if (toolOf(call.tool).starts !== "skill" || call.status === "failed") return [];
  return known
    .filter(({ exact, lines }) => !exact || lines?.some((line) => PLACEHOLDER.test(line)))
    .filter(({ name }) => `/${name}`.endsWith(`/${subjectOf(call)?.replace(/^.*:/, "")}/SKILL.md`))
    .map(({ file, name }) =>
      call.status === "ok" && !call.truncated && call.output.replaceAll("\\", "/").includes(`/${posix.dirname(name)}`)
        ? { file, lines: WHOLE_FILE }
        : { file, lines: NO_LINES, doubt: "the record does not show that the skill of that name was this file" },
    );
}

/** Files that a program such as awk or `git show` was given by name, and whose whole text came out. */
function shownOtherwise({ call, operations }: Action, known: KnownFile[]): Seen[] {
  const words = operations.flatMap(({ command, prints, changes }) =>
    command?.output === "shown" && prints.length + changes.length === 0 && !isProbe(command) && !isIncidental(command)
      ? command.args
      : [],
  );
  return quotedIn(
    call.output,
    known.filter(({ name }) => words.some((word) => word.includes(posix.basename(name)))),
  );
}

function printedBy(action: Action, operation: Operation, known: KnownFile[], timeline: Timeline): Seen[] {
  const { call, operations } = action;
  return operation.prints.flatMap(({ path, lines }) => {
    const real = realPathOf(path, timeline);
    const named = known.filter(({ file, name }) => file === real || (isGlob(path) && matchesGlob(name, path)));
    return (named.length > 0 ? named : [{ file: real, name: path, exact: false }]).flatMap(
      (source: KnownFile): Seen[] => {
        const { file } = source;
        if (source.lines) {
          const total = source.lines.length;
          const range = { start: lines.start < 0 ? Math.max(1, total + lines.start + 1) : lines.start, end: lines.end };
          if (holdsLines(call.output, source.lines.slice(range.start - 1, range.end)))
            return [{ file, lines: range, total }];
          if (source.exact) return call.truncated ? [{ file, lines: NO_LINES, total }] : [];
        }
        if (operation.succeeded === false) return [];
        if (call.truncated) return [{ file, lines: NO_LINES, doubt: "the command's output was cut short" }];
        // In `cat FILE || true` and `cat FILE | head`, success says nothing of FILE.
        const vouchedFor = operation.succeeded && !operation.command?.pipedFrom;
        if (call.status !== "ok" || !operation.ran || (source.lines && !vouchedFor))
          return [{ file, lines: NO_LINES, doubt: "the record does not show that the command printed it" }];
        // Fewer lines than were asked for means that the file ended.
        const printed = splitLines(call.output).length;
        if (lines.start < 0) return [{ file, lines: printed < -lines.start ? WHOLE_FILE : NO_LINES }];
        const ended = printed <= lines.end - lines.start;
        const alone = operations.length === 1;
        const doubt =
          ended || alone || lines.end === WHOLE_FILE.end ? undefined : "the record does not show how long the file is";
        return [{ file, lines: ended ? { ...WHOLE_FILE, start: lines.start } : lines, doubt }];
      },
    );
  });
}

/** The known files whose whole text stands in `text`. Front matter is left out, as a skill call leaves it out. */
function quotedIn(text: string, known: KnownFile[]): Seen[] {
  return known.flatMap(({ file, lines = [] }) => {
    const body = lines.slice(lines[0] === "---" ? lines.indexOf("---", 1) + 1 : 0);
    return body.some((line) => line.trim()) && holdsLines(text, body) ? [{ file, lines: WHOLE_FILE }] : [];
  });
}

/** Whether the lines stand in `text` in order, whatever numbering or indentation was put before them. */
function holdsLines(text: string, lines: string[]): boolean {
  let position = 0;
  for (const line of lines.map((each) => each.trim())) {
    position = text.indexOf(line, position);
    if (position < 0) return false;
    position += line.length;
  }
  return true;
}

function splitLines(text: string): string[] {
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
}
