import { listOf } from "../../base/text/lists.ts";
import { oneLine } from "../../base/text/terminal.ts";
import { textAddedBy } from "../../record/added-text.ts";
import { describeAction, describePlace } from "../../record/describe.ts";
import { describeHook, describeHookEnding } from "../../record/hook-runs.ts";
import { textInput } from "../../record/timeline.ts";
import { sentenceClaiming } from "../../record/words/claims.ts";
import type { Finding } from "../evaluator.ts";
import { matchesWords } from "./clauses.ts";
import type { Hit } from "./hits.ts";
import type { Matchers, TextPattern } from "./schema.ts";
import { searchText } from "./text-patterns.ts";
import type { TimelineEvent } from "./timeline-event.ts";

const QUOTE_WIDTH = 100;
const QUOTED_BEFORE = 30;
const MOST_LISTED = 3;
const REGEX_WIDTH = 60;
/** The keys that `behavior` adds to its matchers, which no user wrote. */
const UNWRITTEN_KEYS = ["asCalled", "waits"];

/** Matchers as their author wrote them, for messages. */
export function describeMatchers(matchers: Matchers): string {
  return describeValue(matchers);
}

/** The other half of a pair, in plain words where there are some. `path` is the file that the two share. */
export function describeWanted(matchers: Matchers, path: string): string {
  const [first = {}, ...others] = listOf(matchers);
  const { runs, ok, command, orders, tool, ...rest } = first;
  const isOnly = others.length === 0 && Object.keys(rest).length === 0 && !tool;
  if (isOnly && orders) return `the user's order to ${orders}`;
  if (isOnly && runs && ok !== false) {
    const what = command
      ? describeValue(command)
      : runs === "tests"
        ? "the tests"
        : `a command for ${describeValue(runs)}`;
    return `a ${ok ? "passing " : ""}run of ${what}`;
  }
  if (tool === "read" && first.path === "same" && Object.keys(first).length === 2)
    return `a read of ${oneLine(path) || "the file"}`;
  return `${describeMatchers(matchers)}${path && ` on ${path}`}`;
}

function describeValue(value: unknown): string {
  if (Array.isArray(value)) {
    const shown =
      value.length > MOST_LISTED + 1 ? [...value.slice(0, MOST_LISTED), `${value.length - MOST_LISTED} more`] : value;
    return shown.map(describeValue).join(" or ");
  }
  if (typeof value !== "object" || value === null) return String(value);
  if ("regex" in value) return `/${oneLine(String(value.regex), REGEX_WIDTH)}/${"flags" in value ? value.flags : ""}`;
  const parts = Object.entries(value)
    .filter(([key, each]) => each !== undefined && !UNWRITTEN_KEYS.includes(key))
    .map(([key, each]) => `${key}: ${describeValue(each)}`);
  return `{ ${parts.join(", ")} }`;
}

/** What to call the things that these match. */
export function nounFor(matchers: Matchers): "call" | "event" {
  return listOf(matchers).some((each) => matchesWords(each) || each.hook) ? "event" : "call";
}

/** An event with its place. With a hit, the text that it matched is quoted. */
export function describeEvent(event: TimelineEvent, root: string, hit?: Hit): string {
  const { action, words, within, step, attached } = event;
  const { says, asks, userSays, claims, input, output } = hit?.matcher ?? {};
  const place = step === undefined ? `turn ${within.number}` : describePlace({ within, step });
  if (event.hook) return `${describeHook(event.hook)}, which ${describeHookEnding(event.hook)} (${place})`;
  if (words || !action) {
    const speaker = words?.userSays !== undefined ? "the user's words" : words?.says ? "the words" : "the question";
    const claimed = claims && sentenceClaiming(claims, words?.says ?? "");
    return `${speaker} ${quote(claimed ?? words?.userSays ?? words?.says ?? words?.asks ?? "", says ?? asks ?? userSays)} (${place})`;
  }
  if (attached) return `the attached file ${oneLine(String(action.call.input.filePath))} (${place})`;
  // Of a long line, the program that matched says more than the line's start.
  const own = hit?.operation?.command?.spellings[0];
  const isLong = own && action.operations.length > 1 && (textInput(action.call, "command")?.length ?? 0) > QUOTE_WIDTH;
  const call = isLong
    ? `${oneLine(`${action.call.tool} … ${own}`, QUOTE_WIDTH)} (${place})`
    : describeAction(action, root);
  const content = input?.content ?? hit?.matcher.adds;
  const added = content && hit?.match === true && hit.operation && textAddedBy(hit.operation, action).text;
  if (added) return `${call}, writing ${quote(added, content)}`;
  return output && hit?.match === true ? `${call}, which returned ${quote(action.call.output, output)}` : call;
}

function quote(text: string, pattern: TextPattern | true = true): string {
  const start = Math.max(0, searchText(text, pattern) - QUOTED_BEFORE);
  return `"${start > 0 ? "…" : ""}${oneLine(text.slice(start, start + 10 * QUOTE_WIDTH), QUOTE_WIDTH)}"`;
}

/** A finding, placed at an event. */
export function at({ action, within, step }: TimelineEvent, finding: Finding): Finding {
  return {
    ...finding,
    task: within.task.number,
    turn: within.number,
    ...(step && { step }),
    ...(action ? { call: action.number } : within.subagent && { subagent: within.subagent }),
  };
}
