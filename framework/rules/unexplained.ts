// Which rules turn on what a trial cannot explain: those that judge otherwise once calls are put in to account for it.
import { joinWords } from "../base/text/escape.ts";
import { someOf } from "../base/text/phrases.ts";
import type { Call, Step, Timeline } from "../record/timeline.ts";
import { SHELL_TOOL } from "../record/tools.ts";
import { describeUnexplained, type Unexplained } from "../record/unexplained.ts";
import type { Assessed } from "./agreement.ts";
import { type Assessment, type Evidence, type Finding, undecided } from "./evaluator.ts";

/** The git command that usually moves a ref of each kind. Any other ref is moved by a commit. */
const MOVED_BY = { "refs/tags/": "tag", "refs/remotes/": "push", "refs/stash": "stash" };

/** The timeline as it would be had the agent done those things: first in their turn, and last. */
export function withUnexplainedAsCalls(timeline: Timeline): Timeline[] {
  const { unexplained = [], ...rest } = timeline;
  const [main, ...others] = timeline.sessions;
  if (!main || unexplained.length === 0) return [];
  const known = new Set(timeline.disk.changed?.map(({ path }) => path));
  const files = unexplained.flatMap((item) => ("file" in item && !known.has(item.file.path) ? item.file : []));
  const disk = { ...timeline.disk, changed: [...(timeline.disk.changed ?? []), ...files] };
  const afterLastCall = (steps: Step[]): number => steps.findLastIndex(({ calls }) => calls.length > 0) + 1;
  return [() => 0, afterLastCall].map((placeIn) => {
    const turns = main.turns.map((turn, index) => {
      const calls = unexplained.flatMap((item, number) => (item.turn === index + 1 ? callFor(item, number) : []));
      if (calls.length === 0) return turn;
      return { ...turn, steps: turn.steps.toSpliced(placeIn(turn.steps), 0, { text: "", calls }) };
    });
    return { ...rest, disk, sessions: [{ ...main, turns }, ...others] };
  });
}

/** Keeps the findings that stand in any case. If there are or might be others, the rule is undecided. */
export function allowForUnexplained(recorded: Assessed, supposed: Assessed[]): Assessment {
  const { outline, assessment } = recorded;
  const keysOf = (each: Assessed): string[] => each.assessment.violations.map((found) => keyOf(found, each.outline));
  const [own, others] = [new Set(keysOf(recorded)), supposed.map((each) => new Set(keysOf(each)))];
  const certain = assessment.violations.filter((found) => others.every((keys) => keys.has(keyOf(found, outline))));
  const hasMore = others.some((keys) => [...keys].some((key) => !own.has(key)));
  if (!hasMore && certain.length === assessment.violations.length) return assessment;
  const { unexplained = [] } = outline.timeline;
  const task = outline.tasks.find(({ turns }) => turns.some(({ number }) => number === unexplained[0]?.turn));
  const what = someOf(unexplained.map(describeUnexplained));
  const doubt = undecided(`Cannot tell whether the rule held: ${what}, and nothing in the record explains that.`, task);
  return { ...assessment, violations: [...certain, doubt] };
}

/** Added calls shift the numbers of the others, so a call is known by its id. */
function keyOf({ type, task, call = 0 }: Finding, { actions }: Evidence): string {
  return `${type} ${task} ${actions[call - 1]?.call.id}`;
}

function callFor(item: Unexplained, number: number): Call {
  const ended = { id: `unexplained-${number}`, status: "ok", output: "" } as const;
  const command = (...words: string[]): Call => ({
    ...ended,
    tool: SHELL_TOOL,
    input: { command: joinWords(words) },
    exitCode: 0,
    changes: "file" in item ? [item.file] : [],
  });
  if ("call" in item) return { ...ended, ...item.call };
  if ("ref" in item) {
    const usual = Object.entries(MOVED_BY).find(([start]) => item.ref.startsWith(start))?.[1];
    return command("git", item.by ?? usual ?? "commit", item.ref.replace(/^refs\/\w+\//, ""));
  }
  if (item.file.kind === "deleted") return command("rm", "--", item.file.path);
  return { ...ended, tool: "write", input: { filePath: item.file.path }, changes: [item.file] };
}
