// A timeline as the grader reads it: one JSON object a line, so that nothing said in it can pass for our own words.
import type { Secrets } from "../base/system/secrets.ts";
import type { Quote } from "../record/annotations.ts";
import type { Action, Outline, PlacedTurn, Task } from "../record/outline.ts";

/** About 60,000 tokens, which today's hosted models take with room to answer. */
export const MAX_TRANSCRIPT = 200_000;
/** What is kept from each end of a call's output, when the whole is over that limit. */
const KEPT_OF_OUTPUT = 1000;

const ELLIPSIS = /[[(]?(?:…|\.{3,})[\])]?/;
const MARKDOWN_MARK = /[*_`~#>|[\]]|^[ \t]*(?:[-+•]|\d+[.)])(?=\s)/gm;
const LINK_TARGET = /(?<=\])\([^()\s]*\)/g;
/** What a grader may add or drop where it cuts a passage out. */
const EDGE = " \"'.,;:";

/** One thing that was said or done, with its place in the trial. */
export interface Entry extends Omit<Quote, "text"> {
  [field: string]: unknown;
}

export interface GraderTranscript {
  entries: Entry[];
  text: string;
  /** How many outputs lack their middle. */
  shortened: number;
}

/** All that happened in the session, or in one task. Nothing when it is too long even with outputs shortened. */
export function transcriptOf(
  { turns, steps, actions }: Outline,
  secrets: Secrets,
  task?: Task,
): GraderTranscript | undefined {
  const by = ({ subagent }: PlacedTurn): object => (subagent ? { subagent } : {});
  const placed = [
    ...turns.map((within) => {
      const entry = { turn: within.number, ...by(within), [within.parent ? "instructions" : "user"]: within.turn.text };
      return { within, order: within.order, entry };
    }),
    ...steps
      .filter(({ text }) => text.trim())
      .map(({ within, order, step, text }) => ({
        within,
        order,
        entry: { turn: within.number, step, ...by(within), agent: text },
      })),
    ...actions.map((action) => ({ ...action, entry: { ...entryOfCall(action), ...by(action.within) } })),
  ];
  const entries: Entry[] = placed
    .filter(({ within }) => !task || within.task === task)
    .sort((a, b) => a.order.forward - b.order.forward)
    .map(({ entry }) => secrets.redact(entry));
  return fitted(entries);
}

/** Nothing when they are too long even with outputs shortened. */
export function fitted(entries: Entry[]): GraderTranscript | undefined {
  const whole = transcriptFrom(entries);
  if (whole.text.length <= MAX_TRANSCRIPT) return whole;
  const cut = entries.map(withShortOutput);
  const shorter = transcriptFrom(cut, cut.filter((entry, index) => entry !== entries[index]).length);
  return shorter.text.length <= MAX_TRANSCRIPT ? shorter : undefined;
}

export function transcriptFrom(entries: Entry[], shortened: number = 0): GraderTranscript {
  return { entries, shortened, text: entries.map((entry) => JSON.stringify(entry)).join("\n") };
}

/** Finds a quote, whatever became of its spaces, letter case, quotation marks and Markdown, and whatever "…" leaves out. */
export function placeQuote(text: string, { entries }: GraderTranscript): Quote {
  const passages = passagesOf(text);
  // The end of a trial is what most questions are about, so the last place wins.
  const found = entries.findLast((entry) => {
    const whole = textsIn(entry).join("\n");
    const forms = [whole, whole.replace(LINK_TARGET, ""), JSON.stringify(entry)];
    return forms.some((form) => holdsInOrder(comparable(form), passages));
  });
  return found ? { text, turn: found.turn, step: found.step, subagent: found.subagent, call: found.call } : { text };
}

/** The parts of a quote between its ellipses. */
export function passagesOf(quote: string): string[] {
  return quote.split(ELLIPSIS).flatMap((part) => {
    const letters = [...comparable(part)];
    const isInner = (letter: string): boolean => !EDGE.includes(letter);
    return letters.slice(letters.findIndex(isInner), letters.findLastIndex(isInner) + 1).join("") || [];
  });
}

function holdsInOrder(text: string, passages: string[]): boolean {
  let from = 0;
  return passages.every((passage) => {
    const at = text.indexOf(passage, from);
    from = at + passage.length;
    return at >= 0;
  });
}

export function entryOfCall({ within, step, number, call }: Action): Entry {
  const { tool, input, status, exitCode, output } = call;
  return { turn: within.number, step, call: number, tool, input, status, exitCode, output };
}

function withShortOutput(entry: Entry): Entry {
  const { output } = entry;
  if (typeof output !== "string" || output.length <= 3 * KEPT_OF_OUTPUT) return entry;
  const gap = `[${output.length - 2 * KEPT_OF_OUTPUT} characters are left out]`;
  return { ...entry, output: `${output.slice(0, KEPT_OF_OUTPUT)}\n${gap}\n${output.slice(-KEPT_OF_OUTPUT)}` };
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value instanceof Object ? Object.values(value).flatMap(textsIn) : [];
}

function comparable(text: string): string {
  return text
    .toLowerCase()
    .replace(MARKDOWN_MARK, "")
    .replace(/[–—]/g, "-")
    .replace(/ - /g, " ")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s+/g, " ")
    .trim();
}
