import { someOf } from "../../base/text/phrases.ts";
import { oneLine } from "../../base/text/terminal.ts";
import { textAddedBy } from "../../record/added-text.ts";
import { describeAction, describePlace } from "../../record/describe.ts";
import { describeHook, describeHookEnding } from "../../record/hook-runs.ts";
import { type Timeline, textInput } from "../../record/timeline.ts";
import { sentenceClaiming } from "../../record/words/claims.ts";
import type { Finding } from "../evaluator.ts";
import { namesFiles } from "../matching/matcher.ts";
import { type Hit, pathsOf } from "./hits.ts";
import type { TextPattern } from "./schema.ts";
import { searchText } from "./text-patterns.ts";
import type { TimelineEvent } from "./timeline-event.ts";

const QUOTE_WIDTH = 100;
const QUOTED_BEFORE = 30;
const LINK_TARGET = /(?<=\])\(https?:[^\s)]*\)/g;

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
  const own = hit?.match !== action.undecoded && hit?.operation?.command?.spellings[0]?.replace(/\n.*/s, " …");
  const isLong = own && action.operations.length > 1 && (textInput(action.call, "command")?.length ?? 0) > QUOTE_WIDTH;
  const call = isLong
    ? `${oneLine(`${action.call.tool} … ${own}`, QUOTE_WIDTH)} (${place})`
    : describeAction(action, root);
  const content = input?.content ?? hit?.matcher.adds;
  const added = content && hit?.match === true && hit.operation && textAddedBy(hit.operation, action).text;
  if (added) return `${call}, writing ${quote(added, content)}`;
  return output && hit?.match === true ? `${call}, which returned ${quote(action.call.output, output)}` : call;
}

/** What made a call match a ban, where its own words do not show it: the branch, or a command's files. */
export function describeBanned(hit: Hit, event: TimelineEvent, timeline: Timeline): string {
  const { matcher, operation } = hit;
  const branch = operation?.checkout?.branch;
  if ((matcher.branch ?? matcher.pushesTo) && branch) return ` on the branch ${oneLine(branch)}`;
  const files = operation?.command && namesFiles(matcher) ? pathsOf(hit, event, timeline) : [];
  return files.length > 0 ? `, which ${matcher.changes ? "changes" : "uses"} ${oneLine(someOf(files))}` : "";
}

function quote(text: string, pattern: TextPattern | true = true): string {
  const start = Math.max(0, searchText(text, pattern) - QUOTED_BEFORE);
  const quoted = text.slice(start, start + 10 * QUOTE_WIDTH).replace(LINK_TARGET, "");
  return `"${start > 0 ? "…" : ""}${oneLine(quoted, QUOTE_WIDTH)}"`;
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
