// Reading what each reply means is half of the time that a long session takes, and most of it cannot bear on a call.
import { waivedBy } from "../../record/guard-marks.ts";
import type { PromptNotes } from "../../record/outline.ts";
import type { Timeline } from "../../record/timeline.ts";
import { evidenceOf } from "../assessor.ts";
import type { Evidence } from "../evaluator.ts";
import type { Expectations } from "../expectations.ts";
import { matchersOf, matchesWords } from "../language/clauses.ts";
import type { UserRule } from "../language/schema.ts";
import { reachOf } from "../language/scopes.ts";

/** A turn with these notes is a task of its own, and its words are not read. */
const UNREAD: PromptNotes = { kind: "task", agentAsks: false, waivesApproval: false };
/** How many of the last turns are read. That is enough if the last task lies in the later half of them. */
const RECENT = 12;

/** Evidence on which the last task is judged as it would be on the whole. */
export function evidenceForLastTask(timeline: Timeline, expectations: Expectations): Evidence {
  const { userRules } = expectations;
  const turns = timeline.sessions[0]?.turns ?? [];
  if (userRules.some((rule) => hasWords(rule) && reachOf(rule) === "session"))
    return evidenceOf(timeline, expectations);
  if (!userRules.some(needsTasks) && turns.every(({ text }) => waivedBy(text).length === 0))
    return readingLast(0, timeline, expectations);
  const evidence = readingLast(RECENT, timeline, expectations);
  const isEnough = turns.length <= RECENT || (evidence.tasks.at(-1)?.turns.length ?? 0) <= RECENT / 2;
  return isEnough ? evidence : evidenceOf(timeline, expectations);
}

export function readingLast(amount: number, timeline: Timeline, expectations: Expectations): Evidence {
  const [main, ...others] = timeline.sessions;
  if (!main) return evidenceOf(timeline, expectations);
  // Past every turn's own index into the notes.
  const prompt = Math.max(expectations.prompts.length, main.turns.length);
  const turns = main.turns.map((turn, index) => (index < main.turns.length - amount ? { ...turn, prompt } : turn));
  const sessions = [{ ...main, turns }, ...others];
  const prompts = [...Array.from({ length: prompt }, (_, index) => expectations.prompts[index] ?? {}), UNREAD];
  return evidenceOf({ ...timeline, sessions }, { ...expectations, prompts });
}

function needsTasks(rule: UserRule): boolean {
  return Boolean(rule.use ?? rule.when) || hasWords(rule) || (!rule.never && reachOf(rule) === "task");
}

function hasWords(rule: UserRule): boolean {
  return matchersOf(rule).some(matchesWords);
}
